"""A standing wave on water over stiff rock has the period of the dispersion relation, omega^2 = g k tanh(k H)."""

from pathlib import Path

import numpy as np
import slab
from running import read, run

LENGTH, DEPTH, GRAVITY = 4000, 1000, 9.81
K = 2 * np.pi / LENGTH
OMEGA = np.sqrt(GRAVITY * K * np.tanh(K * DEPTH))

slab.write(
    "sea.h5",
    [np.linspace(0, LENGTH, 5), [0, 1000, 2000]],
    [-2000, -1000, 0, DEPTH],
    top=slab.SEA_SURFACE,
    faults={-1000: 3},
    group_of=lambda z: 2 if z > 0 else 1,
)
# Slip on a level fault lifts the sea floor where it converges.
Path("sea.yaml").write_text(f"""
mesh: {{file: sea.h5}}
order: 4
end_time: 110
materials: [{{group: 1, rho: 2700, vp: 4000, vs: 2300}}, {{group: 2, rho: 1000, vp: 1500, vs: 0}}]
faults: [{{imposed_slip: {{strike: "cos({K} * x)", rise_time: 12, pulse: gaussian}}}}]
receivers: {{interval: 0.1, points: {{top: {{x: 1000, y: 700, z: 999, side: fluid}}}}}}
output: {{maps: {{enabled: false}}}}
""")
folder = run("sea.yaml", "sea")
record = read(folder / "receivers/top.csv")
times, pressure = record["t"][record["t"] > 20], -record["sxx"][record["t"] > 20]


def misfit(omega):
    waves = np.column_stack([np.cos(omega * times), np.sin(omega * times)])
    return np.linalg.lstsq(waves, pressure, rcond=None)[1][0] / (pressure @ pressure)


best = min(OMEGA * np.linspace(0.8, 1.2, 2001), key=misfit)
print(f"the speed is {best / OMEGA:.4f} of the exact one, and a sine leaves {misfit(best):.1e} of the record")
assert abs(best / OMEGA - 1) < 0.01 and misfit(best) < 0.02

# Just under the surface, the pressure is the weight of the height.
heights = read(folder / "sea_surface.csv")
shape = np.sin(K * heights["x"])
assert 0.8 < (heights["height"] @ shape) / (shape @ shape) / (pressure[-1] / 1000 / GRAVITY) < 1.1
