"""Finds SeisSol 1.3's programs, runs them, and reads what they write."""

import csv
import math
import re
from pathlib import Path

from . import programs
from .cases import RATE
from .programs import HUGE_PAGES, Failure, Finished, run

# It gives up no core to a thread for messages.
SETTINGS = {"SEISSOL_COMMTHREAD": "0", **HUGE_PAGES}

SECONDS = {"h": 3600, "min": 60, "s": 1, "ms": 1e-3}


def find(root: Path, name: str, order: int) -> Path:
    return programs.find(root, f"{name}_Release_d*_{order}_elastic")


def printed(label: str, output: str) -> str:
    match = re.search(rf"{re.escape(label)}\s*:([^(\n]*)", output)
    if match is None:
        raise Failure(f"SeisSol did not print '{label}'; use version 1.3")
    return match[1]


def proxy(program: Path, threads: int, cells: int, steps: int) -> float:
    """Microseconds for an update."""
    output = run(program, cells, steps, "all", threads=threads, settings=SETTINGS).output
    return 1e6 * float(printed("time for seissol proxy", output)) / (cells * steps)


def simulate(program: Path, threads: int, folder: Path) -> Finished:
    finished = run(program, "parameters.par", threads=threads, folder=folder, settings=SETTINGS)
    (folder / "seissol/log").write_text(finished.output)
    return finished


def solve(program: Path, threads: int, folder: Path) -> dict[str, float]:
    finished = simulate(program, threads, folder)
    parts = re.findall(r"([\d.]+) (\w+)", printed("Simulation time (compute)", finished.output))
    stepping = sum(float(number) * SECONDS[unit] for number, unit in parts)
    return {"seconds": finished.seconds, "stepping": stepping, "peak_bytes": finished.peak_bytes}


def clusters(folder: Path) -> list[tuple[int, int]]:
    """The number of each part of a cluster, from 0 for the finest, and its cells."""
    with open(folder / "seissol/run-clustering.csv") as file:
        return [(int(layer["localId"]), int(layer["size"])) for layer in csv.DictReader(file)]


def cell_updates(folder: Path, dt: float, end_time: float) -> int:
    """From its own clusters, whose last steps it cuts short."""
    return sum(cells * math.ceil(end_time / (dt * RATE**number)) for number, cells in clusters(folder))


def seismogram(folder: Path, number: str) -> list[list[float]]:
    """Rows of the time, six stresses and three velocities."""
    lines = (folder / f"seissol/run-receiver-{number}-00000.dat").read_text().splitlines()
    return [[float(word) for word in line.split()] for line in lines if line.startswith(" ")]
