#!/usr/bin/env python3
"""usage: compare.py FOLDER...

Compares runs of configs/tpv5.yaml with the last one, and draws them into rupture.png and records.png there.
"""

import json
import sys
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray
from scipy.signal import butter, sosfilt

Array = NDArray[Any]

ARRIVED = 0.1  # m/s
BAND = 0.45  # Hz: what the cells around the stations resolve.


def read(path: Path) -> Array:
    return np.genfromtxt(path, delimiter=",", names=True)


def ground_motion(folder: Path) -> Array:
    record = read(folder / "receivers/near_east.csv")
    low_pass = butter(4, BAND, fs=1 / record["t"][1], output="sos")
    return np.asarray(sosfilt(low_pass, [record["vx"], record["vy"], record["vz"]]))


def print_row(folder: Path, finest: Path) -> None:
    summary = json.loads((folder / "summary.json").read_text())
    east = read(folder / "fault_receivers/east.csv")
    arrival = east["t"][np.argmax(east["rate_strike"] > ARRIVED)]
    difference = np.linalg.norm(ground_motion(folder) - ground_motion(finest)) / np.linalg.norm(ground_motion(finest))
    print(
        f"{folder}: {summary['cells']} cells, moment {summary['fault_moment']:.4g} N m; at east the rupture comes at "
        f"{arrival:.2f} s and slips {east['slip_strike'][-1]:.3f} m; near_east differs by {difference:.1%}"
    )


def draw_fault(folder: Path) -> None:
    faces = read(folder / "faults.csv")
    along, up = faces["x"] / 1000, faces["z"] / 1000
    figure, axes = plt.subplots(figsize=(8, 3.8), layout="constrained")
    figure.colorbar(axes.tricontourf(along, up, faces["slip_strike"], 12, cmap="YlOrBr"), label="Slip, m")
    fronts = axes.tricontour(along, up, np.minimum(faces["rupture_time"], 99), np.arange(1, 9), colors="k")
    axes.clabel(fronts, fmt="%g s")
    axes.set(xlabel="x, km", ylabel="z, km", aspect="equal")
    figure.savefig(folder / "rupture.png", dpi=100)


def draw_records(folders: list[Path]) -> None:
    figure, (on_fault, on_ground) = plt.subplots(1, 2, figsize=(8, 3), layout="constrained")
    for folder in folders:
        east = read(folder / "fault_receivers/east.csv")
        on_fault.plot(east["t"], east["rate_strike"], label=folder.name, linewidth=1)
        on_ground.plot(east["t"], ground_motion(folder)[1], linewidth=1)
    on_fault.set(xlabel="t, s", ylabel="Slip rate at east, m/s", xlim=(5, 7))
    on_fault.legend()
    on_ground.set(xlabel="t, s", ylabel=f"vy at near_east below {BAND} Hz, m/s")
    figure.savefig(folders[-1] / "records.png", dpi=100)


def main() -> None:
    folders = [Path(name) for name in sys.argv[1:]]
    if not folders:
        sys.exit(__doc__)
    for folder in folders:
        print_row(folder, folders[-1])
    draw_fault(folders[-1])
    draw_records(folders)


if __name__ == "__main__":
    main()
