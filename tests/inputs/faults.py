"""A fault keeps its plane under terrain."""

import json
from pathlib import Path

import numpy as np
from running import attempt

# A ridge along y, which is about 400 m high at x = 0, and 200 m at x = -500 and 500.
ridge = (f"{x} {y} {400 - 0.4 * abs(x)}\n" for y in (-1000, 1000) for x in (-1000, 0, 1000))
Path("ridge.xyz").write_text("".join(ridge))
# A plane that dips at 45 degrees to the east, and is 1 km deep at x = 0.
points = (f"{x} 50 {1 + x / 1000} 0 45 1e8 0.2 0.1 2e5 2.5\n90 100 1 0 0 0 0\n1000\n" for x in (-500, 0, 500))
Path("fault.srf").write_text("2.0\nPOINTS 3\n" + "".join(points))
layers = [{"group": 1, "top": "ridge.xyz", "size": 500}]
config = {
    "mesh": {"box": {"x": [-1000, 1000], "y": [-1000, 1000], "bottom": -2000, "layers": layers}},
    "order": 2,
    "end_time": 0.01,
    "materials": [{"group": 1, "rho": 2500, "vp": 4000, "vs": 2000}],
    "sources": [{"file": "fault.srf"}],
}
Path("c.yaml").write_text(json.dumps(config))
done = attempt("c.yaml", "-o", "out")
assert done.returncode == 0, done.stderr
found = np.genfromtxt("out/as_run/sources.csv", delimiter=",", names=True)
level = found["z"] + found["x"] + 1000
assert len(level) == 3 and np.ptp(level) < 1e-3 and abs(level[0] - 800 / 3) < 20, level
