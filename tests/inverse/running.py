"""Starts the program on bay.yaml as a user does."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import h5py

STATIONS = ["east", "deep", "north", "hydro"]
shutil.copy(Path(__file__).with_name("bay.yaml"), ".")


def run(*words, settings=None, ranks=1, status=0):
    """Returns all that it printed."""
    launcher = [*shlex.split(os.environ["MPIRUN"]), str(ranks)] if ranks > 1 else []
    options = [word for key, value in (settings or {}).items() for word in ("--set", f"{key}={json.dumps(value)}")]
    command = [*launcher, os.environ["SEISSOLC"], *words, *options]
    done = subprocess.run(command, capture_output=True, text=True, timeout=200)
    assert done.returncode == status, f"{command} gave {done.returncode}: {done.stderr}"
    return done.stdout + done.stderr


def forward(folder, settings=None, **more):
    return run("bay.yaml", "-o", folder, settings=settings, **more)


def adjoint(folder, data, settings=None, **more):
    return run("adjoint", "bay.yaml", "--data", data, "-o", folder, settings=settings, **more)


def summary(folder):
    return json.loads(Path(folder, "summary.json").read_text())


def read(path, group):
    with h5py.File(path) as file:
        return {name: values[()] for name, values in file[group].items()}


def write_cells(path, cells):
    with h5py.File(path, "w") as file:
        for name, values in cells.items():
            file[f"cells/{name}"] = values
    return path
