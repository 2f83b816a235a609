#!/usr/bin/env python3
"""usage: PYTHONPATH=build/python bench/python.py PROGRAM FOLDER [cost] [stream] [memory]

Measures, in CPU seconds, what a run costs from Python against the command PROGRAM, and how long a stream of 3,000
stations takes to load; and the process's memory over 200 runs.
"""

import os
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import seissolc as sc

CONFIG = Path(__file__).parents[1] / "tests/library/tiny.yaml"
PAIRS = 7


def cpu_seconds(work: Callable[[], object]) -> float:
    """With that of child processes."""
    before = time.process_time() + sum(os.times()[2:4])
    work()
    return time.process_time() + sum(os.times()[2:4]) - before


def cost(program: str, folder: Path) -> None:
    keys = {"order": 4, "mesh.box.layers.0.size": 300}
    words = [program, str(CONFIG), "--output", str(folder / "command"), *(f"--set={k}={v}" for k, v in keys.items())]
    command = partial(subprocess.run, words, check=True, capture_output=True)
    run = partial(sc.Simulation(CONFIG).set(keys).run, output=folder / "python")
    own, others = zip(*((cpu_seconds(run), cpu_seconds(command)) for _ in range(PAIRS)), strict=True)
    ratios = sorted(a / b for a, b in zip(own, others, strict=True))
    print(f"a run: {statistics.median(own):.2f} s from Python and {statistics.median(others):.2f} s by the command")
    print(f"their ratio: {statistics.median(ratios):.3f}, from {ratios[0]:.3f} to {ratios[-1]:.3f}")
    print(f"Python's start: {cpu_seconds(partial(subprocess.run, [sys.executable, '-c', 'import seissolc'])):.2f} s")


def stream(_: str, folder: Path) -> None:
    grid = {"from": [-1400, -1400], "to": [1400, 1400], "count": [60, 50], "depth": 0}
    sim = sc.Simulation(CONFIG, receivers={"interval": 0.01, "grids": {"g": grid}})
    print(f"importing ObsPy: {cpu_seconds(partial(__import__, 'obspy')):.2f} s")
    for form in ("csv", "hdf5", "sac"):
        run = sim.set({"output.seismograms.formats": [form]}).run(output=folder / form)
        print(f"3,000 stations with {run.summary['samples']} samples from {form}: {cpu_seconds(run.stream):.2f} s")


def memory(_: str, folder: Path) -> None:
    sim = sc.Simulation(CONFIG)
    for number in range(1, 201):
        sim.run(output=folder / "many").stream()
        if number in (10, 50, 100, 200):
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            print(f"after {number} runs: {pages * os.sysconf('SC_PAGE_SIZE') / 1e6:.2f} MB are resident")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    warnings.simplefilter("ignore", sc.InputWarning)
    for measure in (cost, stream, memory):
        if measure.__name__ in sys.argv[3:] or len(sys.argv) == 3:
            measure(sys.argv[1], Path(sys.argv[2]))
