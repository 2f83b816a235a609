"""Does a job through the command, the C library or Python."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

from measure.features.feature import Command, Job
from measure.programs import SEISSOLC, run

# Each does a job whose results go to a folder, and gives its CPU seconds.
Interface = Callable[[Job, Path], float]


def assignments(job: Job) -> list[str]:
    return [f"{path}={json.dumps(value, default=str)}" for path, value in job.keys.items()]


def by_command(job: Job, results: Path) -> float:
    words: dict[str, tuple[object, ...]] = {
        "restart": (job.config, "--restart"),
        "check": (job.config, "--check"),
        "gradient": ("adjoint", job.config, "--data", job.data),
        "make_greens": ("greens", job.config),
    }
    keys = [f"--set={assignment}" for assignment in assignments(job)]
    return run(SEISSOLC, *words.get(job.call, (job.config,)), "--output", results, *keys).cpu_seconds


INTERFACES: dict[str, Interface] = {"command": by_command}


def perform(work: Job | Command, results: Path, interface: Interface = by_command) -> float:
    """Replaces the folder `results`, and gives the CPU seconds."""
    shutil.rmtree(results, ignore_errors=True)
    if isinstance(work, Command):
        results.mkdir()
        return run(*work.words, folder=results).cpu_seconds
    if work.earlier is not None:
        shutil.copytree(work.earlier, results)
    return interface(work, results)
