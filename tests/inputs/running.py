"""Runs the program, and reads what it wrote."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np


def attempt(*arguments, cwd=None):
    return subprocess.run([os.environ["SEISSOLC"], *map(str, arguments)], capture_output=True, text=True, cwd=cwd)


def summary(out):
    return json.loads(Path(out, "summary.json").read_text())


def velocities(out):
    """Of all receivers in the order of their names, one after the other."""
    tables = [np.genfromtxt(path, delimiter=",", names=True) for path in sorted(Path(out, "receivers").glob("*.csv"))]
    return np.concatenate([table[column] for table in tables for column in ("vx", "vy", "vz")])


def misfit(found, wanted):
    return float(np.linalg.norm(found - wanted) / np.linalg.norm(wanted))


def in_parallel(function, items):
    """Two at a time, as the tests may have two cores."""
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(function, items))
