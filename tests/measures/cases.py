"""Small runs, and their records."""

import copy
import json
import sys
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "results"))
import launching

ROCK = {"group": 1, "rho": 2500, "vp": 3600, "vs": 2000}
TENSOR = {"xx": 1e15, "yy": -2e15, "zz": 3e14, "xy": 4e15, "yz": -1e15, "xz": 2e15}
HALF_SPACE = {
    "mesh": {
        "box": {
            "x": [-1500, 1500],
            "y": [-1000, 1000],
            "bottom": -1500,
            "padding": False,
            "layers": [{"group": 1, "top": 0, "size": 500}],
        }
    },
    "order": 4,
    "end_time": 3,
    "materials": [ROCK],
    "sources": [
        {
            "position": [130, 70, -900],
            "moment_tensor": TENSOR,
            "time_function": {"gaussian": {"center": 1, "sigma": 0.2}},
        },
        {
            "position": [-420, -260, -800],
            "force": [4e12, -3e12, 1e12],
            "time_function": {"gaussian": {"center": 1.7, "sigma": 0.2}},
        },
    ],
}


def run(name, base, *options, ranks=1, status=0, **keys):
    """Returns its messages. JSON is YAML."""
    Path(f"{name}.yaml").write_text(json.dumps(copy.deepcopy(base) | keys))
    return launching.finish(launching.start(name, *options, ranks=ranks, config=f"{name}.yaml"), status)


def refused(words, base, **keys):
    messages = run("refused", base, status=2, **keys)
    assert words in messages and not Path("refused").exists(), messages


def table(path):
    return np.genfromtxt(path, delimiter=",", names=True, dtype=None, encoding="utf-8", deletechars="")


def record(folder, name, columns):
    rows = table(f"{folder}/receivers/{name}.csv")
    return np.array([rows[column] for column in columns.split()], dtype=float)


def expect_below(label, error, limit):
    print(f"{label}: {100 * error:.3f}%")
    assert error < limit, label
