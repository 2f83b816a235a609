"""The cheapest set-up found for each program that reaches the tolerance, by the pulse's sigma in s. Lengths are in m.

The rivals' are tuned to this problem, and a small change often takes one over the tolerance, or makes it unstable.
"""

from .ours import Plain
from .problem import Setup
from .specfem import Bricks
from .sw4 import Grid
from .tetrahedra import Graded

SETUPS: dict[float, dict[str, Setup]] = {
    0.2: {
        "seissolc": Plain(frequency=1.1, order=6),
        "SPECFEM3D": Bricks(
            x=(-3030, -1100, 910, 3330, 5760, 8190, 10610, 12540),
            y=(-5320, -2250, 1590, 4660),
            z=(-6250, -3450, -1000, 0),
            dt=0.01,
            pml_frequency=0.3,
        ),
        "SW4": Grid(intervals=11, supergrid=25, damping=0.024, cfl=1.42),
        "SeisSol": Graded(sizes=(2000, 2000, 8000), grading=0.235),
    },
    0.1: {
        "seissolc": Plain(frequency=2.5, order=7),
        "SPECFEM3D": Bricks(
            x=(-1650, -600, *range(500, 10401, 1100), 11450),
            y=(-5000, -3300, -2000, -750, 550, 1800, 3100, 4800),
            z=(-5900, -4400, -2700, -1000, -500, 0),
            dt=0.0056,
            pml_frequency=0.5,
        ),
        "SW4": Grid(intervals=20, supergrid=37, damping=0.02, cfl=1.4),
        "SeisSol": Graded(sizes=(800, 1000, 6400), grading=0.15, timed_share=0.01),
    },
}
