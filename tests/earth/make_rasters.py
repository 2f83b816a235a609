"""Writes the GeoTIFFs and ground_mapped.nc in tests/fuzz/seeds with GDAL, through rasterio. Run it in that folder.

Each has the plane 100 + x / 20 + y / 50 of the projection around longitude 25 and latitude 60.
"""

import numpy as np
import rasterio
import rasterio.shutil
from rasterio.transform import Affine
from rasterio.warp import transform

MODEL = "+proj=tmerc +lon_0=25 +lat_0=60 +datum=WGS84"
COLUMNS, ROWS = 20, 18


def write(name, crs, steps, dtype, scale=1, offset=0, metres=1, tags=None, masked=False, **options):
    (east,), (north,) = transform(MODEL, crs, [0], [0])
    corner = Affine(steps[0], 0, east - 10.3 * steps[0], 0, -steps[1], north + 9.2 * steps[1])
    middles = corner * tuple(index.ravel() + 0.5 for index in np.meshgrid(range(COLUMNS), range(ROWS)))
    x, y = np.array(transform(crs, MODEL, *middles))
    values = ((100 + x / 20 + y / 50) / metres - offset) / scale
    if "nodata" in options:
        values[0] = options["nodata"]
    shape = {"width": COLUMNS, "height": ROWS, "count": 1, "dtype": dtype}
    with rasterio.open(name, "w", driver="GTiff", crs=crs, transform=corner, **shape, **options) as file:
        file.update_tags(**tags or {})
        if scale != 1:
            file.scales, file.offsets = [scale], [offset]
        file.write((np.round(values) if "int" in dtype else values).astype(dtype).reshape(ROWS, COLUMNS), 1)
        if masked:
            file.write_mask(np.arange(ROWS * COLUMNS).reshape(ROWS, COLUMNS) != 9 * COLUMNS + 10)


TILES = {"tiled": True, "blockxsize": 16, "blockysize": 16, "compress": "deflate", "predictor": 2}
write("ground_tiles.tif", "EPSG:32635", (150, 160), "int16", 0.01, 50, nodata=-30000, **TILES)
write("ground_strips.tif", "EPSG:4326", (0.003, 0.0015), "float32", tags={"AREA_OR_POINT": "Point"}, blockysize=5)
CONE = "+proj=lcc +lat_1=58 +lat_2=62 +lat_0=59 +lon_0=24 +x_0=200000 +units=us-ft +datum=WGS84"
write("ground_cone.tif", CONE, (500, 500), "float64", ENDIANNESS="BIG", BIGTIFF="YES")
write("ground_feet.tif", "EPSG:32635+6360", (150, 160), "uint16", 0.02, -100, metres=1200 / 3937, compress="lzw")
rasterio.shutil.copy("ground_tiles.tif", "ground_mapped.nc", driver="netCDF", WRITE_GDAL_HISTORY="NO")

# Systems with no code, which libgeotiff spells wrongly by itself.
OWN = {
    "double": "+proj=sterea +lat_0=52 +lon_0=15 +k=0.999 +datum=WGS84",
    "scaled": "+proj=stere +lat_0=52 +lon_0=15 +k=0.999 +datum=WGS84",
    "oblique": "+proj=omerc +lat_0=59 +lonc=24 +alpha=30 +gamma=25 +no_uoff +datum=WGS84",
    "paris": "+proj=tmerc +lon_0=22 +pm=paris +ellps=WGS84",
}
for name, crs in OWN.items():
    write(f"ground_{name}.tif", crs, (170, 170), "int16", 0.01)
write("ground_shifted.tif", "+proj=longlat +ellps=intl +towgs84=-87,-98,-121", (0.003, 0.0015), "int16", 0.01)
with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=True):
    write("ground_masked.tif", "EPSG:32635", (150, 160), "int16", 0.01, masked=True)
