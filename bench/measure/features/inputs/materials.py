"""Models of the rock: reading them for a few cells, and putting a small one on many."""

import itertools
import math
import random
from collections.abc import Callable, Iterator
from pathlib import Path

from measure.features.feature import Feature, Trial
from measure.features.inputs.meshes import puml
from measure.features.inputs.site import BEYOND, DEPTH, angles, evenly, trial, write_lines

Material = dict[str, object]
Model = Callable[[Path, int], Material]


def axes(nodes: int) -> tuple[int, list[float]]:
    """The nodes along x and along y, and the depths."""
    side = round((2 * nodes) ** (1 / 3))
    return side, evenly(0, 1.1 * DEPTH, round(nodes / side**2))


def basin(side: int, depths: list[float]) -> Iterator[tuple[float, float, float]]:
    """vp, vs and rho in SI, with x fastest and depth slowest."""
    chance = random.Random(side)
    floors = [
        300 + 3000 * math.exp(-4 * (u * u + 2 * v * v)) for v, u in itertools.product(evenly(-1, 1, side), repeat=2)
    ]
    for depth, floor in itertools.product(depths, floors):
        vs = (3700 - 2900 * math.exp(-depth / floor)) * (0.98 + 0.04 * chance.random())
        yield 1.7 * vs + 400, vs, 1900 + 0.25 * vs


def netcdf(folder: Path, nodes: int) -> Material:
    import netCDF4
    import numpy

    side, depths = axes(nodes)
    values = numpy.fromiter(basin(side, depths), ("f4", 3)).reshape(len(depths), side, side, 3)
    path = folder / "model.nc"
    with netCDF4.Dataset(path, "w") as file:
        for name, along in zip(("longitude", "latitude", "depth"), (*angles(side), depths), strict=True):
            file.createDimension(name, len(along))
            file.createVariable(name, "f8", (name,))[:] = along
        for i, name in enumerate(("vp", "vs", "rho")):
            file.createVariable(name, "f4", ("depth", "latitude", "longitude"))[:] = values[..., i]
    return {"file": path}


def geocsv(folder: Path, nodes: int) -> Material:
    side, depths = axes(nodes)
    longitudes, latitudes = ([f"{angle:.5f}" for angle in axis] for axis in angles(side))
    places = itertools.product([f"{depth / 1000:.3f}" for depth in depths], latitudes, longitudes)
    rows = (
        f"{y}|{x}|{z}|{vp / 1000:.4f}|{vs / 1000:.4f}|{rho / 1000:.4f}"
        for (z, y, x), (vp, vs, rho) in zip(places, basin(side, depths), strict=True)
    )
    units = {"depth": "km", "vp": "km.s-1", "vs": "km.s-1", "rho": "g.cm-3"}
    header = ["# dataset: GeoCSV2.0", *(f"# {name}_units: {unit}" for name, unit in units.items())]
    return {"file": write_lines(folder / "model.csv", header, ["latitude|longitude|depth|vp|vs|rho"], rows)}


def tomography(folder: Path, nodes: int) -> Material:
    side, depths = axes(nodes)
    across = [f"{x:14.6f}" for x in evenly(-BEYOND, BEYOND, side)]
    places = itertools.product([f"{-depth:14.6f}" for depth in reversed(depths)], across, across)
    step = 2 * BEYOND / (side - 1)
    header = [
        f"{-BEYOND} {-BEYOND} {-depths[-1]} {BEYOND} {BEYOND} 0",
        f"{step} {step} {depths[1]}",
        f"{side} {side} {len(depths)}",
        "1700 6900 780 3800 2000 2900",
    ]
    rows = (
        f"{x} {y} {z} {vp:12.4f} {vs:12.4f} {rho:12.4f}"
        for (z, y, x), (vp, vs, rho) in zip(places, basin(side, depths[::-1]), strict=True)
    )
    return {"file": write_lines(folder / "tomography_model.xyz", header, rows)}


def asagi(folder: Path, nodes: int) -> Material:
    import netCDF4
    import numpy

    side, depths = axes(nodes)
    names = ("rho", "mu", "lambda")
    moduli = ((rho, rho * vs**2, rho * (vp**2 - 2 * vs**2)) for vp, vs, rho in basin(side, depths[::-1]))
    values = numpy.fromiter(moduli, [(name, "f4") for name in names]).reshape(len(depths), side, side)
    across = evenly(-BEYOND, BEYOND, side)
    with netCDF4.Dataset(folder / "asagi.nc", "w") as file:
        for name, along in zip("xyz", (across, across, [-depth for depth in reversed(depths)]), strict=True):
            file.createDimension(name, len(along))
            file.createVariable(name, "f4", (name,))[:] = along
        file.createVariable("data", file.createCompoundType(values.dtype, "material"), ("z", "y", "x"))[:] = values
    return easi(folder, "!ASAGI", "file: asagi.nc", f"parameters: [{', '.join(names)}]", "var: data")


def well_log(folder: Path, rows: int) -> Material:
    chance = random.Random(rows)
    speeds = ((depth, (900 + 20 * math.sqrt(depth)) * chance.uniform(0.9, 1.1)) for depth in evenly(0, DEPTH, rows))
    lines = (f"{depth:.3f},{1.8 * vs:.1f},{vs:.1f},{1900 + 0.25 * vs:.1f}" for depth, vs in speeds)
    return {"file": write_lines(folder / "log.csv", ["depth,vp,vs,rho"], lines), "interpolation": "linear"}


def easi(folder: Path, *lines: str) -> Material:
    return {"easi": write_lines(folder / "material.yaml", lines)}


def formulas(folder: Path, nodes: int) -> Material:
    vs = "(3700 - 2900 * exp(z / (300 + 3000 * exp(-(x^2 + 2 * y^2) / 1.2e8))))"
    return {"vs": vs, "vp": f"1.7 * {vs} + 400", "rho": f"1900 + 0.25 * {vs}"}


def lua_map(folder: Path, nodes: int) -> Material:
    return easi(
        folder,
        "!LuaMap",
        "returns: [rho, mu, lambda]",
        "function: |",
        "  function f(x)",
        '    local floor = 300 + 3000 * math.exp(-(x["x"]^2 + 2 * x["y"]^2) / 1.2e8)',
        '    local vs = 3700 - 2900 * math.exp(x["z"] / floor)',
        "    local vp, rho = 1.7 * vs + 400, 1900 + 0.25 * vs",
        "    return {rho = rho, mu = rho * vs^2, lambda = rho * (vp^2 - 2 * vs^2)}",
        "  end",
    )


def reading(name: str, size: int, unit: str, model: Model) -> Feature:
    def prepare(folder: Path, count: int) -> Trial:
        return trial(folder, {"materials.0": {"group": 1, **model(folder, count)}})

    return Feature(f"Model in {name}", size, unit, prepare)


def on_cells(name: str, model: Model, nodes: int = 0) -> Feature:
    def prepare(folder: Path, cells: int) -> Trial:
        material = {"group": 1, **model(folder, nodes)}
        return trial(folder, {"materials.0": material}, both={"mesh": {"file": puml(folder, cells)}})

    return Feature(f"Cells' materials from {name}", 10_000, "cells", prepare)


FEATURES = [
    reading("netCDF", 150_000, "nodes", netcdf),
    reading("ASAGI", 150_000, "nodes", asagi),
    reading("GeoCSV", 50_000, "nodes", geocsv),
    reading("SPECFEM's tomography", 50_000, "nodes", tomography),
    reading("a well log", 10_000, "rows", well_log),
    on_cells("a well log", well_log, 2000),
    on_cells("a 3-D grid", netcdf, 100_000),
    on_cells("formulas", formulas),
    on_cells("easi's ASAGI", asagi, 100_000),
    on_cells("easi's Lua", lua_map),
]
