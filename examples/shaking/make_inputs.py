#!/usr/bin/env python3
"""Writes the SYNTHETIC inputs of docs/shaking.md into a folder. usage: make_inputs.py FOLDER

The land, its earthquake and its stations are made up, and lie in the open South Atlantic. Only the formats are real.
x and y are km east and north of the middle.
"""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, TiffImagePlugin

Array = NDArray[np.float64]

LONGITUDE, LATITUDE = -25.0, -35.0
KM_PER_DEGREE_EAST, KM_PER_DEGREE_NORTH = 91.29, 110.94

STATIONS = {"RIDGE": (3, 4), "SCARP": (6.5, -2), "PASS": (-3, 3), "MINE": (-9, 8), "LAKE": (-13, -1),
            "FARM": (2, -8), "TOWN": (10, -6), "PORT": (14.5, -11), "MILL": (13, 2), "DAM": (8, 10),
            "FORD": (-8, -10), "PEAK": (-1, 11.5)}


def degrees(x: float, y: float) -> tuple[float, float]:
    return LONGITUDE + x / KM_PER_DEGREE_EAST, LATITUDE + y / KM_PER_DEGREE_NORTH


def height(x: Array, y: Array) -> Array:
    """A range of mountains along the fault, cut by valleys, with a plain to its south-east."""
    along, across = 0.866 * x + 0.5 * y, -0.5 * x + 0.866 * y
    front = 1 / (1 + np.exp(-(across + 1.5 + np.sin(0.35 * along)) / 1.6))
    valleys = np.sin(0.55 * along + 0.9 * np.sin(0.3 * across)) * np.cos(0.33 * across - 0.12 * along)
    return np.asarray(120 + 4 * across + front * (750 + 350 * np.exp(-(((across - 4) / 5) ** 2)) + 330 * valleys))


def write_terrain(path: Path) -> None:
    """A GeoTIFF in degrees, as those of SRTM or Copernicus are."""
    step, columns, rows = 0.005, 80, 60
    west, north = LONGITUDE - step * columns / 2, LATITUDE + step * rows / 2
    x = (west + step * (np.arange(columns) + 0.5) - LONGITUDE) * KM_PER_DEGREE_EAST
    y = (north - step * (np.arange(rows) + 0.5) - LATITUDE) * KM_PER_DEGREE_NORTH
    tags = TiffImagePlugin.ImageFileDirectory_v2()
    tags[270] = "SYNTHETIC terrain: heights in m"
    tags[33550] = (step, step, 0.0)  # The size of a pixel,
    tags[33922] = (0.0, 0.0, 0.0, west, north, 0.0)  # the first one's corner,
    tags[34735] = (1, 1, 0, 3, 1024, 0, 1, 2, 1025, 0, 1, 1, 2048, 0, 1, 4326)  # and WGS 84.
    Image.fromarray(np.round(height(x[None, :], y[:, None])).astype(np.uint16)).save(path, tiffinfo=tags)


def write_fault(path: Path) -> None:
    """An FSP file of a thrust with two patches of slip, which breaks from its lower south-western end."""
    strike, dip, length, width, top, speed = 240, 40, 16, 10, 2.5, 2.7
    start_along, start_down = 13.5, 7.5
    s, d = np.radians(strike), np.radians(dip)

    def place(along: float, down: float) -> tuple[float, float, float]:
        level = down * np.cos(d)
        return (8.5 + along * np.sin(s) + level * np.cos(s), 1 + along * np.cos(s) - level * np.sin(s),
                top + down * np.sin(d))

    rows = []
    for down in range(width):
        for along in np.arange(length) + 0.5:
            x, y, depth = place(along, down)  # FSP gives the middle of a subfault's upper edge.
            patches = ((1.7, 4.5, 3.5, 3.5, 2.5), (1.0, 11.5, 6, 3, 2.5))
            slip = 0.1 + sum(most * np.exp(-(((along - a) / wide) ** 2) - ((down + 0.5 - b) / high) ** 2)
                             for most, a, b, wide, high in patches)
            time = np.hypot(along - start_along, down + 0.5 - start_down) / speed
            longitude, latitude = degrees(x, y)
            rows.append(f"{latitude:9.4f} {longitude:9.4f} {x:7.3f} {y:7.3f} {depth:6.3f} "
                        f"{slip:5.2f} 100 {time:5.2f} 1.0")
    x, y, depth = place(start_along, start_down)
    longitude, latitude = degrees(x, y)
    path.write_text(f"""\
% ---------------------------- FINITE-SOURCE RUPTURE MODEL ----------------------------
% Event : SYNTHETIC thrust, which never happened
% Loc  : LAT = {latitude:.4f}  LON = {longitude:.4f}  DEP = {depth:.2f}
% Size : LEN = {length} km  WID = {width} km
% Mech : STRK = {strike}  DIP = {dip}  RAKE = 100  Htop = {top} km
% Rupt : HypX = {start_along} km  HypZ = {start_down} km  avTr = 1.0 s  avVr = {speed} km/s
% Invs : Nx = {length}  Nz = {width}
% Invs : Dx = 1.0 km  Dz = 1.0 km
% Invs : Ntw = 1  Nsg = 1
% SVF  : triang
% Nsbfs = {length * width} subfaults
% Coordinates are given for top-center of each subfault or segment: |'|
%     LAT       LON   X==EW   Y==NS      Z  SLIP RAKE TRUP RISE
""" + "\n".join(rows) + "\n")


def write_stations(path: Path) -> None:
    lines = []
    for name, (x, y) in STATIONS.items():
        longitude, latitude = degrees(x, y)
        lines.append(f"""\
    <Station code="{name}">
      <Latitude>{latitude:.4f}</Latitude><Longitude>{longitude:.4f}</Longitude>
      <Elevation>{height(np.array(x, float), np.array(y, float)):.0f}</Elevation><Site><Name>Synthetic</Name></Site>
    </Station>
""")
    path.write_text(f"""\
<?xml version="1.0" encoding="UTF-8"?>
<FDSNStationXML xmlns="http://www.fdsn.org/xml/station/1" schemaVersion="1.2">
  <Source>SYNTHETIC stations, which never stood</Source>
  <Created>2000-01-01T00:00:00Z</Created>
  <Network code="XX">
{"".join(lines)}  </Network>
</FDSNStationXML>
""")


def write_crust(path: Path) -> None:
    path.write_text("""\
# A SYNTHETIC crust. The last layer has no end.
Thickness (km), Vp (km/s), Vs (km/s), Density (g/cm3), Qp, Qs
2, 4.2, 2.3, 2.45, 200, 100
0, 6.0, 3.45, 2.72, 600, 300
""")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    write_terrain(folder / "synthetic-terrain.tif")
    write_fault(folder / "synthetic-thrust.fsp")
    write_stations(folder / "synthetic-stations.xml")
    write_crust(folder / "synthetic-crust.csv")
