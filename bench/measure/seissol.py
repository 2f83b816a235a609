"""Finds SeisSol 1.3's programs, runs them, and reads what they write."""

import csv
import math
import os
import re
from pathlib import Path

from .cases import RATE
from .programs import Failure, run

# It gives up no core to a thread for messages, and its malloc asks for huge pages, as we do.
SETTINGS = {"SEISSOL_COMMTHREAD": "0", "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}

SECONDS = {"h": 3600, "min": 60, "s": 1, "ms": 1e-3}


def find(root: Path, name: str, order: int) -> Path:
    pattern = f"{name}_Release_d*_{order}_elastic"
    found = {path.resolve() for path in root.rglob(pattern) if path.is_file() and os.access(path, os.X_OK)}
    if len(found) != 1:
        raise Failure(f"{root} holds {len(found)} programs named {pattern}; give a folder that holds one")
    return found.pop()


def printed(label: str, output: str) -> str:
    match = re.search(rf"{re.escape(label)}\s*:([^(\n]*)", output)
    if match is None:
        raise Failure(f"SeisSol did not print '{label}'; use version 1.3")
    return match[1]


def proxy(program: Path, threads: int, cells: int, steps: int) -> float:
    """Microseconds for an update."""
    output = run(program, cells, steps, "all", threads=threads, settings=SETTINGS).output
    return 1e6 * float(printed("time for seissol proxy", output)) / (cells * steps)


def solve(program: Path, threads: int, folder: Path) -> dict[str, float]:
    finished = run(program, "parameters.par", threads=threads, folder=folder, settings=SETTINGS)
    (folder / "seissol/log").write_text(finished.output)
    parts = re.findall(r"([\d.]+) (\w+)", printed("Simulation time (compute)", finished.output))
    stepping = sum(float(number) * SECONDS[unit] for number, unit in parts)
    return {"seconds": finished.seconds, "stepping": stepping, "peak_bytes": finished.peak_bytes}


def cell_updates(folder: Path, dt: float, end_time: float) -> int:
    """From its own clusters, whose last steps it cuts short."""
    with open(folder / "seissol/run-clustering.csv") as file:
        layers = list(csv.DictReader(file))
    return sum(int(layer["size"]) * math.ceil(end_time / (dt * RATE ** int(layer["localId"]))) for layer in layers)


def seismogram(folder: Path, number: str) -> list[list[float]]:
    """Rows of the time, six stresses and three velocities."""
    lines = (folder / f"seissol/run-receiver-{number}-00000.dat").read_text().splitlines()
    return [[float(word) for word in line.split()] for line in lines if line.startswith(" ")]
