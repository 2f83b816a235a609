"""What only the Python package does. Each function that ends in _call runs in a process of its own."""

import importlib
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from measure.features.feature import Feature, PythonCall, Trial
from measure.features.start import TINY

Call = Callable[[], object]
Keys = dict[str, Any]


def simulation(keys: Keys, *imports: str) -> Any:
    """Imports have rows of their own, so those that the timed call would make are made here."""
    for name in imports:
        importlib.import_module(name)
    return importlib.import_module("seissolc").Simulation(TINY).set(keys)


def with_cells(count: int) -> Keys:
    """The tiny box with about so many cells, and a few steps."""
    return {"mesh.box.layers.0.size": 4760 / count ** (1 / 3), "end_time": 0.01}


def stream_call(form: str, stations: int) -> Call:
    grid = {"from": [-1400, -1400], "to": [1400, 1400], "count": [10, math.ceil(stations / 10)], "depth": 0}
    keys = {"receivers": {"interval": 0.01, "grids": {"g": grid}}, "output.seismograms.formats": [form]}
    return partial(simulation(keys, "obspy").run(output="out").stream)


def maps_call(triangles: int) -> Call:
    side = 1000 * math.sqrt(triangles / 2)
    box = {"mesh.box.x": [-side / 2, side / 2], "mesh.box.y": [-side / 2, side / 2], "receivers": None}
    return partial(simulation(box | {"end_time": 0.01}, "xarray", "h5py").run(output="out").maps)


def model_call(cells: int) -> Call:
    return partial(simulation(with_cells(cells) | {"output.model": True}, "xarray", "h5py").run(output="out").model)


def rock(x: Any, y: Any, z: Any) -> Keys:
    return {"rho": 2500, "vp": 3500 - 0.1 * z + 0.01 * x, "vs": 2000 - 0.05 * z + 0.01 * y}


def material_call(cells: int, is_function: bool) -> Call:
    keys = with_cells(cells) | ({"materials": rock} if is_function else {})
    return partial(simulation(keys, "xarray", "netCDF4").start, output="out")


def inventory_call(stations: int, is_object: bool) -> Call:
    from obspy.core.inventory import Inventory, Network, Station

    places = [(60.19 + 0.02 * n / stations, 24.82 + 0.04 * (0.618 * n % 1)) for n in range(stations)]
    inventory = Inventory([Network("XX", [Station(f"S{n}", *place, 0) for n, place in enumerate(places)])])
    inventory.write("stations.xml", format="STATIONXML")
    receivers = {"file": inventory if is_object else Path("stations.xml"), "interval": 0.05}
    return partial(simulation({"receivers": receivers}).start, output="out")


def cells_call(cells: int) -> Call:
    live = simulation(with_cells(cells)).start(output="out")
    return lambda: live["velocity"][:]


def points_call(points: int) -> Call:
    import numpy as np

    places = np.random.default_rng(1).uniform([-1500, -1500, -2000], [1500, 1500, 0], (points, 3))
    return partial(simulation(with_cells(10_000)).start(output="out").at, places)


def alone(call: Callable[..., Call], *first: object) -> Callable[[Path, int], Trial]:
    return lambda _, size: Trial(PythonCall(call, (*first, size)))


def against_plain(call: Callable[[int, bool], Call]) -> Callable[[Path, int], Trial]:
    return lambda _, size: Trial(PythonCall(call, (size, True)), PythonCall(call, (size, False)))


FEATURES = [
    *(Feature(f"stream, from {form}", 300, "stations", alone(stream_call, form)) for form in ("csv", "sac", "hdf5")),
    Feature("maps", 1000, "triangles", alone(maps_call)),
    Feature("model", 5000, "cells", alone(model_call)),
    Feature("A function as the material", 5000, "cells", against_plain(material_call)),
    Feature("An Inventory as the receivers", 100, "stations", against_plain(inventory_call)),
    Feature("Velocity in all cells, between steps", 5000, "cells", alone(cells_call)),
    Feature("Velocity at points, between steps", 10_000, "points", alone(points_call)),
]
