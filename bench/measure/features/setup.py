"""The mesher, the check, and the rest of what precedes the first step.

The size of a model is the area of its map, at a fixed frequency. A stage costs what a check takes more than one with
that stage turned off.
"""

import json
import math
import random
from collections.abc import Callable, Mapping
from pathlib import Path

from measure.features.feature import Command, Feature, Job, Trial
from measure.programs import SEISSOLC

Config = dict[str, object]
Model = Callable[[Path, int], Config]

AREA = 60  # In km^2. It gives each model some tens of thousands of cells.
DEPTH = 6000
ROCK = {"group": 1, "rho": 2700, "vp": 5800, "vs": 3300}
SEDIMENT = {"group": 2, "rho": 2100, "vp": 2900, "vs": 1500}
AIR = {"group": 2, "rho": 1.2, "vp": 340, "vs": 0}


def half_width(area: int) -> int:
    return round(500 * math.sqrt(area))


def write_hills(folder: Path, area: int) -> str:
    """An ESRI grid of hills that are 1.5 to 9 km wide."""
    lots, spacing = random.Random(1), 200
    waves = [(lots.uniform(1500, 9000), lots.uniform(0, math.tau), lots.uniform(0, math.tau)) for _ in range(8)]
    reach = half_width(area) // spacing + 2
    nodes = [spacing * i for i in range(-reach, reach + 1)]

    def height(x: float, y: float) -> float:
        return sum(
            0.008 * length * math.sin(math.tau * (x * math.cos(turn) + y * math.sin(turn)) / length + phase)
            for length, turn, phase in waves
        )

    head = f"ncols {len(nodes)}\nnrows {len(nodes)}\nxllcenter {nodes[0]}\nyllcenter {nodes[0]}\ncellsize {spacing}\n"
    rows = (" ".join(f"{height(x, y):.1f}" for x in nodes) + "\n" for y in reversed(nodes))
    (folder / "hills.asc").write_text(head + "".join(rows))
    return "hills.asc"


def source_at(position: list[float]) -> Config:
    pulse = {"gaussian": {"center": 1.5, "sigma": 0.3}}
    return {"position": position, "strike": 20, "dip": 50, "rake": 70, "magnitude": 4, "time_function": pulse}


def study(area: int, materials: list[Mapping[str, object]], **box: object) -> Config:
    span = [-half_width(area), half_width(area)]
    return {
        "mesh": {"box": {"x": span, "y": span, "bottom": -DEPTH, **box}},
        "order": 4,
        "end_time": 10,
        "materials": materials,
        "sources": [source_at([130, -270, -3100])],
        "receivers": {"points": {"station": {"x": 2900, "y": 1700, "depth": 0}}},
    }


def flat(_: Path, area: int) -> Config:
    return study(area, [ROCK, SEDIMENT], frequency=1, layers=[{"group": 2, "top": 0}, {"group": 1, "top": -700}])


def terrain(folder: Path, area: int) -> Config:
    """Its speeds rise with depth, so that no two cells near the ground have the same stable step."""
    (folder / "crust.csv").write_text("depth,vp,vs,rho\n0,4200,2300,2400\n2500,5600,3200,2650\n9000,6200,3550,2800\n")
    crust = {"group": 1, "file": "crust.csv", "interpolation": "linear"}
    return study(area, [crust], frequency=1.3, top=write_hills(folder, area))


def air(folder: Path, area: int) -> Config:
    layers = [{"group": 2, "top": 2000, "size": 1000}, {"group": 1, "top": write_hills(folder, area), "frequency": 1}]
    near_ground = {"z": [0, 300], "relative_to": 1, "group": 2, "frequency": 0.4}
    return study(area, [ROCK, AIR], layers=layers, refine=[near_ground])


def fault(_: Path, area: int) -> Config:
    """The fault grows with the map: it is as long as a diagonal would allow, and its cells shrink."""
    length = 1.6 * half_width(area)
    plane = {"center": [0, 0, -3000], "strike": 35, "dip": 70, "length": length, "width": 5000}
    size = 250 * (AREA / area) ** 0.25
    config = study(area, [ROCK], layers=[{"group": 1, "top": 0, "size": 1500}], fault={**plane, "size": size})
    friction = {"static": 0.6, "dynamic": 0.5, "distance": 0.4}
    return {**config, "faults": [{"traction": {"normal": -100e6, "strike": 55e6}, "slip_weakening": friction}]}


def written(folder: Path, config: Config) -> Path:
    path = folder / "config.yaml"
    path.write_text(json.dumps(config))
    return path


def mesher(model: Model) -> Callable[[Path, int], Trial]:
    return lambda folder, area: Trial(Command((SEISSOLC, "mesh", written(folder, model(folder, area)), "-o", "m.h5")))


def check(folder: Path, area: int, model: Model = terrain) -> Job:
    return Job(written(folder, model(folder, area)), call="check")


def stage(turned_off: Mapping[str, object], model: Model = terrain) -> Callable[[Path, int], Trial]:
    def prepare(folder: Path, area: int) -> Trial:
        job = check(folder, area, model)
        return Trial(job, job.changed(turned_off))

    return prepare


def planned(config: Path, ranks: int) -> Command:
    return Command((SEISSOLC, config, "--check", "--ranks", ranks))


def partition(folder: Path, area: int) -> Trial:
    config = written(folder, flat(folder, area))
    return Trial(planned(config, 32), planned(config, 1))


def estimate(folder: Path, area: int) -> Trial:
    """The box must have over 5 million cells, or else the check meshes it."""
    return Trial(planned(written(folder, flat(folder, area)), 1024))


def start(folder: Path, area: int) -> Trial:
    """Without padding the mesh does not depend on the end time, and the run takes one step."""
    one_step = {"end_time": 1e-4, "mesh.box.padding": False, "sources.0.time_function.gaussian.center": 2.5}
    return Trial(Job(written(folder, terrain(folder, area)), one_step))


def scattered(count: int, highest: float, lowest: float) -> list[list[float]]:
    lots, reach = random.Random(2), 0.9 * half_width(AREA)
    return [
        [lots.uniform(-reach, reach), lots.uniform(-reach, reach), lots.uniform(lowest, highest)] for _ in range(count)
    ]


def among_points(folder: Path, many: Config) -> Trial:
    """On a mesh of bricks, which the points do not change."""
    config = study(AREA, [ROCK], padding=False, layers=[{"group": 1, "top": 0, "size": 600}])
    few = folder / "few"
    few.mkdir()
    return Trial(Job(written(folder, {**config, **many}), call="check"), Job(written(few, config), call="check"))


def sources(folder: Path, count: int) -> Trial:
    return among_points(folder, {"sources": [source_at(place) for place in scattered(count, -1000, -5000)]})


def receivers(folder: Path, count: int) -> Trial:
    rows = (f"r{i},{x},{y},{z}\n" for i, (x, y, z) in enumerate(scattered(count, 0, -500)))
    (folder / "stations.csv").write_text("name,x,y,z\n" + "".join(rows))
    return among_points(folder, {"receivers": {"file": "stations.csv"}})


FEATURES = [
    Feature("mesh: flat layers", AREA, "km^2", mesher(flat)),
    Feature("mesh: terrain and a gradient", AREA, "km^2", mesher(terrain)),
    Feature("mesh: air over terrain", AREA, "km^2", mesher(air)),
    Feature("mesh: a dipping fault", AREA, "km^2", mesher(fault)),
    Feature("--check", AREA, "km^2", lambda folder, area: Trial(check(folder, area))),
    Feature("--check, from a sample", 300_000, "km^2", estimate),
    Feature("a run of one step", AREA, "km^2", start),
    Feature("orders", AREA, "km^2", stage({"lowest_order": 4}, air)),
    Feature("late starts", AREA, "km^2", stage({"time_stepping.late_starts": False})),
    Feature("stable steps", AREA, "km^2", stage({"time_stepping.cfl": 0.4, "time_stepping.late_starts": True})),
    Feature("clusters", AREA, "km^2", stage({"time_stepping.rate": 1}, flat)),
    Feature("partition into 32", AREA, "km^2", partition),
    Feature("placing and spreading sources", 150, "sources", sources),
    Feature("placing receivers", 3000, "receivers", receivers),
]
