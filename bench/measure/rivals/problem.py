"""LOH.1 as every program is given it: turned so that x points at the receivers, which suits a box best."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import loh
import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline

from ..cases import Material
from ..programs import Failure

LAYER, HALF_SPACE = Material(2600, 4000, 2000), Material(2700, 6000, 3464)
THICKNESS = 1000
SOURCE_DEPTH = 2000
DISTANCES = dict(zip(loh.RECEIVERS, (2000, 5000, 10000), strict=True))
END_TIME = float(loh.TIMES[-1])

# The columns are the turned axes in the benchmark's own, where the source is Mxy = 1e18 N m.
AXES = np.array([[0.6, -0.8, 0], [0.8, 0.6, 0], [0, 0, 1]])
MOMENT = AXES.T @ np.array([[0, 1e18, 0], [1e18, 0, 0], [0, 0, 0]]) @ AXES

Record = NDArray[np.float64]  # Rows of the time since the pulse's centre, and the velocity along x, y and up.


@dataclass(frozen=True)
class Solution:
    size: str
    steps: int
    cpu_seconds: float
    records: Mapping[str, Record] | None  # None if a part of the run was timed, and the time extrapolated.


class Setup(Protocol):
    def solve(self, programs: Path, sigma: float, folder: Path) -> Solution:
        """Writes the input into an empty folder, and runs it on one thread. `programs` is ours, or a rival's folder."""


def center(sigma: float) -> float:
    """The time of the pulse's centre in the reference."""
    return 6 * sigma


def duration(sigma: float) -> float:
    """From the pulse's centre to the end of the comparison."""
    return END_TIME - center(sigma)


def resampled(record: Record, sigma: float) -> loh.Traces:
    """At the reference's times and along its axes. The ground is at rest before a record starts."""
    times = loh.TIMES - center(sigma)
    if record[-1, 0] < times[-1] - loh.INTERVAL:
        raise Failure(f"a seismogram ends {times[-1] - record[-1, 0]:.3g} s early")
    velocities = CubicSpline(record[:, 0], record[:, 1:])(times)
    velocities[times < record[0, 0]] = 0
    return np.asarray(velocities @ AXES.T)


def error(records: Mapping[str, Record], sigma: float) -> float:
    """The misfit at the worst receiver, against the frequency-wavenumber solution."""
    if not all(np.isfinite(record).all() for record in records.values()):
        return np.inf
    references = {name: loh.read(loh.REFERENCE / "loh1" / f"fk_{name}_sigma{sigma}.csv") for name in DISTANCES}
    return float(max(loh.misfit(resampled(records[name], sigma), references[name]) for name in DISTANCES))
