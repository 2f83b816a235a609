"""Each output, the report and checkpoints. An output's cost includes its part of the report."""

import json
import math
import random
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from measure.features.feature import Command, Feature, Job, Trial
from measure.features.interfaces import assignments, perform
from measure.programs import SEISSOLC, built

Keys = Mapping[str, object]
Prepare = Callable[[Path, int], Trial]

ROCK = {"group": 1, "rho": 2700, "vp": 6000, "vs": 3464}
AIR = {"group": 1, "rho": 1.2, "vp": 340, "vs": 0}
WATER = {"group": 1, "rho": 1000, "vp": 1500, "vs": 0}
EDGE = 400  # Of a cube of cells, in m.
CELLS_IN_CUBE = 6
MOTION = ("velocity", "displacement")
MAPS = {"output.maps.enabled": True}
SIX_PERIODS = {"output.intensities": {"periods": [0.3, 0.5, 1, 2, 3, 5]}}


def width_of(columns: float) -> int:
    return EDGE * max(2, round(math.sqrt(columns)))


def block(folder: Path, columns: float = 25, layers: int = 3, **keys: object) -> Job:
    """Equal cells under about so many squares of ground, with a source, and no output that can be switched off."""
    width = width_of(columns)
    box = {"x": [0, width], "y": [0, width], "bottom": -EDGE * layers, "padding": False}
    source = {
        "position": [0.47 * width, 0.52 * width, -0.6 * EDGE * layers],
        "moment_tensor": {"xx": 1e14, "zz": 3e14, "xy": 1e15, "xz": -4e14},
        "time_function": {"gaussian": {"center": 0.4, "sigma": 0.1}},
    }
    config = {
        "mesh": {"box": box | {"layers": [{"group": 1, "top": 0, "size": EDGE}]}},
        "order": 2,
        "lowest_order": 7,
        "time_stepping": {"late_starts": False},
        "end_time": 1,
        "materials": [ROCK],
        "sources": [source],
        "output": {"maps": {"enabled": False}},
    }
    path = folder / "config.yaml"
    path.write_text(json.dumps(config | keys))
    return Job(path)


def of_cells(folder: Path, cells: int, **keys: object) -> Job:
    return block(folder, cells / CELLS_IN_CUBE / 10, 10, **keys)


def adding(job: Job, keys: Keys) -> Trial:
    return Trial(job.changed(keys), job)


def results_of(job: Job) -> Path:
    results = job.config.with_name("earlier")
    perform(job, results)
    return results


def stations(folder: Path, count: int, samples: int, seconds: float = 1) -> Keys:
    """Scattered in the default block."""
    draw = random.Random(count).uniform
    width = width_of(25)
    path = folder / "stations.csv"
    rows = (f"s{n},{draw(1, width - 1):.1f},{draw(1, width - 1):.1f},{draw(-300, -1):.1f}\n" for n in range(count))
    path.write_text("name,x,y,z\n" + "".join(rows))
    return {"receivers": {"file": path, "interval": seconds / samples}}


def recorded(formats: str, *quantities: str) -> Keys:
    return {"output.seismograms": {"formats": [formats], "quantities": quantities or ("stress", "velocity")}}


def seismograms(kind: str) -> Prepare:
    return lambda folder, count: adding(block(folder), {**stations(folder, count, 1000), **recorded(kind)})


def long_records(folder: Path, samples: int) -> Trial:
    return adding(block(folder), stations(folder, 5, samples))


def dense_array(folder: Path, count: int) -> Trial:
    return adding(block(folder), {**stations(folder, count, 100), **recorded("hdf5", "velocity")})


def library_decimals(folder: Path, count: int) -> Trial:
    """What printf and strtod would add, in the place of text/decimal.c."""
    job = block(folder).changed(stations(folder, count, 1000))
    words = (job.config, "--output", "results", *(f"--set={assignment}" for assignment in assignments(job)))
    return Trial(Command((built("bench-printf"), *words)), Command((SEISSOLC, *words)))


def at_stations(keys: Keys) -> Prepare:
    def prepare(folder: Path, count: int) -> Trial:
        base = {**stations(folder, count, 500), **recorded("hdf5", *MOTION)}
        return adding(block(folder).changed(base), keys)

    return prepare


def fibre(folder: Path, count: int) -> Trial:
    line = {"from": [100, 100], "to": [1900, 1800], "count": count, "depth": 0}
    base = {"receivers": {"lines": {"cable": line}, "interval": 0.004}, **recorded("hdf5", "strain")}
    return adding(block(folder).changed(base), {"output.fibres": {"cable": {"gauge_length": 25000 / count}}})


def audio(folder: Path, count: int) -> Trial:
    explosion = {
        "position": [930, 1040, -700],
        "moment_tensor": {"xx": 1e9, "yy": 1e9, "zz": 1e9},
        "time_function": {"gaussian": {"center": 8, "sigma": 2}},
    }
    job = block(folder, materials=[AIR], sources=[explosion], end_time=30)
    base = {**stations(folder, count, 600, 30), **recorded("hdf5", "pressure")}
    return adding(job.changed(base), {"output.audio": {}})


def energy(folder: Path, rows: int) -> Trial:
    job = of_cells(folder, 6000, end_time=4)
    return adding(job, {"output.energy.interval": 4 / rows})


def on_maps(base: Keys, keys: Keys) -> Prepare:
    """In rock that is ten cubes deep, at order 4."""
    return lambda folder, faces: adding(
        block(folder, faces / 2, 10, order=4, precision="single", end_time=0.5).changed(base), keys
    )


def periods_at_order_6(folder: Path, cells: int) -> Trial:
    job = block(folder, cells / CELLS_IN_CUBE / 6, 6, order=6, precision="single", end_time=3)
    return adding(job.changed(MAPS), SIX_PERIODS)


def periods(folder: Path, count: int) -> Trial:
    asked = {"periods": [0.1 * (n + 1) for n in range(count)]}
    return adding(block(folder, 400, 1).changed(MAPS), {"output.intensities": asked})


def gridded_maps(folder: Path, pixels: int) -> Trial:
    return adding(block(folder).changed(MAPS), {"output.maps.netcdf": {"spacing": width_of(25) / math.sqrt(pixels)}})


def volume(*variables: str) -> Prepare:
    keys = {"output.volume": {"interval": 0.01, "variables": variables}}
    return lambda folder, cells: adding(of_cells(folder, cells, end_time=0.1), keys)


def surface(folder: Path, faces: int) -> Trial:
    return adding(block(folder, faces / 2, 1, end_time=0.5), {"output.surface": {"interval": 0.01}})


def sea_surface(folder: Path, faces: int) -> Trial:
    job = block(folder, faces / 2, 1, order=4, materials=[WATER], boundaries={"top": "sea_surface"}, end_time=0.2)
    explosion = {"sources.0.moment_tensor": {"xx": 1e12, "yy": 1e12, "zz": 1e12}, "output.sea_surface.enabled": False}
    return adding(job.changed(explosion), {"output.sea_surface": {"interval": 0.02}})


def on_fault(keys: Keys) -> Prepare:
    """An upright fault, all of which starts to slip at once."""

    def prepare(folder: Path, faces: int) -> Trial:
        side = width_of(faces / 2)
        plane = {"center": [0, 0, -side / 2], "strike": 90, "dip": 90, "length": side, "width": side, "size": EDGE}
        box = {"x": [-side, side], "y": [-2 * EDGE, 2 * EDGE], "bottom": -side - 2 * EDGE, "padding": False}
        fault = {
            "traction": {"normal": -120e6, "strike": 82e6},
            "slip_weakening": {"static": 0.677, "dynamic": 0.525, "distance": 0.4},
        }
        mesh = {"box": box | {"layers": [{"group": 1, "top": 0, "size": 2 * EDGE}], "fault": plane}}
        job = block(folder, mesh=mesh, faults=[fault], order=4, precision="single", end_time=0.2)
        return adding(job.changed({"sources": None, "output.faults.enabled": False}), keys)

    return prepare


def at_one_step(keys: Keys) -> Prepare:
    return lambda folder, cells: adding(of_cells(folder, cells, end_time=0.01), keys)


def ending(folder: Path, cells: int) -> Trial:
    automatic = of_cells(folder, cells, end_time="auto").changed(MAPS)
    found = json.loads((results_of(automatic) / "summary.json").read_text())["end_time"]
    return Trial(automatic, automatic.changed({"end_time": found}))


def stopped(folder: Path, cells: int) -> Job:
    return of_cells(folder, cells, order=4, end_time=0.01).changed(MAPS)


def checkpoint(folder: Path, cells: int) -> Trial:
    return adding(stopped(folder, cells), {"checkpoint.at_end": True})


def restart(folder: Path, cells: int) -> Trial:
    """All of a run that loads a checkpoint and takes a step or two."""
    job = stopped(folder, cells)
    earlier = results_of(job.changed({"checkpoint.at_end": True}))
    later = job.changed({"end_time": 0.011, "checkpoint.at_end": False})
    return Trial(replace(later, call="restart", earlier=earlier))


def report(job: Job) -> Trial:
    return Trial(Command((SEISSOLC, "report", results_of(job))), Command((SEISSOLC, "--version")))


def report_of_stations(folder: Path, count: int) -> Trial:
    return report(block(folder).changed(stations(folder, count, 1000)))


def report_of_maps(folder: Path, faces: int) -> Trial:
    return report(block(folder, faces / 2, 1, end_time=0.1).changed({**MAPS, **SIX_PERIODS}))


FEATURES = [
    Feature("Seismograms in CSV, 1,000 samples", 30, "receivers", seismograms("csv")),
    Feature("What printf and strtod would add to those", 30, "receivers", library_decimals),
    Feature("Seismograms in SAC, 1,000 samples", 30, "receivers", seismograms("sac")),
    Feature("Seismograms in HDF5, 1,000 samples", 30, "receivers", seismograms("hdf5")),
    Feature("Long seismograms in CSV, 5 receivers", 5000, "samples", long_records),
    Feature("A dense array in HDF5, 100 velocities", 2000, "receivers", dense_array),
    Feature("Strain, 500 samples", 100, "receivers", at_stations(recorded("hdf5", *MOTION, "strain"))),
    Feature("A fibre, 250 samples", 300, "channels", fibre),
    Feature("Audio of 30 s", 30, "microphones", audio),
    Feature("Six periods at stations", 100, "receivers", at_stations(SIX_PERIODS)),
    Feature("Energy of 6,000 cells", 30, "rows", energy),
    Feature("Maps", 200, "faces", on_maps({}, MAPS), adds_to_stepping=True),
    Feature("Six periods on maps", 200, "faces", on_maps(MAPS, SIX_PERIODS), adds_to_stepping=True),
    Feature("Six periods at order 6", 3600, "cells", periods_at_order_6, adds_to_stepping=True, grows=False),
    Feature("Periods on 800 faces", 6, "periods", periods),
    Feature("Maps in netCDF", 250_000, "pixels", gridded_maps),
    Feature("11 snapshots of velocity and stress", 5000, "cells", volume("velocity", "stress")),
    Feature("11 snapshots of displacement", 5000, "cells", volume("displacement")),
    Feature("51 snapshots of the surface", 1000, "faces", surface),
    Feature("11 snapshots of the sea", 500, "faces", sea_surface),
    Feature("11 snapshots of a fault", 200, "faces", on_fault({"output.faults": {"interval": 0.02}})),
    Feature("SRF", 200, "faces", on_fault({"output.srf": {}})),
    Feature("as_run/model.h5", 20_000, "cells", at_one_step({"output.model": True})),
    Feature("Judging the end", 1500, "cells", ending, adds_to_stepping=True),
    Feature("A checkpoint at order 4", 10_000, "cells", checkpoint),
    Feature("A restart at order 4, with its set-up", 10_000, "cells", restart),
    Feature("The report of CSV seismograms", 30, "receivers", report_of_stations),
    Feature("The report of maps with six periods", 2000, "faces", report_of_maps),
]
