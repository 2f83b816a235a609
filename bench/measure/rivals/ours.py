"""seissolc, from a plain config."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..programs import run
from . import problem
from .problem import DISTANCES, HALF_SPACE, LAYER, MOMENT, SOURCE_DEPTH, THICKNESS, Record, Solution


def record(path: Path, sigma: float) -> Record:
    table = np.genfromtxt(path, delimiter=",", names=True)
    return np.column_stack([table["t"] - problem.center(sigma), table["vx"], table["vy"], table["vz"]])


def config(box: str, order: int, sigma: float) -> str:
    """`box` has the lines under mesh.box, where the layer is group 1 and the half-space 2."""
    points = ", ".join(f"{name}: [{distance}, 0, 0]" for name, distance in DISTANCES.items())
    return f"""\
order: {order}
precision: single
end_time: {problem.END_TIME}
mesh:
  box:
{box}
materials:
  - {{group: 1, rho: {LAYER.rho}, vp: {LAYER.vp}, vs: {LAYER.vs}}}
  - {{group: 2, rho: {HALF_SPACE.rho}, vp: {HALF_SPACE.vp}, vs: {HALF_SPACE.vs}}}
sources:
  - position: [0, 0, {-SOURCE_DEPTH}]
    moment_tensor: {{xx: {MOMENT[0, 0]:.6e}, yy: {MOMENT[1, 1]:.6e}, xy: {MOMENT[0, 1]:.6e}}}
    time_function:
      gaussian: {{center: {problem.center(sigma):g}, sigma: {sigma}}}
receivers:
  interval: 0.01
  points: {{{points}}}
"""


@dataclass(frozen=True)
class Plain:
    frequency: float
    order: int
    margin: float = 1000  # Of the box, round the source and the receivers.

    def box(self) -> str:
        return f"""\
    x: [{-self.margin}, {max(DISTANCES.values()) + self.margin}]
    y: [{-self.margin}, {self.margin}]
    bottom: {-SOURCE_DEPTH - self.margin}
    frequency: {self.frequency}
    layers:
      - {{group: 1, top: 0}}
      - {{group: 2, top: {-THICKNESS}}}
"""

    def solve(self, programs: Path, sigma: float, folder: Path) -> Solution:
        (folder / "config.yaml").write_text(config(self.box(), self.order, sigma))
        finished = run(programs, "config.yaml", "--output", "out", "--set", "backend=simd", folder=folder)
        summary = json.loads((folder / "out/summary.json").read_text())
        records = {name: record(folder / f"out/receivers/{name}.csv", sigma) for name in DISTANCES}
        steps = round(summary["end_time"] / summary["dt"])
        return Solution(f"{summary['cells']:,} cells", steps, finished.cpu_seconds, records)
