"""A small run with a finite fault of two segments across the date line, and the data of a folder's report."""

import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np

# Each has the middle of its upper edge in km, its strike, dip, length and width.
SEGMENTS = [((-1, 0, 0.5), 30, 40, 2, 1), ((1.2, 0.5, 0.3), 100, 90, 1.5, 1)]
RAKE = 70
KM_PER_DEGREE = np.array([55.80, 111.41])  # At 60 degrees north, on WGS 84.


def seissolc(*arguments):
    subprocess.run([os.environ["SEISSOLC"], *arguments], check=True)


def data_of(folder):
    return json.loads(re.search('id="data">([^<]*)', Path(folder, "report.html").read_text())[1])


def on_segment(segment, along, down):
    (x, y, depth), strike, dip, length, _ = segment
    s, d, along = np.radians(strike), np.radians(dip), along - length / 2
    return np.array([x + along * np.sin(s) + down * np.cos(d) * np.cos(s),
                     y + along * np.cos(s) - down * np.cos(d) * np.sin(s), -depth - down * np.sin(d)])


def degrees_of(x, y):
    longitude, latitude = np.array([180, 60]) + np.array([x, y]) / KM_PER_DEGREE
    return (longitude + 180) % 360 - 180, latitude


def write_fault_run(segments=SEGMENTS):
    """The last subfault starts first."""
    lines = ["% FINITE-SOURCE RUPTURE MODEL", f"% Mech : RAKE = {RAKE}", "% Invs : Dx = 0.25 km  Dz = 0.25 km",
             f"% Invs : Ntw = 1  Nsg = {len(segments)}", "% SVF : triang"]
    for n, segment in enumerate(segments):
        places = [on_segment(segment, along, down) for down in np.arange(0, segment[4], 0.25)
                  for along in np.arange(0.125, segment[3], 0.25)]
        lines += [f"% SEGMENT # {n + 1}: STRIKE = {segment[1]} deg  DIP = {segment[2]} deg",
                  f"% Nsbfs = {len(places)} subfaults", "% LAT LON X==EW Y==NS Z SLIP TRUP RISE"]
        for x, y, z in places:
            longitude, latitude = degrees_of(x, y)
            lines.append(f"{latitude:.6f} {longitude:.6f} {x:.4f} {y:.4f} {-z:.4f} 1 0.1 1")
    lines[-1] = lines[-1].replace(" 1 0.1 1", " 1 0 1")
    Path("fault.fsp").write_text("\n".join(lines) + "\n")
    Path("fault.yaml").write_text("""
projection: {origin: [180, 60]}
mesh:
  box:
    x: [-3000, 3000]
    y: [-2000, 2500]
    bottom: -3000
    padding: false
    layers: [{group: 1, top: 0, size: 1000}, {group: 2, top: -1000, size: 1000}]
order: 2
end_time: 2.5
materials: [{group: 1, rho: 2200, vp: 3000, vs: 1500}, {group: 2, rho: 2700, vp: 5000, vs: 2800}]
sources: [{file: fault.fsp}]
receivers:
  interval: 0.02
  points: {far: [2500, -1500, 0]}
  grids: {crowded_town: {from: [-200, -200], to: [300, 200], count: [5, 4], depth: 0}}
output: {surface: {interval: 0.02}, intensities: {periods: [0.5, 40], damping: 0.1}}
""")
