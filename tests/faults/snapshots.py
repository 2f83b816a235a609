"""Reads the snapshots of a fault and of the sea with VTK's reader, and compares them with the slip that was imposed."""

import sys
from pathlib import Path

import h5py
import numpy as np
import slab
from numpy.testing import assert_allclose
from running import read, run

sys.path.append(str(Path(__file__).parents[1] / "snapshots"))
from vtk_grids import area_vectors, read_grids

slab.write("slab.h5", [np.arange(4) * 1000, np.arange(4) * 1000], [-2000, -1000, 0, 1000], top=slab.SEA_SURFACE,
           faults={-1000: 70}, group_of=lambda z: 2 if z > 0 else 1)
Path("slab.yaml").write_text("""
mesh: {file: slab.h5}
order: 4
end_time: 2
materials: [{group: 1, rho: 2700, vp: 4000, vs: 2300}, {group: 2, rho: 1000, vp: 1500, vs: 0}]
faults:
  - tag: 70
    imposed_slip: {strike: "1 + x * y^2 / 1e10", dip: "-0.5 - x / 4000", start: "0.1 + y / 10000",
                   rise_time: 0.8, pulse: gaussian}
output: {faults: {interval: 0.25, subdivisions: 3}, sea_surface: {subdivisions: 4}, rupture: {interval: 0.25}}
""")
folder = run("slab.yaml", "slab")
grids, moments = read_grids("slab/faults.xdmf"), read(folder / "rupture.csv")
assert_allclose(list(grids), moments["t"], 1e-14)
assert np.all((moments["t"] - 0.25 * np.arange(9) >= 0) & (moments["t"] - 0.25 * np.arange(9) < 0.02))

first, last = grids[0], grids[max(grids)]
x, y, z = last["xyz"].T
assert np.all(z == -1000) and set(last["tag"]) == {70}
assert_allclose(area_vectors(last).sum(0), [0, 0, 9e6], atol=1e-3)
assert not first["slip"].any() and np.isnan(first["rupture_time"]).all()
assert_allclose([last["slip_strike"], last["slip_dip"]], [1 + x * y**2 / 1e10, -0.5 - x / 4000], 1e-4)
assert_allclose(last["slip"], np.hypot(last["slip_strike"], last["slip_dip"]), 1e-6)
assert np.ptp(last["rupture_time"] - y / 10000) < 0.04 < last["rupture_time"].min() - 0.05
faces = read(folder / "faults.csv")
assert_allclose(last["peak_rate"].max(), faces["peak_rate"].max(), 1e-6)
assert_allclose(last["rupture_time"].min(), faces["rupture_time"].min(), 1e-6)
for grid, rate in zip(grids.values(), moments["moment_rate"], strict=True):
    assert_allclose(2700 * 2300**2 * 9e6 * grid["slip_rate"].mean(), rate, 0.05, 0.01 * moments["moment_rate"].max())

# The sea's height has the table's means, and hardly jumps between faces.
((time, sea),) = read_grids("slab/sea_surface.xdmf").items()
assert_allclose(time, max(grids))
heights = read(folder / "sea_surface.csv")["height"]
with h5py.File("slab/sea_surface/mesh.h5") as mesh:
    means = sea["height"][mesh["connect"][:]].reshape(len(heights), -1).mean(1)
assert_allclose(means, heights, atol=0.03 * np.ptp(heights))
_, place = np.unique(sea["xyz"].round(), axis=0, return_inverse=True)
jumps = [np.ptp(sea["height"][place == n]) for n in range(place.max() + 1)]
assert np.mean(jumps) < 0.02 * np.ptp(sea["height"])

# Before anything moves, the traction is the load.
FRICTION = "faults=[{tag: 70, slip_weakening: {static: 0.6, dynamic: 0.5, distance: 1}}]"
LOAD = "prestress={zz: -1e8, xz: 1e7, yz: -2e7 - 1e3 * x}"
run("slab.yaml", "locked", FRICTION, LOAD, "end_time=0.01", "output.faults={}")
(locked,) = read_grids("locked/faults.xdmf").values()
assert_allclose([locked["traction_normal"].mean(), locked["traction_strike"].mean()], [-1e8, 1e7], 1e-6)
assert_allclose(locked["traction_dip"], -2e7 - 1e3 * locked["xyz"][:, 0], atol=1e5)
assert np.isnan(locked["rupture_time"]).all()
