"""Events as ObsPy reads and writes them, and its nodal planes."""

import os
import re
from pathlib import Path

import numpy as np
import obspy
from obspy.core import event as quake
from obspy.imaging.beachball import MomentTensor, aux_plane, mt2plane
from running import attempt, misfit, summary, velocities

SEEDS = Path(os.environ["SOURCE_DIR"], "tests/fuzz/seeds")
BASE = [SEEDS / "base.yaml", "--set", "projection.origin=[25, 60]"]


def run(name, *more):
    done = attempt(*BASE, "--set", f"sources=[{{file: {Path(name).resolve()}, event: 1}}]", "-o", f"out-{name}", *more)
    assert done.returncode == 0, done.stderr
    return done


def listed_planes(done):
    found = re.findall(r"strike/dip/rake (\S+) or (\S+);", done.stdout + done.stderr)
    return np.array([[plane.split("/") for plane in pair] for pair in found], float)


def check_planes(found, plane):
    wanted = np.array(sorted([plane, aux_plane(*plane)], key=lambda angles: angles[1]))
    assert np.abs((found - wanted + 180) % 360 - 180).max() <= 0.51, (found, wanted)


# One event in three formats, of which ObsPy has written two.
Path("events.ndk").write_text("\n".join((SEEDS / "events.ndk").read_text().splitlines()[:5]))
catalogue = obspy.read_events("events.ndk")
catalogue.write("events.xml", "QUAKEML")
catalogue.write("events.cmt", "CMTSOLUTION")
tensor = catalogue[0].focal_mechanisms[0].moment_tensor.tensor
best = mt2plane(MomentTensor(tensor.m_rr, tensor.m_tt, tensor.m_pp, tensor.m_rt, tensor.m_rp, tensor.m_tp, 0))
for name in "events.ndk", "events.xml", "events.cmt":
    check_planes(listed_planes(run(name))[0], (best.strike, best.dip, best.rake))
    assert misfit(velocities(f"out-{name}"), velocities("out-events.ndk")) < 1e-5, name
    assert summary(f"out-{name}")["origin_time"] == summary("out-events.ndk")["origin_time"]

# Nodal planes with a magnitude, in all quadrants.
random = np.random.default_rng(1)
planes = random.uniform([0, 5, -180], [360, 85, 180], (8, 3))
events = [
    quake.Event(
        origins=[quake.Origin(time=obspy.UTCDateTime(2020, 1, 1 + day), longitude=25, latitude=60, depth=800)],
        magnitudes=[quake.Magnitude(mag=4.2, magnitude_type="Mw")],
        focal_mechanisms=[quake.FocalMechanism(nodal_planes=quake.NodalPlanes(nodal_plane_1=quake.NodalPlane(*plane)))],
    )
    for day, plane in enumerate(planes)
]
quake.Catalog(events).write("planes.xml", "QUAKEML")
path = Path("planes.xml").resolve()
done = attempt(*BASE, "--check", "--set", f"sources=[{{file: {path}}}]")
assert done.returncode == 2 and "a catalogue of 8 events" in done.stderr, done.stderr
items = ", ".join(f"{{file: {path}, event: {number + 1}}}" for number in range(len(planes)))
done = attempt(*BASE, "--check", "--set", f"sources=[{items}]")
assert f"total moment {8 * 10 ** (1.5 * 4.2 + 9.1):.6g} N m" in done.stdout, done.stdout + done.stderr
for found, plane in zip(listed_planes(done), planes, strict=True):
    check_planes(found, plane)
