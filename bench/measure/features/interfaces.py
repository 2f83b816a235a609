"""Does a job through the command, the C library or Python."""

import json
import os
import pickle
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from measure.features import in_python
from measure.features.feature import Command, Job, PythonCall, Work
from measure.programs import BENCH, SEISSOLC, Finished, run

# Each does a job whose results go to a folder.
Interface = Callable[[Job, Path], Finished]

PYTHON_PATH = os.pathsep.join(map(str, (SEISSOLC.parent.parent / "python", BENCH)))


def _run(*words: object, folder: Path | None = None) -> Finished:
    """A child inherits its parent's peak of memory, so it is started by GNU time, which is small."""
    with tempfile.NamedTemporaryFile("r") as peak:
        done = run("time", "-f", "%M", "-o", peak.name, *words, folder=folder, settings={"PYTHONPATH": PYTHON_PATH})
        return replace(done, peak_bytes=1024 * int(peak.read()))


def _call(call: PythonCall, folder: Path | None = None) -> Finished:
    """The times are those of the call alone."""
    with tempfile.NamedTemporaryFile() as file:
        pickle.dump(call, file)
        file.flush()
        done = _run(sys.executable, "-m", in_python.__name__, file.name, folder=folder)
    seconds, cpu_seconds = map(float, done.output.split()[-2:])
    return replace(done, seconds=seconds, cpu_seconds=cpu_seconds)


def assignments(job: Job) -> list[str]:
    return [f"{path}={json.dumps(value, default=str)}" for path, value in job.keys.items()]


def by_command(job: Job, results: Path) -> Finished:
    words: dict[str, tuple[object, ...]] = {
        "restart": (job.config, "--restart"),
        "check": (job.config, "--check"),
        "gradient": ("adjoint", job.config, "--data", job.data),
        "make_greens": ("greens", job.config),
        "from_greens": (job.config, "--greens", job.data),
    }
    keys = [f"--set={assignment}" for assignment in assignments(job)]
    return _run(SEISSOLC, *words.get(job.call, (job.config,)), "--output", results, *keys)


def by_library(job: Job, results: Path) -> Finished:
    options = {
        "restart": ["restart"],
        "gradient": [f"data={job.data}"],
        "make_greens": ["make-greens"],
        "from_greens": [f"greens={job.data}"],
    }
    keys = [f"set={assignment}" for assignment in assignments(job)]
    call = "check" if job.call == "check" else "run"
    program = SEISSOLC.with_name("bench-job")
    return _run(program, call, job.config, f"output={results}", *options.get(job.call, ()), *keys)


def by_python(job: Job, results: Path) -> Finished:
    return _call(PythonCall(in_python.job_call, (job, results)))


INTERFACES: dict[str, Interface] = {"command": by_command, "C": by_library, "Python": by_python}


def perform(work: Work, results: Path, interface: Interface = by_command) -> Finished:
    """Replaces the folder `results`. Only a Job goes through the interface."""
    shutil.rmtree(results, ignore_errors=True)
    if isinstance(work, Job):
        if work.earlier is not None:
            shutil.copytree(work.earlier, results)
        return interface(work, results)
    results.mkdir()
    return _run(*work.words, folder=results) if isinstance(work, Command) else _call(work, results)
