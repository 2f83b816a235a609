"""SW4 3.0, on a grid that is refined once in the layer, with the supergrid for an open boundary. Its z points down."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..programs import HUGE_PAGES, find, run
from . import problem
from .problem import DISTANCES, HALF_SPACE, LAYER, MOMENT, SOURCE_DEPTH, THICKNESS, Solution

# The run starts this many sigma before the pulse's centre.
LEAD = 4.5


@dataclass(frozen=True)
class Grid:
    intervals: int  # Across the layer, where SW4 needs 11 or more. They are twice as long under it.
    supergrid: int  # Its thickness, in the long intervals.
    damping: float
    cfl: float
    margin: int = 0  # Long intervals from the source and the receivers to the supergrid's sides.

    @property
    def spacing(self) -> float:
        return 2 * THICKNESS / self.intervals

    @property
    def counts(self) -> tuple[int, int, int]:
        """Of the long intervals along x and y, and down from the layer."""
        side = self.supergrid + self.margin
        along, down = max(DISTANCES.values()) / self.spacing, (SOURCE_DEPTH - THICKNESS) / self.spacing
        return 2 * side + round(along), 2 * side, self.supergrid + round(down)

    @property
    def points(self) -> int:
        x, y, z = self.counts
        return (x + 1) * (y + 1) * (z + 1) + (2 * x + 1) * (2 * y + 1) * (self.intervals + 1)

    def commands(self, sigma: float) -> str:
        """With the moment's rate in place of the moment, the displacement that SW4 records is the velocity. It moves
        a receiver to the nearest point, so each lies on one."""
        h, (x, y, z) = self.spacing, self.counts
        side = (self.supergrid + self.margin) * h
        moment = f"mxx={MOMENT[0, 0]:.6e} myy={MOMENT[1, 1]:.6e} mxy={MOMENT[0, 1]:.6e}"
        receivers = (f"x={side + distance} y={side} z=0 file={name}" for name, distance in DISTANCES.items())
        return f"""\
fileio path=out
grid h={h} x={x * h} y={y * h} z={THICKNESS + z * h} extrapolate=1
refinement zmax={THICKNESS}
supergrid gp={self.supergrid} dc={self.damping}
developer cfl={self.cfl} ctol=0.01
time t={LEAD * sigma + problem.duration(sigma)}
block rho={HALF_SPACE.rho} vp={HALF_SPACE.vp} vs={HALF_SPACE.vs}
block rho={LAYER.rho} vp={LAYER.vp} vs={LAYER.vs} z2={THICKNESS}
source x={side} y={side} z={SOURCE_DEPTH} {moment} type=Gaussian t0={LEAD * sigma} freq={1 / sigma}
""" + "".join(f"rec {receiver} usgsformat=1 sacformat=0\n" for receiver in receivers)

    def solve(self, programs: Path, sigma: float, folder: Path) -> Solution:
        (folder / "loh1.in").write_text(self.commands(sigma))
        finished = run(find(programs, "sw4"), "loh1.in", folder=folder, settings=HUGE_PAGES)
        (folder / "log").write_text(finished.output)
        tables = {name: np.loadtxt(folder / f"out/{name}.txt") for name in DISTANCES}
        records = {name: table * [1, 1, 1, -1] - [LEAD * sigma, 0, 0, 0] for name, table in tables.items()}
        return Solution(f"{self.points:,} points", len(tables["r2"]) - 1, finished.cpu_seconds, records)
