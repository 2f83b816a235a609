"""Runs the program on configs that are dictionaries, and measures misfits."""

import json
import os
import shlex
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

VELOCITY = ["vx", "vy", "vz"]
TENSOR = np.array([[3, 10, 5], [10, -6, -4], [5, -4, 3]]) * 1e14
LIMIT = 0.02


def command(*arguments, ranks=1, status=0):
    start = [*shlex.split(os.environ["MPIRUN"]), str(ranks)] if ranks > 1 else []
    done = subprocess.run([*start, os.environ["SEISSOLC"], *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def save(config, name):
    Path(f"{name}.yaml").write_text(json.dumps(config, default=lambda value: value.tolist()))
    return f"{name}.yaml"


def run(config, name="out", ranks=1):
    shutil.rmtree(name, ignore_errors=True)
    return command(save(config, name) if isinstance(config, dict) else config, "--output", name, ranks=ranks)


def read(path, columns):
    table = np.genfromtxt(path, delimiter=",", names=True)
    return np.stack([table[column] for column in columns], -1)


def record(receiver, columns=VELOCITY, name="out"):
    return read(f"{name}/receivers/{receiver}.csv", columns)


def summary(name="out"):
    return json.loads(Path(name, "summary.json").read_text())


def times_of(config):
    interval = config["receivers"]["interval"]
    return interval * np.arange(int(config["end_time"] / interval + 1e-9) + 1)


def misfit(found, exact):
    return float(np.linalg.norm(found - exact) / np.linalg.norm(exact))


def judge(what, misfits, limit=LIMIT):
    print(f"{what}:", ", ".join(f"{100 * value:.2f}%" for value in misfits), flush=True)
    assert max(misfits) <= limit, what


def tensor_keys(m):
    return {"xx": m[0][0], "yy": m[1][1], "zz": m[2][2], "xy": m[0][1], "yz": m[1][2], "xz": m[0][2]}


def material_keys(material, **more):
    return dict(zip(("rho", "vp", "vs"), material, strict=True), **more)


def pulse_keys(sigma):
    return {"gaussian": {"center": 5 * sigma, "sigma": sigma}}


def in_parallel(function, items):
    """Two at a time, as the tests may have two cores."""
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(function, items))
