"""Runs the program, and reads its tables."""

import os
import shlex
import subprocess
from pathlib import Path

import numpy as np


def start(config, folder, *assignments, ranks=1, options=(), program=None):
    launcher = [*shlex.split(os.environ["MPIRUN"]), str(ranks)] if ranks > 1 else []
    settings = [word for assignment in assignments for word in ("--set", assignment)]
    command = [*launcher, program or os.environ["SEISSOLC"], *options, config, "--output", folder, *settings]
    return subprocess.run(command, capture_output=True, text=True, timeout=250, check=False)


def run(config, folder, *assignments, **how):
    done = start(config, folder, *assignments, **how)
    assert done.returncode == 0, done.stderr
    return Path(folder)


def refusal(config, folder, *assignments, **how):
    done = start(config, folder, *assignments, **how)
    assert done.returncode == 2, done.stderr
    return done.stderr


def read(path):
    return np.atleast_1d(np.genfromtxt(path, delimiter=",", names=True))


def expect_same_tables(folder, expected):
    names = sorted(path.relative_to(expected) for path in expected.rglob("*.csv") if "as_run" not in path.parts)
    assert Path("faults.csv") in names
    for pattern in ("*.xdmf", "*.srf", "faults/*", "sea_surface/*"):
        found, wanted = (sorted(path.relative_to(top) for path in top.glob(pattern)) for top in (folder, expected))
        assert found == wanted
        names += wanted
    differing = [name for name in names if (folder / name).read_bytes() != (expected / name).read_bytes()]
    assert not differing, (folder, differing)
