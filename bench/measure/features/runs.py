"""Faults and other physics, many sources, catalogues and Green's functions.

All is at order 4 in single precision, in boxes without padding. A feature that adds to the stepping is compared with a
run of the same cells without it. There every cell has the highest order and starts at once, as on a fault.
"""

import json
import random
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from measure.features.feature import Feature, Job, Trial
from measure.features.interfaces import perform
from measure.programs import SEISSOLC, run

Config = Mapping[str, object]
Prepare = Callable[[Path, int], Trial]

CELL = 500  # The edge of a cube of six cells, in m.
ROCK = {"group": 1, "rho": 2700, "vp": 5800, "vs": 3300}
LOSSY_ROCK = {**ROCK, "qp": 160, "qs": 80}
WATER = {"group": 2, "rho": 1030, "vp": 1500, "vs": 0}
PULSE = {"gaussian": {"center": 0.4, "sigma": 0.1}}
WEAK_FORCE = {"force": [0, 0, 1], "time_function": PULSE}


def source_at(position: list[float], magnitude: float = 4) -> Config:
    return {"position": position, "strike": 70, "dip": 55, "rake": 40, "magnitude": magnitude, "time_function": PULSE}


def job_of(folder: Path, box: Config, keys: Config) -> Job:
    config = {
        "mesh": {"box": {"padding": False, "layers": [{"group": 1, "top": 0, "size": CELL}], **box}},
        "order": 4,
        "lowest_order": 4,
        "precision": "single",
        "time_stepping": {"late_starts": False},
        "materials": [ROCK],
        "output": {"maps": {"enabled": False}},
        **keys,
    }
    path = folder / "config.yaml"
    path.write_text(json.dumps(config))
    return Job(path)


def strip(length: int, depth: int = 3000) -> Config:
    """It is 2 km wide, and so many km long."""
    return {"x": [-500 * length, 500 * length], "y": [-1000, 1000], "bottom": -depth}


# The laws have the values of SCEC's benchmarks TPV5, TPV101 and TPV105.
WEAKENING = {"static": 0.677, "dynamic": 0.525, "distance": 0.4}
RATE_AND_STATE = {"a": 0.008, "b": 0.012, "f0": 0.6, "v0": 1e-6, "distance": 0.02, "initial_rate": 1e-12}
FAST = {**RATE_AND_STATE, "a": 0.01, "b": 0.014, "distance": 0.4, "weak": 0.2, "weak_rate": 0.1}
PORES = {
    "thermal_diffusivity": 1e-6,
    "hydraulic_diffusivity": 4e-4,
    "heat_capacity": 2.7e6,
    "pressure_per_kelvin": 1e5,
    "half_width": 0.02,
}
SLIP = {"strike": 1, "start": "hypot(x, z + 1500) / 2800", "rise_time": 0.5}
LAWS: Mapping[str, Config] = {
    "slip weakening": {"slip_weakening": WEAKENING},
    "regularized": {"regularized_slip_weakening": {**WEAKENING, "relaxation_length": 0.1, "reference_rate": 1}},
    "ageing law": {"ageing": RATE_AND_STATE},
    "slip law": {"slip_law": RATE_AND_STATE},
    "fast weakening": {"fast_weakening": FAST},
    "thermal pressurization": {"fast_weakening": {**FAST, "thermal_pressurization": PORES}},
    "Yoffe's pulse": {"imposed_slip": {**SLIP, "smoothing_time": 0.1}},
    "Gaussian pulse": {"imposed_slip": {**SLIP, "pulse": "gaussian"}},
}
LOAD = {
    "traction": {"normal": -120e6, "strike": 72e6},
    "nucleation": {"duration": 0.3, "strike": "25e6 * exp(-(x^2 + (z + 1500)^2) / 800^2)"},
}


def fault(law: Config) -> Prepare:
    """It is compared with the same mesh, locked. That has a fault's face for every 24 cells, and a usual one fewer."""

    def prepare(folder: Path, length: int) -> Trial:
        plane = {"center": [0, 0, -1500], "strike": 90, "dip": 90, "length": 1000 * length, "width": 3000, "size": CELL}
        faults = [{"facing": [0, 1, 0], **({} if "imposed_slip" in law else LOAD), **law}]
        keys = {"end_time": 0.6, "faults": faults, "sources": [{"position": [100, 600, -1400], **WEAK_FORCE}]}
        box = job_of(folder, {**strip(length), "fault": plane}, keys)
        run(SEISSOLC, "mesh", box.config, "-o", folder / "mesh.h5")
        slipping = box.changed({"mesh": {"file": folder / "mesh.h5"}})
        return Trial(slipping, slipping.changed({"boundaries": {"3": "locked"}, "faults": None}))

    return prepare


def in_rock(added: Config) -> Prepare:
    def prepare(folder: Path, length: int) -> Trial:
        plain = job_of(folder, strip(length), {"end_time": 1.5, "sources": [source_at([100, 200, -1400], 5)]})
        return Trial(plain.changed(added), plain)

    return prepare


PLASTIC = {
    "prestress": {"xx": "2e4 * z", "yy": "2e4 * z", "zz": "2e4 * z", "xy": "-5e3 * z"},
    "plasticity": {"cohesion": 1e6, "friction": 0.6},
}


def sea_surface(folder: Path, length: int) -> Trial:
    layers = [{"group": 2, "top": 0, "size": CELL}, {"group": 1, "top": -1000, "size": CELL}]
    keys = {"end_time": 1.5, "materials": [ROCK, WATER], "sources": [source_at([100, 200, -1900])]}
    free = job_of(folder, {**strip(length), "layers": layers}, keys)
    return Trial(free.changed({"boundaries": {"top": "sea_surface"}}), free)


BLOCK = {"x": [-4000, 4000], "y": [-4000, 4000], "bottom": -5000}  # It has 15,360 cells.


def among_sources(folder: Path, rock: Config, sources: list[Config]) -> Trial:
    one = job_of(folder, BLOCK, {"end_time": 1, "materials": [rock], "sources": [source_at([100, 200, -2400])]})
    many = folder / "many.yaml"
    many.write_text(json.dumps({**json.loads(one.config.read_text()), "sources": sources}))
    return Trial(Job(many), one)


def point_sources(folder: Path, count: int) -> Trial:
    draw = random.Random(1)
    places = ([draw.uniform(-3000, 3000), draw.uniform(-3000, 3000), draw.uniform(-4000, -1000)] for _ in range(count))
    return among_sources(folder, ROCK, [source_at(place) for place in places])


def finite_fault(rock: Config) -> Prepare:
    """A dipping fault of 6 by 3 km in an SRF file. Each subfault slips for 0.4 s."""

    def prepare(folder: Path, count: int) -> Trial:
        draw = random.Random(1)
        with (folder / "fault.srf").open("w") as file:
            file.write(f"1.0\nPOINTS {count}\n")
            for _ in range(count):
                along, down, slip = draw.uniform(-3000, 3000), draw.uniform(-1500, 1500), draw.uniform(20, 80)
                start = (along**2 + down**2) ** 0.5 / 6000
                rates = " ".join(f"{slip * min(n, 20 - n) / 2:.4g}" for n in range(21))
                file.write(f"{along} {-0.5 * down} {2.5 + 0.866e-3 * down} 90 60 {18e10 / count} {start} 0.02\n")
                file.write(f"80 {slip} 21 0 0 0 0\n{rates}\n")
        return among_sources(folder, rock, [{"file": "fault.srf", "coordinates": "metres"}])

    return prepare


def catalogue(folder: Path, events: int, stations: int = 2) -> Job:
    """A swarm in a box of 1,728 cells."""
    draw = random.Random(1)
    with (folder / "events.cmt").open("w") as file:
        for number in range(events):
            file.write(f" PDE 2024 3 1 {number // 3600} {number // 60 % 60} {number % 60} 0 0 1 3 3 MADE UP\n")
            file.write(f"event name: e{number}\ntime shift: {draw.uniform(0, 0.2)}\n")
            file.write(f"half duration: {draw.uniform(0.75, 0.8)}\ndepth: {draw.uniform(1.2, 2.2)}\n")
            file.write(f"latitude: {draw.uniform(46.495, 46.505)}\nlongitude: {draw.uniform(7.993, 8.007)}\n")
            file.writelines(f"M{name}: {draw.gauss(0, 1e21)}\n" for name in ("rr", "tt", "pp", "rt", "rp", "tp"))
    points = {f"S{n}": [1300 - 300 * n, -900 + 170 * n, 0] for n in range(stations)}
    keys = {
        "projection": {"origin": [8, 46.5]},
        "end_time": 1.5,
        "sources": [{"file": "events.cmt", "event": "each"}],
        "receivers": {"interval": 0.02, "points": points},
        "output": {"maps": {"enabled": False}, "seismograms": {"quantities": ["velocity"]}},
    }
    return job_of(folder, {"x": [-2000, 2000], "y": [-1500, 1500], "bottom": -3000}, keys)


def direct_runs(folder: Path, events: int) -> Trial:
    return Trial(replace(catalogue(folder, events), call="run_each"))


def greens_at_events(folder: Path, events: int) -> Trial:
    """The three runs of one station."""
    return Trial(replace(catalogue(folder, events, stations=1), call="make_greens"))


def with_grid(job: Job, places: int) -> Job:
    grid = {"x": [-700, 700], "y": [-700, 700], "z": [-2400, -1000], "spacing": 1400 / (places ** (1 / 3) - 1.01)}
    return job.changed({"greens": {"grid": grid}})


def greens_on_grid(folder: Path, places: int) -> Trial:
    """What the grid adds to the runs for one event."""
    one = replace(catalogue(folder, 1, stations=1), call="make_greens")
    return Trial(with_grid(one, places), one)


def by_reciprocity(places: int | None) -> Prepare:
    """Between the nodes of a grid of so many places, or else at the events' own."""

    def prepare(folder: Path, events: int) -> Trial:
        job = catalogue(folder, events, stations=1)
        perform(replace(job if places is None else with_grid(job, places), call="make_greens"), folder / "greens")
        return Trial(replace(job, call="from_greens", data=folder / "greens"))

    return prepare


FEATURES = [
    *(Feature(f"Fault, {name}", 3, "km", fault(law), adds_to_stepping=True) for name, law in LAWS.items()),
    Feature("Plasticity", 4, "km", in_rock(PLASTIC), adds_to_stepping=True),
    Feature("Attenuation", 4, "km", in_rock({"materials": [LOSSY_ROCK]}), adds_to_stepping=True),
    Feature("Sea surface", 4, "km", sea_surface, adds_to_stepping=True),
    Feature("Point sources", 30, "sources", point_sources, adds_to_stepping=True),
    Feature("Finite fault", 150, "subfaults", finite_fault(ROCK), adds_to_stepping=True),
    Feature("Finite fault with Q", 150, "subfaults", finite_fault(LOSSY_ROCK), adds_to_stepping=True),
    Feature("Finely sampled fault", 5000, "subfaults", finite_fault(ROCK), adds_to_stepping=True),
    Feature("Catalogue, run directly", 1, "events", direct_runs, adds_to_stepping=True),
    Feature("Green's functions at events", 30, "events", greens_at_events, adds_to_stepping=True),
    Feature("Green's functions on a grid", 250, "places", greens_on_grid, adds_to_stepping=True),
    Feature("Seismograms by reciprocity", 30, "events", by_reciprocity(None)),
    Feature("Seismograms from a grid", 30, "events", by_reciprocity(250)),
]
