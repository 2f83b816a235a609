"""SeisSol 1.3 at order 6, on a graded box from our mesher with far absorbing sides."""

import math
import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from .. import cases, seissol
from ..programs import Failure
from . import ours, problem
from .problem import DISTANCES, HALF_SPACE, LAYER, MOMENT, SOURCE_DEPTH, THICKNESS, Record, Solution

ORDER = 6
LEAST_WIGGLE = 0.51
RECEIVER_DEPTH = 0.001  # So that rounding cannot put one outside the mesh.
VELOCITIES = [0, 7, 8, 9]  # With the time, in a receiver's file.


def smallest_step(log: str) -> float:
    steps = re.findall(r"minimum timestep size is reduced to ([\d.e+-]+)", log)
    if not steps:
        raise Failure("SeisSol did not print its smallest step; use version 1.3")
    return float(steps[-1])


def record(folder: Path, number: int, sigma: float) -> Record:
    rows = np.array(seissol.seismogram(folder, f"{number:05}"))[:, VELOCITIES]
    return np.asarray(rows - [cases.LEAD * sigma, 0, 0, 0])


@dataclass(frozen=True)
class Graded:
    sizes: tuple[float, float, float]  # In the layer and under it along the receivers' line, and far from there.
    grading: float
    timed_share: float = 1  # Of the run. Below 1, the time is extrapolated and there is no seismogram.

    def box(self) -> str:
        layer, half_space, far = self.sizes
        end = max(DISTANCES.values())
        return f"""\
    x: [-16600, 26600]
    y: [-17600, 18400]
    bottom: -19000
    padding: false
    max_aspect: 4
    layers:
      - {{group: 1, top: 0, size: {far}}}
      - {{group: 2, top: {-THICKNESS}, size: {far}}}
    refine:
      - {{group: 1, x: [-2500, {end + 3000}], y: [-2500, 2500], size: {layer}, grading: {self.grading}}}
      - {{group: 2, x: [-1500, {end + 1500}], y: [-1500, 1500], z: [-3000, 0], size: {half_space},
         grading: {self.grading}}}
"""

    def case(self, sigma: float) -> cases.Case:
        end_time = cases.LEAD * sigma + problem.duration(sigma)
        return cases.Case(
            order=ORDER,
            geometry="mesh.yaml",
            materials=(LAYER, HALF_SPACE),
            source=(0, 0, -SOURCE_DEPTH),
            sigma=sigma,
            end_time=end_time,
            receivers=tuple((distance, 0, -RECEIVER_DEPTH) for distance in DISTANCES.values()),
            moment=tuple((-MOMENT).tolist()),
            samples=math.ceil(end_time / 0.01),
            least_wiggle=LEAST_WIGGLE,
        )

    def solve(self, programs: Path, sigma: float, folder: Path) -> Solution:
        program, case = seissol.find(programs, "SeisSol", ORDER), self.case(sigma)

        def seconds_for(share: float) -> float:
            part = replace(case, end_time=share * case.end_time, samples=math.ceil(share * case.samples))
            cases.write(part, folder)
            return seissol.simulate(program, 1, folder).cpu_seconds

        (folder / case.geometry).write_text(ours.config(self.box(), ORDER, sigma))
        meshing = cases.make_mesh(case, folder)
        seconds = seconds_for(self.timed_share)
        records = None
        if self.timed_share == 1:
            records = {name: record(folder, number, sigma) for number, name in enumerate(DISTANCES, 1)}
        else:
            # Every second of a run costs the same, so two parts tell the set-up from the stepping.
            longer = seconds_for(2 * self.timed_share)
            seconds += (longer - seconds) * (1 / self.timed_share - 1)
        steps = math.ceil(case.end_time / smallest_step((folder / "seissol/log").read_text()))
        cells = sum(cells for _, cells in seissol.clusters(folder))
        return Solution(f"{cells:,} cells", steps, meshing + seconds, records)
