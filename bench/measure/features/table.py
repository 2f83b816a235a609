"""Prints what each feature costs, in CPU seconds on one thread, on a small input and on one of ten times the size."""

import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure.features import inputs, outputs, runs, setup, tools
from measure.features.feature import Feature, Job, Trial
from measure.features.interfaces import INTERFACES, Interface, perform
from measure.programs import Failure, count, parser_for, print_table

GROUPS = {
    "Readers": inputs.FEATURES,
    "Set-up": setup.FEATURES,
    "Outputs": outputs.FEATURES,
    "Kinds of run": runs.FEATURES,
    "Tools": tools.FEATURES,
}


def cost(trial: Trial, results: Path, interface: Interface, repeats: int) -> float:
    """Other work on the machine only adds time, so each job counts with its least."""
    jobs = [trial.work] if trial.without is None else [trial.work, trial.without]
    turns = [[perform(job, results, interface) for job in jobs] for _ in range(repeats)]
    least = [min(seconds) for seconds in zip(*turns, strict=True)]
    return least[0] - sum(least[1:])


def rows(feature: Feature, interfaces: list[str], repeats: int) -> Iterator[list[object]]:
    for size in (feature.size, 10 * feature.size):
        with tempfile.TemporaryDirectory() as scratch:
            folder, results = Path(scratch, "input"), Path(scratch, "results")
            folder.mkdir()
            trial = feature.prepare(folder, size)
            costs = [
                f"{cost(trial, results, INTERFACES[name], repeats):.3f}"
                if isinstance(trial.work, Job) or name == "command"
                else ""
                for name in interfaces
            ]
        yield [feature.name, f"{size:,} {feature.unit}", *costs]


def main() -> int:
    parser = parser_for(__doc__, threads=False)
    parser.add_argument("--only", default="", metavar="PATTERN", help="the groups or features whose names match")
    parser.add_argument("--through", nargs="+", choices=list(INTERFACES), default=list(INTERFACES))
    parser.add_argument("--repeats", type=count, default=1, metavar="N")
    options = parser.parse_args()
    try:
        for title, features in GROUPS.items():
            chosen = [f for f in features if re.search(options.only, f"{title} {f.name}", re.IGNORECASE)]
            lines = (row for feature in chosen for row in rows(feature, options.through, options.repeats))
            if chosen:
                print_table(title, ["Feature", "Size", *options.through], lines)
    except Failure as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1
    return 0
