"""Prints what each feature costs beside the stepping, on one thread.

The first table has the usual runs, and the share of their wall time that each default part takes. `process` is all that
summary.json does not count: the start, the exit, and the mesh that a catalogue's events share.

The others have CPU seconds through each interface, on a small input and on one of ten times the size. Python's are
without its start and imports, which have rows of their own. The last four columns are of the first interface:
  Stepping  what the cost is judged by: that of the same job if the feature adds to it, or else that of a usual run,
            which is the starter config of `seissolc init` as it was last timed in this build
  Share     the cost over that stepping
  Growth    the large input's cost over the small one's, which is 10 if it grows as its job does
  Peak MB   the memory of the process that uses the feature
"""

import argparse
import re
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measure.features import build, compiler, gradients, inputs, outputs, python_only, runs, setup, start, usual
from measure.features.feature import Command, Feature, Job, Trial, Work
from measure.features.interfaces import INTERFACES, perform
from measure.programs import Failure, count, parser_for, print_table

GROUPS = {
    "Readers": inputs.FEATURES,
    "Set-up": setup.FEATURES,
    "Outputs": outputs.FEATURES,
    "Kinds of run": runs.FEATURES,
    "Adjoint runs": gradients.FEATURES,
    "Start": start.FEATURES,
    "Python only": python_only.FEATURES,
    "tensorgen": compiler.FEATURES,
}
USUAL = "Usual runs"
SHORTEST_COST = 0.002  # Below so many seconds, a growth would be noise.


@dataclass(frozen=True)
class Cost:
    seconds: float
    stepping: float  # Of the job without the feature, or with it if that does not step.
    peak_bytes: int


def works_through(trial: Trial, interface: str) -> list[Work]:
    """The work, and any that is taken off it. There is none if the interface lacks the feature."""
    own = "command" if isinstance(trial.work, Command) else "Python"
    if not isinstance(trial.work, Job) and interface != own:
        return []
    return [trial.work] if trial.without is None else [trial.work, trial.without]


def measure(trial: Trial, results: Path, interface: str, repeats: int) -> Cost | None:
    """Other work on the machine only adds time, so each job counts with its least."""
    works = works_through(trial, interface)
    if not works:
        return None
    turns = [[usual.split(perform(w, results, INTERFACES[interface]), results) for w in works] for _ in range(repeats)]
    least = [min(times, key=lambda timed: timed.finished.cpu_seconds) for times in zip(*turns, strict=True)]
    seconds = least[0].finished.cpu_seconds - sum(timed.finished.cpu_seconds for timed in least[1:])
    return Cost(seconds, least[-1].stepping or least[0].stepping, least[0].finished.peak_bytes)


def judged(feature: Feature, cost: Cost, smaller: Cost | None, usual_stepping: float | None) -> list[str]:
    is_own = feature.adds_to_stepping and cost.stepping > 0
    stepping = cost.stepping if is_own else usual_stepping or usual.stepping()
    growth = f"{cost.seconds / smaller.seconds:.1f}" if smaller and smaller.seconds > SHORTEST_COST else ""
    whose = "own" if is_own else "usual"
    return [f"{stepping:.3f} {whose}", f"{cost.seconds / stepping:.1%}", growth, f"{cost.peak_bytes / 1e6:.0f}"]


def rows(feature: Feature, options: argparse.Namespace) -> Iterator[list[object]]:
    small = max(1, round(options.scale * feature.size))
    smaller = None
    for size in (small, 10 * small) if feature.grows else (small,):
        with tempfile.TemporaryDirectory() as scratch:
            folder, results = Path(scratch, "input"), Path(scratch, "results")
            folder.mkdir()
            trial = feature.prepare(folder, size)
            costs = [measure(trial, results, interface, options.repeats) for interface in options.through]
        first = next((cost for cost in costs if cost is not None), None)
        if first is None:
            return
        seconds = [f"{cost.seconds:.3f}" if cost is not None else "" for cost in costs]
        yield [feature.name, f"{size:,} {feature.unit}", *seconds, *judged(feature, first, smaller, options.stepping)]
        smaller = first


def positive(text: str) -> float:
    if not 0 < float(text) < float("inf"):
        raise argparse.ArgumentTypeError("give a number above 0")
    return float(text)


def print_tables(options: argparse.Namespace) -> None:
    def is_chosen(title: str, name: str) -> bool:
        return re.search(options.only, f"{title} {name}", re.IGNORECASE) is not None

    names = [name for name in usual.NAMES if is_chosen(USUAL, name)]
    if names:
        print_table(USUAL, usual.HEADS, (usual.row(name, usual.time_run(name)) for name in names))
    cases = [name for name in gradients.CASES if is_chosen(gradients.COSTS, name)]
    if cases:
        lines = (row for name in cases for row in gradients.cost_rows(name, options.repeats))
        print_table(gradients.COSTS, gradients.HEADS, lines)
    heads = ["Feature", "Size", *options.through, "Stepping", "Share", "Growth", "Peak MB"]
    chosen = {title: [f for f in features if is_chosen(title, f.name)] for title, features in GROUPS.items()}
    for title, features in chosen.items():
        if features:
            print_table(title, heads, (row for feature in features for row in rows(feature, options)))
    if not names and not cases and not any(chosen.values()):
        raise Failure(f"no group or feature matches '{options.only}'; the groups are {', '.join([USUAL, *GROUPS])}")


def main() -> int:
    parser = parser_for(__doc__, threads=False)
    parser.add_argument("--only", default="", metavar="PATTERN", help="the rows whose 'GROUP NAME' matches")
    parser.add_argument("--through", nargs="+", choices=list(INTERFACES), default=list(INTERFACES))
    parser.add_argument("--repeats", type=count, default=1, metavar="N", help="take the least of so many")
    parser.add_argument("--scale", type=positive, default=1, metavar="FACTOR", help="of the features' sizes")
    parser.add_argument("--stepping", type=positive, metavar="SECONDS", help="of your own usual run")
    parser.add_argument(
        "--build", type=Path, metavar="FOLDER", help="instead, time a build there by Ninja, or read the log of one"
    )
    options = parser.parse_args()
    try:
        if options.build is not None:
            print_table("The build", build.HEADS, build.rows(options.build))
        else:
            print_tables(options)
    except Failure as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1
    return 0
