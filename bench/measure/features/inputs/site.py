"""The place of all the inputs, and a run there in which next to nothing happens."""

import json
import math
import random
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from measure.features.feature import Job, Trial

LONGITUDE, LATITUDE = 13.4, 42.4
HALF_WIDTH, DEPTH = 20e3, 20e3
BEYOND = 1.1 * HALF_WIDTH  # Grids reach so far.

ROCK = {"rho": 2700, "vp": 6000, "vs": 3400}
SOURCE = {
    "position": [300, 700, -9000],
    "moment_tensor": {"xy": 1e15},
    "time_function": {"gaussian": {"center": 60, "sigma": 10}},
}

QUIET_RUN = {
    "projection": {"origin": [LONGITUDE, LATITUDE]},
    "mesh": {
        "box": {
            "x": [-HALF_WIDTH, HALF_WIDTH],
            "y": [-HALF_WIDTH, HALF_WIDTH],
            "bottom": -DEPTH,
            "padding": False,
            "layers": [{"group": 1, "top": 0, "size": DEPTH / 2}],
        }
    },
    "order": 2,
    "end_time": 1e-3,
    "time_stepping": {"rate": 1},
    "materials": [{"group": 1, **ROCK}],
    "sources": [SOURCE],
}


def quiet_job(folder: Path) -> Job:
    config = folder / "quiet.yaml"
    config.write_text(json.dumps(QUIET_RUN))
    return Job(config)


def trial(folder: Path, keys: Mapping[str, object], both: Mapping[str, object] | None = None) -> Trial:
    """What the keys add to the quiet run."""
    without = quiet_job(folder).changed(both or {})
    return Trial(without.changed(keys), without)


def degrees(x: float, y: float) -> tuple[float, float]:
    """About the longitude and the latitude of a place."""
    return LONGITUDE + x / (111.3e3 * math.cos(math.radians(LATITUDE))), LATITUDE + y / 111.1e3


def evenly(first: float, last: float, count: int) -> list[float]:
    return [first + (last - first) * i / (count - 1) for i in range(count)]


def angles(count: int) -> tuple[list[float], list[float]]:
    """The longitudes and the latitudes of a grid's nodes."""
    (west, south), (east, north) = degrees(-BEYOND, -BEYOND), degrees(BEYOND, BEYOND)
    return evenly(west, east, count), evenly(south, north, count)


def scattered(count: int, half_width: float) -> Iterator[tuple[float, float]]:
    """The first is near the middle."""
    chance = random.Random(count)
    yield 900, -400
    for _ in range(count - 1):
        yield chance.uniform(-half_width, half_width), chance.uniform(-half_width, half_width)


def write_lines(path: Path, *parts: Iterable[str]) -> Path:
    with path.open("w") as file:
        for part in parts:
            file.writelines(f"{line}\n" for line in part)
    return path
