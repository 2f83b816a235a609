#!/usr/bin/env python3
"""Plots how the travel time of an S wave depends on vs, into FOLDER/kernel.png.

The delay itself is no misfit, and there are no data, so this gives seissolc an adjoint source: a small change dv of
a trace v delays it by the integral of -v' dv over that of v'^2.
"""

import matplotlib.pyplot as plt
import numpy as np
import obspy
import seissolc as sc
from driver import Array, Settings, set_up
from matplotlib.collections import PolyCollection

SOURCE, STATION = (-2870, 130, -2080), (2930, 130, -2080)
WINDOW = (1.9, 2.9)  # Around the S wave, in s.
SETTINGS: Settings = {
    "mesh.box.layers": [{"group": 1, "top": 0, "size": 500}],
    "mesh.box.y": [-2000, 2000],
    "time_stepping.headroom": 0,
    "materials": [{"group": 1, "rho": 2700, "vp": 5600, "vs": 3200}],
    "boundaries.top": "absorbing",
    "end_time": 3,
    "sources": [
        {"position": SOURCE, "force": [0, 1e12, 0], "time_function": {"gaussian": {"center": 0.6, "sigma": 0.12}}}
    ],
    "receivers": {"interval": 0.01, "points": {"station": STATION}},
}


def delay(synthetic: obspy.Stream, _: None) -> tuple[float, obspy.Stream]:
    (north,) = synthetic.select(component="N")
    t, slope = north.times("timestamp"), np.gradient(north.data, north.stats.delta)
    taper = np.sin(np.pi * np.clip((t - WINDOW[0]) / (WINDOW[1] - WINDOW[0]), 0, 1)) ** 2
    north.data = -taper * slope / np.sum(taper * slope**2 * north.stats.delta)
    return 0, obspy.Stream([north])


def section(corners: Array, y: float) -> tuple[list[int], list[Array]]:
    """The cells that a plane cuts, and their outlines in x and z."""
    cells, outlines = [], []
    for cell, c in enumerate(corners):
        cuts = [a + (b - a) * (y - a[1]) / (b[1] - a[1]) for a in c[c[:, 1] < y] for b in c[c[:, 1] >= y]]
        if cuts:
            cells.append(cell)
            outlines.append(np.array(cuts)[[0, 1, 3, 2] if len(cuts) == 4 else [0, 1, 2]][:, ::2])
    return cells, outlines


def main() -> None:
    sim, folder = set_up(__doc__, SETTINGS)
    _, gradient = sim.gradient(None, None, delay, output=folder / "adjoint")
    per_cell = gradient["vs"].values * sc.Run(folder / "adjoint").model()["vs"].values
    kernel = 1e9 * per_cell / gradient["volume"].values
    print(f"the kernel sums to {per_cell.sum():.3f} s; ray theory gives {(SOURCE[0] - STATION[0]) / 3200:.3f} s")

    cells, outlines = section(gradient["corners"].values / 1e3, SOURCE[1] / 1e3)
    limit = float(np.percentile(np.abs(kernel[cells]), 95))
    figure, axes = plt.subplots(figsize=(8, 3.8), layout="constrained")
    shown = PolyCollection(outlines, array=kernel[cells], cmap="RdBu", clim=(-limit, limit), edgecolor="face")
    axes.add_collection(shown)
    for (x, _, z), marker in ((SOURCE, "k*"), (STATION, "kv")):
        axes.plot(x / 1e3, z / 1e3, marker, markersize=12, markeredgecolor="white")
    axes.set(xlabel="x (km)", ylabel="z (km)", xlim=(-4, 4), ylim=(-4, 0), aspect="equal")
    figure.colorbar(shown, label="delay per relative change of vs (s/km³)", extend="both")
    if sim.rank == 0:
        figure.savefig(folder / "kernel.png", dpi=100)


if __name__ == "__main__":
    main()
