"""GDAL puts maps.nc where the source is, in any kind of projection, and finds the values of maps.h5 in it."""

import h5py
import numpy as np
import rasterio
import rasterio.warp
from cases import HALF_SPACE, refused, run

SPACING = 50
PROJECTIONS = {
    "local": {"origin": [24.83, 60.19]},
    "utm": {"crs": "EPSG:32611", "origin": [-118.54, 34.21]},
    "feet": {"crs": "EPSG:2229", "origin": [-118.54, 34.21]},
    "northing_first": {"crs": "EPSG:3035", "origin": [13.38, 42.35]},
    "oblique": {"crs": "EPSG:2056", "origin": [7.59, 47.58]},
    "shifted": {"crs": "+proj=utm +zone=32 +ellps=intl +towgs84=-87,-98,-121", "origin": [7.59, 47.58]},
}
SMALL = HALF_SPACE | {"order": 2, "end_time": 0.3}
OUTPUT = {"maps": {"netcdf": {"spacing": SPACING}}, "intensities": {"periods": [0.5]}}


def check_values(folder, layer, pixels):
    """Each triangle is at least two pixels wide."""
    with h5py.File(f"{folder}/maps.h5") as maps:
        x, y, _ = maps["center"][:].T
        assert pixels.shape == (2000 / SPACING, 3000 / SPACING) and len(np.unique(maps[layer])) > 100
        assert np.array_equal(
            pixels[((1000 - y) // SPACING).astype(int), ((x + 1500) // SPACING).astype(int)], maps[layer]
        )


for name, projection in PROJECTIONS.items():
    longitude, latitude = np.add(projection["origin"], [0.007, -0.004]).tolist()
    receivers = {"points": {"mark": {"longitude": longitude, "latitude": latitude, "depth": 0}}}
    run(name, SMALL, projection=projection, receivers=receivers, output=OUTPUT)
    mark = np.genfromtxt(f"{name}/as_run/stations.csv", delimiter=",", names=True)
    with rasterio.open(f"netcdf:{name}/maps.nc:rotd50_0.5") as grid:
        check_values(name, "rotd50_0.5", grid.read(1))
        assert grid.units == ("m/s^2",) and np.isnan(grid.nodata)
        (x,), (y,) = rasterio.warp.transform("EPSG:4326", grid.crs, [longitude], [latitude])
        column, row = ~grid.transform * (x, y)
    miss = np.hypot(-1500 + SPACING * column - mark["x"], 1000 - SPACING * row - mark["y"])
    print(f"{name}: {miss:.2g} m")
    assert miss < 1, name

run("bare", SMALL, output={"maps": {"netcdf": {}, "region": {"x": [0, 400]}}})
with rasterio.open("netcdf:bare/maps.nc:peak_velocity") as grid:
    assert grid.crs is None and tuple(grid.bounds) == (0, -1000, 500, 1000) and np.isfinite(grid.read(1)).all()

refused("pixels, over the limit", SMALL, output={"maps": {"netcdf": {"spacing": 0.01}}})
