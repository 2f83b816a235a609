"""The runs that users start with, and the share of each that its default parts take."""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure.features.feature import Job
from measure.features.interfaces import perform
from measure.programs import BENCH, SEISSOLC, Finished, run

NAMES = ("demo", "loh1", "helsinki", "shaking", "tpv5", "swarm", "init")
PARTS = ("process", "setup", "seismograms", "maps", "energy", "snapshots", "checkpoints", "ending", "report")
HEADS = ["Run", "Wall s", "CPU s", "Peak MB", "stepping", *PARTS]

_STARTER_STEPPING = SEISSOLC.parent.parent / "usual-stepping.txt"
_OUTSIDE_STEPPING = ("setup", "stepping", "total", "report")


@dataclass(frozen=True)
class Timed:
    """A process, and the wall seconds of its parts."""

    finished: Finished
    parts: dict[str, float]

    @property
    def stepping(self) -> float:
        """In CPU seconds: without the share of the time in which the process had no core."""
        return self.parts["stepping"] * min(1.0, self.finished.cpu_seconds / self.finished.seconds)


def split(finished: Finished, results: Path) -> Timed:
    """By the summaries of all runs in the folder. Their stepping includes the outputs, which are taken out of it."""
    parts = dict.fromkeys(("stepping", *PARTS), 0.0)
    for path in results.rglob("summary.json"):
        if "previous" in path.relative_to(results).parts:
            continue
        for name, seconds in json.loads(path.read_text()).get("seconds", {}).items():
            if name != "total":
                parts[name] = parts.get(name, 0.0) + seconds
            if name not in _OUTSIDE_STEPPING:
                parts["stepping"] -= seconds
    parts["process"] = finished.seconds - sum(parts.values())
    return Timed(finished, parts)


def time_job(job: Job) -> Timed:
    with tempfile.TemporaryDirectory() as scratch:
        results = Path(scratch, "results")
        return split(perform(job, results), results)


def time_run(name: str) -> Timed:
    if name != "init":
        return time_job(Job(BENCH.parent / f"configs/{name}.yaml"))
    with tempfile.TemporaryDirectory() as scratch:
        run(SEISSOLC, "init", folder=Path(scratch))
        timed = time_job(Job(Path(scratch, "config.yaml")))
    _STARTER_STEPPING.write_text(f"{timed.stepping}\n")
    return timed


def stepping() -> float:
    """That of the starter config, when it was last timed in this build."""
    if not _STARTER_STEPPING.exists():
        time_run("init")
    return float(_STARTER_STEPPING.read_text())


def row(name: str, timed: Timed) -> list[object]:
    done = timed.finished
    shares = [f"{timed.parts[part] / done.seconds:.1%}" for part in ("stepping", *PARTS)]
    return [name, f"{done.seconds:.2f}", f"{done.cpu_seconds:.2f}", f"{done.peak_bytes / 1e6:.0f}", *shares]
