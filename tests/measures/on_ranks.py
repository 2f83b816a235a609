"""The intensity measures, strain and displacement keep their bits over ranks, threads and restarts."""

import os
from pathlib import Path

import numpy as np
from cases import HALF_SPACE, ROCK, launching, record, run, table

# It has rock under air, with a Q, several clusters and orders, and cells that start late.
LAYERS = [{"group": 2, "top": 300, "size": 900}, {"group": 1, "top": 0, "frequency": 0.4}]
REGION = {"x": [3500, 4500], "z": [-300, 0], "size": 350}
BOX = {"x": [-1500, 4500], "y": [-1000, 1000], "bottom": -1500, "padding": False, "layers": LAYERS, "refine": [REGION]}
CONFIG = HALF_SPACE | {
    "mesh": {"box": BOX},
    "precision": "single",
    "end_time": 1.5,
    "lowest_order": 2,
    "sources": [HALF_SPACE["sources"][0] | {"time_function": {"gaussian": {"center": 0.8, "sigma": 0.6}}}],
    "projection": {"origin": [24.83, 60.19]},
    "materials": [ROCK | {"qp": 80, "qs": 40}, {"group": 2, "rho": 1.25, "vp": 340, "vs": 0}],
    "attenuation": {"band": [0.1, 2]},
    "receivers": {
        "points": {"air": [200, 300, 50]},
        "lines": {"road": {"from": [-1400, -900], "to": [4400, 900], "count": 12, "depth": 0}},
    },
    "output": {
        "seismograms": {"quantities": ["velocity", "displacement", "strain"], "formats": ["csv", "sac", "hdf5"]},
        "intensities": {"periods": [0.5, 3]},
        "fibres": {"road": {"gauge_length": 700}},
        "maps": {"netcdf": {}},
        "volume": {"interval": 0.45, "variables": ["displacement"], "region": {"y": [0, 0]}},
        "surface": {"interval": 0.45, "variables": ["displacement"]},
    },
    "checkpoint": {"interval": 0.9, "at_end": False},
}


def expect_same(folder):
    names = launching.results("whole")
    assert launching.results(folder) == names
    assert {"intensities.csv", "fibres.h5", "maps.nc", "volume", "surface"} <= {path.parts[0] for path in names}
    differing = [name for name in names if (folder / name).read_bytes() != ("whole" / name).read_bytes()]
    assert not differing, differing


run("whole", CONFIG)
assert len(launching.summary("whole")["orders"]) > 1
run("plain", CONFIG, output={"seismograms": CONFIG["output"]["seismograms"]})
for name in ("energy.csv", "receivers.h5"):
    assert Path("plain", name).read_bytes() == Path("whole", name).read_bytes(), "an output has changed the solution"
assert [row.split(",")[0] for row in Path("whole/intensities.csv").read_text().splitlines()[1:3]] == [
    "road_01",
    "road_02",
]
run("parts", CONFIG, ranks=3)
expect_same("parts")

# Without its summary, a folder is that of a run that was killed after its checkpoint.
for name in ("summary.json", "intensities.csv", "fibres.h5", "maps.h5", "maps.nc"):
    Path("parts", name).unlink()
other = CONFIG["output"] | {"intensities": {"periods": [0.5, 4]}}
assert "other output.intensities" in run("parts", CONFIG, "--restart", status=2, output=other)
os.environ["OMP_NUM_THREADS"] = "2"
run("parts", CONFIG, "--restart")
assert launching.summary("parts")["restarts"] == 1
expect_same("parts")

# Without a recorded displacement, a run keeps some for the report. A restart can do without that file.
KEPT = "as_run/displacements.csv"
lines = {"road": CONFIG["receivers"]["lines"]["road"] | {"count": 70}}
many = {"receivers": {"lines": lines, "interval": 0.0025}, "output": {"maps": {"enabled": False}}, "order": 2}
run("kept", CONFIG, **many)
rows = table(f"kept/{KEPT}")
assert len(rows) > 1000 and len(rows.dtype.names) == 1 + 2 * 64 and rows.dtype.names[-1] == "uy_70"
run("recorded", CONFIG, **many | {"output": {"seismograms": {"quantities": ["displacement"]}}})
assert not Path("recorded", KEPT).exists()
np.testing.assert_allclose([rows["t"], rows["uy_70"]], record("recorded", "road_70", "t uy"), rtol=1e-8)
run("shared", CONFIG, ranks=2, **many)
Path("shared/summary.json").unlink()
run("shared", CONFIG, "--restart", **many)
assert Path("shared", KEPT).read_bytes() == Path("kept", KEPT).read_bytes()
Path("shared/summary.json").unlink()
os.truncate(f"shared/{KEPT}", 5000)
run("shared", CONFIG, "--restart", **many)
assert not Path("shared", KEPT).exists() and '"from_velocity":true' in Path("shared/report.html").read_text()
