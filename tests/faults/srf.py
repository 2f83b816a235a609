"""A rupture's SRF file has the mechanism that the load drives, and a run from it repeats the moment and the waves."""

import json
from pathlib import Path

import numpy as np
from running import read, run

STRIKE, DIP, RAKE = 20, 60, 55
s, d, r = np.radians([STRIKE, DIP, RAKE])
# Aki and Richards' vectors, in east, north and up.
normal = np.array([np.sin(d) * np.cos(s), -np.sin(d) * np.sin(s), np.cos(d)])
along = np.array([np.sin(s), np.cos(s), 0])
up_dip = np.array([-np.cos(d) * np.cos(s), np.cos(d) * np.sin(s), np.sin(d)])
stress = 57e6 * np.outer(normal, np.cos(r) * along + np.sin(r) * up_dip)
stress += stress.T - 100e6 * np.eye(3)

Path("dynamic.yaml").write_text(json.dumps({
    "mesh": {"box": {"x": [-4000, 6000], "y": [-4000, 4000], "bottom": -7000,
                     "layers": [{"group": 1, "top": 0, "size": 2000}],
                     "fault": {"center": [0, 0, -3500], "strike": STRIKE, "dip": DIP, "length": 2400, "width": 2400,
                               "size": 600}}},
    "order": 4, "end_time": 2.6, "time_stepping": {"clusters": 2},
    "projection": {"crs": "EPSG:32632", "origin": [11.9, 60]},
    "materials": [{"group": 1, "rho": 2500, "vp": 5200, "vs": 3000}],
    "prestress": {"xyz"[i] + "xyz"[j]: stress[i, j] for i in range(3) for j in range(i, 3)},
    "faults": [{"slip_weakening": {"static": 0.6, "dynamic": 0.5, "distance": 0.1, "forced_time": "(z + 4600) / 4000",
                                   "forced_duration": 1.2}}],
    "receivers": {"interval": 0.02, "points": {"far": [4500, 1500, -2000]}},
    "output": {"srf": {}},
}))


def subfaults(folder):
    """Gives the 17 numbers that head each point."""
    lines = [line for line in (folder / "rupture.srf").read_text().splitlines() if not line.startswith("#")]
    assert lines[0] == "2.0" and lines[1].startswith("POINTS ")
    numbers, heads = np.array(" ".join(lines[2:]).split(), float), []
    while len(numbers):
        head, (first, second) = numbers[:17], numbers[[12, 14]].astype(int)
        sums = [part.sum() * head[7] for part in np.split(numbers[17 : 17 + first + second], [first])]
        np.testing.assert_allclose(sums, head[[11, 13]], atol=1e-5 * head[11])
        heads.append(head)
        numbers = numbers[17 + first + second :]
    assert len(heads) == int(lines[1].split()[1])
    return np.array(heads)


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


def velocities(folder):
    """Smoothed over 0.15 s, which leaves about the frequencies that the mesh resolves."""
    record, window = read(folder / "receivers/far.csv"), np.exp(-0.5 * (np.arange(-20, 21) * 0.02 / 0.15) ** 2)
    return np.array([np.convolve(record[column][record["t"] >= 0], window, "valid") for column in ("vx", "vy", "vz")])


dynamic = run("dynamic.yaml", "dynamic")
assert not (dynamic / "rupture.srf.slip").exists()
assert not any("still slipped" in warning for warning in summary(dynamic)["warnings"])
heads = subfaults(dynamic)
assert len(heads) == len(read(dynamic / "faults.csv"))
CONVERGENCE = np.degrees(np.arctan(np.tan(np.radians(11.9 - 9)) * np.sin(np.radians(60))))
np.testing.assert_allclose(heads[:, :2], np.broadcast_to([11.9, 60], (len(heads), 2)), atol=0.03)
np.testing.assert_allclose(heads[:, 3:5], np.broadcast_to([STRIKE + CONVERGENCE, DIP], (len(heads), 2)), atol=0.03)
np.testing.assert_allclose([heads[:, 5].sum(), *heads[0, 8:10]], [2400e2**2, 3e5, 2.5], 1e-6)
assert abs(np.average(heads[:, 10], weights=heads[:, 11]) - RAKE) < 1

WELDED = "faults=null", "prestress=null", "mesh.box.fault=null", "output.srf=null"
kinematic = run("dynamic.yaml", "kinematic", *WELDED, "mesh.box.layers.0.size=1400",
                "sources=[{file: dynamic/rupture.srf, depth_below: zero}]")
ratio = summary(kinematic)["moment"] / summary(dynamic)["fault_moment"]
misfit = np.linalg.norm(velocities(kinematic) - velocities(dynamic)) / np.linalg.norm(velocities(dynamic))
print(f"the moment is {ratio:.4f} of the rupture's, and the seismogram is {misfit:.3f} off")
assert abs(ratio - 1) < 2e-3 and misfit < 0.05

# With its front below, and no projection, it is the same earthquake in x and y.
SHORT = "order=2", "end_time=0.6", "projection=null"
above = run("dynamic.yaml", "above", *SHORT)
assert any("still slipped" in warning for warning in summary(above)["warnings"])
heads = subfaults(above)
below = run("dynamic.yaml", "below", *SHORT, "faults.0.facing=[0, 0, -1]")
np.testing.assert_allclose(subfaults(below), heads, 1e-5, 1e-4)
faces = read(above / "faults.csv")
np.testing.assert_allclose(heads[:, :3], np.column_stack([faces["x"], faces["y"], -faces["z"] / 1000]), atol=1e-6)
np.testing.assert_allclose(heads[:, 3], STRIKE)
read_back = run("dynamic.yaml", "read_back", *SHORT, *WELDED, "sources=[{file: above/rupture.srf}]")
assert abs(summary(read_back)["moment"] / summary(above)["fault_moment"] - 1) < 0.01
