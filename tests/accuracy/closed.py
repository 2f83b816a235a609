"""Energy never grows in a closed Gmsh mesh at each cell's own step. usage: closed.py END_TIME ORDER..."""

import os
import sys
from pathlib import Path

import h5py
import numpy as np
import runs

HILL = Path(os.environ["SOURCE_DIR"], "meshes/hill.msh")


def write_slivers():
    """The same mesh, with one vertex in eight moved nearly to the nearest face across from it."""
    runs.command("mesh", HILL, "-o", "slivers.h5")
    random = np.random.default_rng(3)
    with h5py.File("slivers.h5", "r+") as mesh:
        points, cells = mesh["geometry"][()], mesh["connect"][()]
        inside = np.flatnonzero(((points > points.min(0) + 1) & (points < points.max(0) - 1)).all(1))
        for vertex in random.choice(inside, len(inside) // 8, replace=False):
            around, direction = cells[(cells == vertex).any(1)], random.normal(size=3)
            before = np.linalg.det(points[around[:, 1:]] - points[around[:, :1]])
            points[vertex] += direction
            rates = np.linalg.det(points[around[:, 1:]] - points[around[:, :1]]) / before - 1
            points[vertex] += direction * (0.93 / -rates.min() - 1)
        mesh["geometry"][...] = points


def check(mesh, sides, order, above):
    config = {
        "mesh": {"file": str(mesh)},
        "boundaries": {sides: "free_surface"},
        "order": order,
        "end_time": float(sys.argv[1]),
        "materials": [runs.material_keys((2700, 6000, 3464), group=1), runs.material_keys(above, group=2)],
        "sources": [
            {"position": [x, 50, z], "force": [1e9, 0, 1e9], "time_function": runs.pulse_keys(1e-3)}
            for x, z in ((100, -1100), (-300, 900))
        ],
        "output": {"energy": {"interval": float(sys.argv[1]) / 40}, "maps": {"enabled": False}},
    }
    said = runs.run(config, ranks=2)
    energy = runs.read("out/energy.csv", ["total"])[2:, 0]
    about = runs.summary()
    print(
        f"order {order}, {Path(mesh).name}, under {above}: {about['simulated_time'] / about['dt']:.0f} steps, and the",
        f"energy falls to {energy[-1] / energy[0]:.3f}",
        flush=True,
    )
    assert len(energy) >= 8 and energy[-1] > 0 and (np.diff(energy) <= 0).all()
    return said


write_slivers()
for given in map(int, sys.argv[2:]):
    check(HILL, "105", given, (1.225, 340, 0))
    check(HILL, "105", given, (1700, 1600, 100))
    assert "are slivers" in check("slivers.h5", "5", given, (1000, 1500, 0))
