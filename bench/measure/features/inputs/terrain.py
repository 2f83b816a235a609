"""The top of a box, from each format of elevations."""

import math
import random
import struct
from collections.abc import Callable, Iterator
from pathlib import Path

from measure.features.feature import Feature, Trial
from measure.features.inputs.site import BEYOND, LATITUDE, LONGITUDE, angles, evenly, trial, write_lines


def hills(side: int) -> Iterator[list[float]]:
    """Rough ridges, row by row."""
    chance = random.Random(side)
    ridges = [400 * math.sin(9 * i / side) + chance.uniform(0, 8) for i in range(side)]
    noise = [chance.uniform(0, 3) for _ in range(2 * side)]
    for j in range(side):
        factor, rough = math.cos(7 * j / side), noise[chance.randrange(side) :]
        yield [600 + factor * ridge + bump for ridge, bump in zip(ridges, rough, strict=False)]


def matrix(side: int) -> Iterator[str]:
    return (" ".join(["%.2f"] * side) % tuple(row) for row in hills(side))


def esri(folder: Path, side: int) -> Path:
    header = {"ncols": side, "nrows": side, "xllcorner": -BEYOND, "yllcorner": -BEYOND, "cellsize": 2 * BEYOND / side}
    return write_lines(folder / "dem.asc", (f"{key} {value}" for key, value in header.items()), matrix(side))


def surfer(folder: Path, side: int) -> Path:
    span = f"{-BEYOND} {BEYOND}"
    return write_lines(folder / "dem.grd", ["DSAA", f"{side} {side}", span, span, "100 1100"], matrix(side))


def xyz(folder: Path, side: int) -> Path:
    longitudes, latitudes = ([f"{angle:.7f}" for angle in axis] for axis in angles(side))
    rows = zip(latitudes, hills(side), strict=True)
    lines = (f"{x}\t{y}\t{z:.2f}" for y, row in rows for x, z in zip(longitudes, row, strict=True))
    return write_lines(folder / "dem.xyz", lines)


def turned_xyz(folder: Path, side: int) -> Path:
    steps = evenly(-1.3 * BEYOND, 1.3 * BEYOND, side)
    rows = zip(steps, hills(side), strict=True)
    lines = (
        f"{0.96 * u - 0.28 * v:.2f},{0.28 * u + 0.96 * v:.2f},{z:.2f}"
        for v, row in rows
        for u, z in zip(steps, row, strict=True)
    )
    return write_lines(folder / "dem.csv", ["x,y,z"], lines)


def geotiff(folder: Path, side: int) -> Path:
    """Compressed tiles in UTM."""
    import numpy
    import rasterio

    path, step = folder / "dem.tif", 2 * BEYOND / side
    place = rasterio.Affine(step, 0, 368_300 - BEYOND, 0, -step, 4_695_400 + BEYOND)
    options = {"count": 1, "dtype": "float32", "crs": "EPSG:32633", "tiled": True, "compress": "deflate"}
    with rasterio.open(path, "w", "GTiff", side, side, transform=place, **options) as file:
        file.write(numpy.array(list(hills(side)), "float32"), 1)
    return path


def netcdf(folder: Path, side: int) -> Path:
    import netCDF4

    path = folder / "dem.nc"
    with netCDF4.Dataset(path, "w") as file:
        for name, nodes in zip(("lon", "lat"), angles(side), strict=True):
            file.createDimension(name, side)
            file.createVariable(name, "f8", (name,))[:] = nodes
        file.createVariable("elevation", "f4", ("lat", "lon"), zlib=True)[:] = list(hills(side))
    return path


def srtm(folder: Path, side: int) -> Path:
    """The box has a sixth of the tile."""
    path = folder / f"N{int(LATITUDE)}E{int(LONGITUDE):03}.hgt"
    path.write_bytes(b"".join(struct.pack(f">{side}h", *map(int, row)) for row in hills(side)))
    return path


def feature(name: str, size: int, write: Callable[[Path, int], Path]) -> Feature:
    def prepare(folder: Path, nodes: int) -> Trial:
        return trial(folder, {"mesh.box.layers.0.top": write(folder, math.isqrt(nodes))})

    return Feature(f"Terrain in {name}", size, "nodes", prepare)


FEATURES = [
    feature("GeoTIFF", 400_000, geotiff),
    feature("netCDF", 400_000, netcdf),
    feature("SRTM", 400_000, srtm),
    feature("ESRI ASCII", 200_000, esri),
    feature("Surfer's text", 200_000, surfer),
    feature("XYZ", 100_000, xyz),
    feature("XYZ, turned", 100_000, turned_xyz),
]
