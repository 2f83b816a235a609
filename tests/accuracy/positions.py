"""A source is right wherever it lies in a mesh from a file whose cells just resolve its pulse.

usage: positions.py COUNT ORDER...
"""

import sys
from pathlib import Path

import exact
import h5py
import layered
import numpy as np
import runs

ROCK, SIGMA, BAND = (2700, 5200, 3000), 0.39, 1
WAVELENGTH = ROCK[2] / BAND
SPECTRUM = exact.gaussian(5 * SIGMA, SIGMA)
KINDS = ["vertex", "near a vertex", "edge", "face", "inside"]


def write_mesh(name, order, top, boundaries):
    half = 2.25 * WAVELENGTH
    box = {"x": [-half, half], "y": [-half, half], "bottom": -half, "top": top, "frequency": BAND}
    config = {
        "mesh": {"box": box},
        "boundaries": boundaries,
        "order": order,
        "end_time": 6,
        "materials": [runs.material_keys(ROCK, group=1)],
    }
    for suffix in ("h5", "xdmf"):
        Path(f"{name}.{suffix}").unlink(missing_ok=True)
    runs.command("mesh", runs.save(config, name), "-o", f"{name}.h5")
    with h5py.File(f"{name}.h5") as mesh:
        return mesh["geometry"][:][mesh["connect"][:]]


def place(kind, corners, random):
    weights = random.dirichlet(np.ones(len(corners)))
    if kind == "near a vertex":
        weights = 0.05 * weights + 0.95 * np.eye(len(corners))[0]
    weights[{"vertex": 1, "edge": 2, "face": 3}.get(kind, 4) :] = 0
    return weights / weights.sum() @ random.permutation(corners)


def shoot(name, mesh, order, source, points):
    config = {
        "mesh": {"file": f"{mesh}.h5"},
        "order": order,
        "precision": "single",
        "end_time": 6,
        "materials": [runs.material_keys(ROCK, group=1)],
        "sources": [{**source, "time_function": runs.pulse_keys(SIGMA)}],
        "receivers": {"interval": 0.05, "points": {f"r{i}": at for i, at in enumerate(points)}},
    }
    runs.run(config, name)
    return [runs.record(f"r{i}", name=name) for i in range(len(points))], runs.times_of(config)


def in_full_space(order, count):
    cells = write_mesh("full", order, 2.25 * WAVELENGTH, {"top": "absorbing"})
    cells = cells[np.abs(cells.mean(1)).max(1) < 0.6 * WAVELENGTH]
    points = WAVELENGTH * np.array([[2.1, 0.4, 0.9], [-1.2, 1.9, -0.6], [-0.5, -1.6, 1.7], [0.8, -0.9, -2.1]])

    def trial(i):
        random = np.random.default_rng([order, i])
        at = place(KINDS[i % len(KINDS)], random.choice(cells), random)
        moment = runs.TENSOR
        found, times = shoot(
            f"full{i}", "full", order, {"position": at, "moment_tensor": runs.tensor_keys(moment)}, points
        )
        return max(
            runs.misfit(v, exact.solid_velocity(lambda _: ROCK, point - at, moment, [0, 0, 0], SPECTRUM, 2.2, times))
            for v, point in zip(found, points, strict=True)
        )

    misfits = runs.in_parallel(trial, range(count))
    for k, kind in enumerate(KINDS[:count]):
        runs.judge(f"order {order}, {kind}", misfits[k :: len(KINDS)])


def on_the_ground(order, count):
    """The exact answer is for a depth of a few metres, and the run's source lies there too."""
    depth = 10
    cells = write_mesh("half", order, 0, {})
    faces = [c[c[:, 2] == 0] for c in cells if (c[:, 2] == 0).sum() == 3 and np.abs(c.mean(0)).max() < 0.6 * WAVELENGTH]
    points = WAVELENGTH * np.array([[2.1, 0.4, 0], [-1.2, 1.9, 0], [-0.5, -2.2, 0]])

    def trial(i):
        random = np.random.default_rng([order, i, 1])
        at = place(KINDS[i % 4], random.choice(faces), random) - [0, 0, depth]
        moment, force = (runs.TENSOR, np.zeros(3)) if i % 2 == 0 else (0 * runs.TENSOR, random.normal(size=3) * 1e11)
        mechanism = {"force": force} if i % 2 else {"moment_tensor": runs.tensor_keys(moment)}
        found, times = shoot(f"half{i}", "half", order, {"position": at, **mechanism}, points)
        wanted = layered.velocities(
            [0], lambda _: [ROCK], depth, moment, force, SPECTRUM, 2.2, (points - at)[:, :2], times
        )
        return max(map(runs.misfit, found, wanted))

    runs.judge(f"order {order}, on the ground", runs.in_parallel(trial, range(count)))


for given in sys.argv[2:]:
    in_full_space(int(given), int(sys.argv[1]))
    on_the_ground(int(given), max(2, int(sys.argv[1]) // 5))
