"""The start of a process, through each interface."""

import sys

from measure.features.feature import Command, Feature, Job, Trial
from measure.programs import BENCH, SEISSOLC

TINY = BENCH.parent / "tests/library/tiny.yaml"


def once(name: str, trial: Trial) -> Feature:
    return Feature(name, 1, "process", lambda *_: trial, grows=False)


def python_start(code: str) -> Trial:
    return Trial(Command((sys.executable, "-c", code)))


FEATURES: list[Feature] = [
    once("--version", Trial(Command((SEISSOLC, "--version")))),
    once("A tiny run on a map", Trial(Job(TINY))),
    once("A tiny run with no map", Trial(Job(TINY, {"projection": None}))),
    once("Python, importing seissolc", python_start("import seissolc")),
    once("Python, importing ObsPy and xarray too", python_start("import seissolc, obspy, xarray")),
]
