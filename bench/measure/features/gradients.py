"""Adjoint runs: what a gradient costs in forward runs, and its data, misfits and smoothing."""

import json
import math
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from measure.features import usual
from measure.features.feature import Feature, Job, Trial
from measure.features.interfaces import perform
from measure.programs import BENCH

LAYERED = Job(BENCH / "adjoint.yaml", {"order": 4})
SLOWER = {"materials.0.vs": 3300}  # The model that makes the data.
GRADED = {
    "mesh.box.layers": [{"group": 2, "top": 0, "size": 1000}, {"group": 1, "top": -1000, "size": 1500}],
    "mesh.box.refine": [{"center": [110, 130, -2450], "radius": 2.5 * size, "size": size} for size in (700, 300, 100)],
    "end_time": 1.5,
}

COSTS = "A gradient in forward runs"
CASES = {
    "layered, order 4": LAYERED,
    "layered, order 6, short": LAYERED.changed({"order": 6, "end_time": 0.3}),
    "graded, order 4": LAYERED.changed(GRADED),
}
HEADS = ["Case", "Cells", "Clusters", "Budget", "Forward s", "GB", "Runs forwards", "Cost", "User", "Stepping"]


def gradient_of(job: Job, data: Path, keys: Mapping[str, object] | None = None) -> Job:
    return replace(job.changed(keys or {}), call="gradient", data=data)


def cpu_seconds(job: Job, results: Path) -> tuple[float, float, float]:
    """Of the whole process, of its user time, and of the stepping alone."""
    timed = usual.split(perform(job, results), results)
    return timed.finished.cpu_seconds, timed.finished.cpu_seconds - timed.finished.system_seconds, timed.stepping


def cost_rows(name: str, repeats: int) -> Iterator[list[object]]:
    """With the memory for one recomputation, and with a tenth of what that plan takes.

    A cost is the gradient's CPU time over that of the same config's forward run, each the least of the repeats. The
    system's time is mostly that of fresh memory, which is far slower on some virtual machines than on others.
    """
    with tempfile.TemporaryDirectory() as scratch:
        data, results = Path(scratch, "data"), Path(scratch, "results")
        perform(CASES[name].changed(SLOWER), data)
        memory: object = "auto"
        for budget in ("one recomputation", "a tenth of that"):
            jobs = CASES[name], gradient_of(CASES[name], data, {"adjoint.memory_gb": memory})
            turns = [[cpu_seconds(job, results) for job in jobs] for _ in range(repeats)]
            forward, gradient = ([min(kind) for kind in zip(*runs, strict=True)] for runs in zip(*turns, strict=True))
            summary = json.loads((results / "summary.json").read_text())
            plan = summary["adjoint"]
            costs = [seconds / unit for seconds, unit in zip(gradient, forward, strict=True)]
            figures = [forward[0], plan["planned_bytes"] / 1e9, plan["forward_runs"], *costs]
            yield [name, f"{summary['cells']:,}", len(summary["clusters"]), budget, *(f"{x:.2f}" for x in figures)]
            memory = plan["planned_bytes"] / 1e10


def small_run(stations: int = 4, samples: int = 1000, cells: int = 0) -> Job:
    """A run in which little happens but for its stations, or else for its cells."""
    side = 10000
    size = side / (cells / 6) ** (1 / 3) if cells else side
    end_time = 0.001 if cells else 4
    turns = [2.4 * n for n in range(stations)]  # A sunflower's pattern.
    radii = [4500 * math.sqrt((n + 0.5) / stations) for n in range(stations)]
    places = [[r * math.cos(turn), r * math.sin(turn), 0] for r, turn in zip(radii, turns, strict=True)]
    return LAYERED.changed(
        {
            "mesh.box.bottom": -side,
            "mesh.box.layers": [{"group": 1, "top": 0, "size": size}],
            "mesh.box.refine": None,
            "materials": [{"group": 1, "rho": 2700, "vp": 6000, "vs": 3464}],
            "end_time": end_time,
            "sources.0.time_function.gaussian": {"center": end_time / 3, "sigma": end_time / 15},
            "receivers": {"interval": end_time / samples, "points": {f"S{n}": p for n, p in enumerate(places)}},
        }
    )


def stored(job: Job, folder: Path) -> Job:
    """With the stations in the config, since a command line cannot hold thousands."""
    config = folder / "config.yaml"
    config.write_text(job.config.read_text().split("\nreceivers:")[0] + "\noutput: {maps: {enabled: false}}\n")
    with config.open("a") as file:
        for key in ("receivers", "adjoint"):
            if key in job.keys:
                file.write(f"{key}: {json.dumps(job.keys[key])}\n")
    return Job(config, {key: value for key, value in job.keys.items() if key not in ("receivers", "adjoint")})


def data_for(job: Job, folder: Path, keys: Mapping[str, object] | None = None) -> Path:
    perform(job.changed({**SLOWER, **(keys or {})}), folder / "data")
    return folder / "data"


def reading(name: str, keys: Mapping[str, object]) -> Feature:
    """Beside a run that leaves all stations but one out."""

    def prepare(folder: Path, stations: int) -> Trial:
        job = stored(small_run(stations), folder)
        data = data_for(job, folder, keys)
        one = folder / "one"
        one.mkdir()
        for path in (data / "receivers").glob("S0.*"):
            (one / path.name).write_bytes(path.read_bytes())
        reader = {"adjoint.missing": "skip", "adjoint.data_scale": 1}
        return Trial(gradient_of(job, data, reader), gradient_of(job, one, reader))

    return Feature(name, 50, "stations", prepare)


def option(name: str, size: int, unit: str, keys: Callable[[int], Mapping[str, object]]) -> Feature:
    """Keys of `adjoint`, beside a run without them."""

    def prepare(folder: Path, count: int) -> Trial:
        samples = {"stations": 100, "cells": 2}.get(unit, count)
        job = small_run(count if unit == "stations" else 4, samples, count if unit == "cells" else 0)
        (folder / "without").mkdir()
        without = stored(job, folder / "without")
        data = data_for(without, folder)
        return Trial(
            gradient_of(stored(job.changed({"adjoint": keys(count)}), folder), data), gradient_of(without, data)
        )

    return Feature(name, size, unit, prepare)


FEATURES: list[Feature] = [
    reading("Data in CSV files", {}),
    reading("Data in SAC files", {"output.seismograms.formats": ["sac"]}),
    reading("Data at other times", {"receivers.interval": 0.0025}),
    reading("Data of acceleration", {"output.seismograms.quantities": ["acceleration"]}),
    option("A band and windows", 10000, "samples", lambda _: {"band": [0.2, 2], "windows": [[1, 3]], "taper": 0.2}),
    option("The misfit of displacement", 10000, "samples", lambda _: {"motion": "displacement"}),
    option("The misfit of travel times", 10000, "samples", lambda _: {"misfit": "travel_time"}),
    option("Weights by station", 300, "stations", lambda n: {"stations": {f"S{i}": {"weight": 2} for i in range(n)}}),
    option("Smoothing over several cells", 4000, "cells", lambda _: {"smoothing": 2500}),
    option("Smoothing far below a cell", 4000, "cells", lambda _: {"smoothing": 10}),
]
