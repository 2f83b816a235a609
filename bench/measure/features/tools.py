"""The start of a process, tensorgen, and what only Python does."""

import sys

from measure.features.feature import Command, Feature, Job, Trial
from measure.programs import BENCH, SEISSOLC

TINY = BENCH.parent / "tests/library/tiny.yaml"


def once(name: str, trial: Trial) -> Feature:
    return Feature(name, 1, "process", lambda *_: trial, grows=False)


def python_start(code: str) -> Trial:
    return Trial(Command((sys.executable, "-c", code)))


FEATURES: list[Feature] = [
    once("Start: --version", Trial(Command((SEISSOLC, "--version")))),
    once("Start: a tiny run on a map", Trial(Job(TINY))),
    once("Start: a tiny run with no map", Trial(Job(TINY, {"projection": None}))),
    once("Start: Python, importing seissolc", python_start("import seissolc")),
    once("Start: Python, importing ObsPy and xarray too", python_start("import seissolc, obspy, xarray")),
]
