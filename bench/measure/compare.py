"""Runs SeisSol 1.3 and seissolc in turn, on the same meshes and cores. Needs gmsh. See docs/performance.md.

seissolc does each whole run twice: with SeisSol's steps, and with its own defaults. Anywhere under PATH there must be
one SeisSol_Release_d*_N_elastic for the order N of each whole run, and for the part 'update' one
SeisSol_proxy_Release_d*_N_elastic for orders 4 and 6: these are the names that SeisSol's build gives them, in double.
Exits with 1 if seismograms differ by more than 1%, and with 2 if something cannot be run.
"""

import argparse
import json
import math
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from . import cases, seissol
from .programs import (
    SEISSOLC,
    Failure,
    Finished,
    built,
    parser_for,
    print_table,
    proxy,
    run,
    run_for_json,
    threads_text,
)

PARTS = ("update", "size", *cases.CASES)
ORDERS = (4, 6)
TOLERANCE = 0.01
STRESSES, VELOCITIES = slice(1, 7), slice(7, 10)

# The proxies' cubes have 6 * bricks^3 cells. Each figure is the median of REPEATS runs.
BRICKS, SMALL_BRICKS = (20, 44), (6, 12)
REPEATS = 3
SMALL_COARSENING = 3

Row = list[object]


def difference(ours: list[list[float]], theirs: list[list[float]], samples: int) -> float:
    """Relative L2, of the stresses together or of the velocities together, whichever is worse."""
    if len(theirs) < samples or len(ours) < len(theirs):
        raise Failure(f"a seismogram is short: ours has {len(ours)} rows, and SeisSol's {len(theirs)}")
    worst = 0.0
    for columns in (STRESSES, VELOCITIES):
        a, b = ([value for row in rows[: len(theirs)] for value in row[columns]] for rows in (ours, theirs))
        gap, size = math.dist(a, b), math.hypot(*b)
        worst = max(worst, gap / size if size > 0 and math.isfinite(gap) else math.inf)
    return worst


def seismogram(path: Path) -> list[list[float]]:
    return [[float(word) for word in line.split(",")] for line in path.read_text().splitlines()[1:]]


class Comparison:
    def __init__(self, given: argparse.Namespace, scratch: Path):
        self.given = given
        self.scratch = scratch
        self.threads: int = given.threads
        self.bricks = SMALL_BRICKS if given.small else BRICKS
        self.store: Path = (given.against or given.keep or scratch).resolve() / ("small" if given.small else "full")
        self.agrees = True

    def of_seissol(self, name: str, threads: int, measure: Callable[[], Any]) -> Any:
        """Measures and stores a figure, or takes the stored one."""
        path = self.store / f"{name}-threads-{threads}.json"
        if self.given.against is None:
            self.store.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(measure()))
        elif not path.is_file():
            raise Failure(f"{path} is missing; store it with --seissol and --keep, and the same --threads and --small")
        return json.loads(path.read_text())

    def our_update(self, order: int, threads: int, bricks: int, steps: int, backend: str = "simd") -> float:
        return float(proxy(threads, order=order, backend=backend, elements=6 * bricks**3, steps=steps)["us_per_update"])

    def update_timers(self, order: int, threads: int) -> dict[str, Callable[[], float]]:
        """Each steps for about a second. Only the first two run on several threads."""
        bricks = self.bricks[0]
        cells, steps = 6 * bricks**3, threads * (2 if order == 6 else 6)

        def theirs() -> float:
            return seissol.proxy(seissol.find(self.given.seissol, "SeisSol_proxy", order), threads, cells, steps)

        timers: dict[str, Callable[[], float]] = {
            "SeisSol": theirs,
            "simd": partial(self.our_update, order, threads, bricks, 6 * steps),
        }
        if threads > 1:
            return timers
        modal = built("bench-modal")
        timers["modal"] = lambda: run_for_json(modal, order, cells, 2 * steps, threads=1)["us_per_update"]
        libxsmm = partial(self.our_update, order, 1, backend="libxsmm")
        try:
            libxsmm(1, 1)
            timers["libxsmm"] = partial(libxsmm, bricks, 3 * steps)
        except Failure as failure:
            print(f"libxsmm is left out: {failure}", file=sys.stderr)
        return timers

    def update_row(self, order: int, threads: int) -> Row:
        timers = self.update_timers(order, threads)
        if self.given.against:
            del timers["SeisSol"]
        rounds = [{name: timer() for name, timer in timers.items()} for _ in range(REPEATS)]
        us = {name: statistics.median(times[name] for times in rounds) for name in timers}
        us["SeisSol"] = self.of_seissol(f"proxy-{order}", threads, lambda: us["SeisSol"])
        shown = [f"{us[name]:.3f}" if name in us else "" for name in ("SeisSol", "modal", "libxsmm", "simd")]
        return [order, threads, *shown, f"{us['SeisSol'] / us['simd']:.1f}"]

    def size_row(self, order: int) -> Row:
        """The small cube runs before and after the large one, so that a drift of the machine cancels."""
        few, many = self.bricks
        steps = self.threads * (3 if order == 6 else 8)
        small = partial(self.our_update, order, self.threads, few, 10 * steps)
        before, large, after = small(), self.our_update(order, self.threads, many, steps), small()
        mean = (before + after) / 2
        return [order, f"{mean:.3f}", f"{large:.3f}", f"{large / mean - 1:+.0%}"]

    def run_seissol(self, case: cases.Case, folder: Path) -> dict[str, float]:
        program = seissol.find(self.given.seissol, "SeisSol", case.order)
        case = case.coarser(SMALL_COARSENING) if self.given.small else case
        cases.write(case, folder)
        cases.make_mesh(case, folder)
        return seissol.solve(program, self.threads, folder)

    def run_ours(self, case: cases.Case, folder: Path, *settings: str) -> tuple[dict[str, Any], Finished, float]:
        """From SeisSol's input files. Returns the summary, the process, and the difference from SeisSol's records."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as scratch:
            config, out = Path(scratch, "config.yaml"), Path(scratch, "out")
            run(SEISSOLC, "import", folder / "parameters.par", "-o", config)
            options = [word for text in (f"order={case.order}", "backend=simd", *settings) for word in ("--set", text)]
            finished = run(SEISSOLC, config, *options, threads=self.threads)
            gap = max(
                difference(seismogram(file), seissol.seismogram(folder, file.stem), case.samples)
                for file in out.glob("receivers/*.csv")
            )
            self.agrees &= gap <= TOLERANCE
            return json.loads((out / "summary.json").read_text()), finished, gap

    def run_rows(self, name: str) -> Iterator[Row]:
        case, folder = cases.CASES[name], self.store / name
        theirs = self.of_seissol(name, self.threads, partial(self.run_seissol, case, folder))
        equal_work = self.run_ours(case, folder)
        cells, dt, end_time = (equal_work[0][key] for key in ("cells", "dt", "end_time"))

        def row(program: str, updates: int, seconds: float, stepping: float, peak_bytes: float) -> Row:
            times = [f"{seconds:.1f}", f"{stepping:.1f}"]
            return [name, program, f"{cells:,}", f"{updates:,}", *times, f"{peak_bytes / cells / 1e3:.1f}", ""]

        def our_rows(program: str, summary: dict[str, Any], ours: Finished, gap: float) -> Iterator[Row]:
            stepping = summary["seconds"]["stepping"]
            yield row(program, summary["cell_updates"], ours.seconds, stepping, ours.peak_bytes)
            gains = [f"**{theirs['seconds'] / ours.seconds:.1f}**", f"{theirs['stepping'] / stepping:.1f}"]
            yield [name, "ratio", "", "", *gains, f"{ours.peak_bytes / theirs['peak_bytes']:.0%}", f"{100 * gap:.2g}%"]

        yield row("SeisSol", seissol.cell_updates(folder, dt, end_time), **theirs)
        yield from our_rows("seissolc, equal work", *equal_work)
        # Without a cfl our source is on time, so it is given the half step by which SeisSol's is late.
        as_late = f"sources.0.time_function.sampled.start={dt / 2:.12e}"
        yield from our_rows("seissolc, defaults", *self.run_ours(case, folder, "time_stepping=null", as_late))

    def print(self, parts: list[str]) -> None:
        few, many = (f"{6 * bricks**3:,} cells" for bricks in self.bricks)
        if "update" in parts:
            print_table(
                f"Microseconds for an update, on {few}:",
                ("Order", "Threads", "SeisSol", "Modal example", "`libxsmm`", "`simd`", "SeisSol / `simd`"),
                (self.update_row(order, threads) for threads in sorted({1, self.threads}) for order in ORDERS),
            )
        if "size" in parts:
            print_table(
                f"Microseconds for an update, on {threads_text(self.threads)}:",
                ("Order", few, many, "Change"),
                map(self.size_row, ORDERS),
            )
        if names := [name for name in cases.CASES if name in parts]:
            print_table(
                f"Whole runs, on {threads_text(self.threads)}:",
                ("Case", "Program", "Cells", "Updates", "To solution, s", "Stepping, s", "kB a cell", "Difference"),
                (row for name in names for row in self.run_rows(name)),
            )


def main() -> int:
    parser = parser_for(__doc__)
    other = parser.add_mutually_exclusive_group(required=True)
    other.add_argument("--seissol", type=Path, metavar="PATH", help="a folder with SeisSol's programs")
    other.add_argument("--against", type=Path, metavar="DIR", help="run seissolc alone, against what --keep stored")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="store SeisSol's inputs and results in this new folder"
    )
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--small", action="store_true", help="tiny meshes, to try the set-up: the times mean nothing")
    given = parser.parse_args()
    if given.keep and given.against:
        parser.error("--keep needs --seissol")
    if given.keep and given.keep.exists():
        parser.error(f"--keep: {given.keep} exists; give a new folder")
    try:
        with tempfile.TemporaryDirectory() as scratch:
            comparison = Comparison(given, Path(scratch))
            comparison.print(given.only)
    except (Failure, OSError) as failure:
        print(f"bench/compare: {failure}", file=sys.stderr)
        return 2
    if not comparison.agrees:
        print(f"bench/compare: seismograms differ by more than {TOLERANCE:.0%}", file=sys.stderr)
    return 0 if comparison.agrees else 1
