"""Times seissolc and other programs on LOH.1 at equal accuracy, in turn and on one thread. See docs/performance.md.

It runs each program whose folder is given, and needs numpy and scipy. Anywhere under its folder there must be:

  --specfem3d  xdecompose_mesh, xgenerate_databases and xspecfem3D of version 4.1, built with NGLLX = 8
  --sw4        sw4 of version 3.0
  --seissol    SeisSol_Release_d*_6_elastic of version 1.3

Exits with 1 if an error is above 2%, and with 2 if something cannot be run.
"""

import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..programs import SEISSOLC, Failure, count, parser_for, print_table
from . import problem
from .setups import SETUPS

OURS, RIVALS = "seissolc", ("SPECFEM3D", "SW4", "SeisSol")
TOLERANCE = 0.02


@dataclass
class Race:
    programs: dict[str, Path]  # Their folders, with ours first.
    repeats: int
    scratch: Path
    inaccurate: list[str] = field(default_factory=list)

    def fastest(self, name: str, sigma: float) -> problem.Solution:
        solutions = []
        for number in range(1, self.repeats + 1):
            folder = self.scratch / f"{name}-{sigma}-{number}"
            folder.mkdir(parents=True)
            solutions.append(SETUPS[sigma][name].solve(self.programs[name], sigma, folder))
        return min(solutions, key=lambda solution: solution.cpu_seconds)

    def rows(self, sigma: float) -> Iterator[list[object]]:
        seconds = {}
        for name in self.programs:
            solution = self.fastest(name, sigma)
            seconds[name] = solution.cpu_seconds
            if solution.records is None:
                accuracy, time = "not measured", f"{seconds[name]:.0f}, extrapolated"
            else:
                error = problem.error(solution.records, sigma)
                accuracy, time = f"{error:.2%}", f"{seconds[name]:.2f}"
                if error > TOLERANCE:
                    accuracy += f", **above {TOLERANCE:.0%}**"
                    self.inaccurate.append(f"{name} at sigma {sigma} s")
            ratio = f"{seconds[name] / seconds[OURS]:.2f}" if OURS in seconds else ""
            yield [sigma, name, solution.size, f"{solution.steps:,}", accuracy, time, ratio]


def main() -> int:
    parser = parser_for(__doc__, threads=False)
    for name in RIVALS:
        parser.add_argument(f"--{name.lower()}", type=Path, metavar="PATH", help=f"a folder with {name}")
    parser.add_argument("--sigma", nargs="+", type=float, choices=SETUPS, default=list(SETUPS), help="default: both")
    parser.add_argument("--rivals-only", action="store_true", help="leave seissolc out")
    parser.add_argument("--repeats", type=count, default=1, metavar="N", help="take the least time of N runs")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="store the inputs and results in this new folder")
    given = parser.parse_args()
    programs = {} if given.rivals_only else {OURS: SEISSOLC}
    programs |= {name: folder for name in RIVALS if (folder := getattr(given, name.lower()))}
    if not programs:
        parser.error("--rivals-only needs a rival's folder")
    if given.keep and given.keep.exists():
        parser.error(f"--keep: {given.keep} exists; give a new folder")
    try:
        with tempfile.TemporaryDirectory() as scratch:
            race = Race(programs, given.repeats, given.keep or Path(scratch))
            print_table(
                f"LOH.1 to {TOLERANCE:.0%}, on one thread:",
                ("Sigma, s", "Program", "Size", "Steps", "Error", "CPU, s", "Over seissolc's"),
                (row for sigma in dict.fromkeys(given.sigma) for row in race.rows(sigma)),
            )
    except (Failure, OSError) as failure:
        print(f"bench/rivals: {failure}", file=sys.stderr)
        return 2
    if race.inaccurate:
        print(f"bench/rivals: the error is above {TOLERANCE:.0%} for {', '.join(race.inaccurate)}", file=sys.stderr)
    return 1 if race.inaccurate else 0
