"""Other people's readers get the same records from every format: ObsPy, h5py, NumPy and Python's wave."""

import csv
import os
import re
import wave
from pathlib import Path

import h5py
import launching
import numpy as np
import obspy
from obspy.geodetics import gps2dist_azimuth
from scipy.interpolate import CubicSpline

ORIGIN = obspy.UTCDateTime("2020-02-29T23:59:59.6504")
INTERVAL = 0.004
QUANTITIES = {
    "stress": ("sxx syy szz sxy syz sxz", "S", "123456", "Pa"),
    "velocity": ("vx vy vz", "H", "ENZ", "m/s"),
    "displacement": ("ux uy uz", "X", "ENZ", "m"),
    "acceleration": ("ax ay az", "N", "ENZ", "m/s^2"),
    "rotation": ("rx ry rz", "J", "ENZ", "rad/s"),
    "pressure": ("p", "D", "F", "Pa"),
}
STATIONS = {"ground": (200, 300, 0), "deep": (-700, -600, -1500), "east": (900, -800, -100), "air": (200, 300, 50)}
SOURCE = (30, 70, -900)


def table(folder, name):
    return np.genfromtxt(f"{folder}/receivers/{name}.csv", delimiter=",", names=True)


def sac(folder, name, column):
    return obspy.read(f"{folder}/receivers/{name}.{column}.sac", checksize=True)[0]


def check_values(folder):
    with h5py.File(f"{folder}/receivers.h5") as file:
        assert [name.decode() for name in file["stations/name"]] == list(STATIONS)
        assert np.array_equal(file["stations/position"], list(STATIONS.values()))
        assert list(file["stations/in_fluid"]) == [0, 0, 0, 1] and file.attrs["complete_samples"] == 251
        for row, name in enumerate(STATIONS):
            rows = table(folder, name)
            assert len(rows) == 251 and np.allclose(file["time"], rows["t"], rtol=1e-14)
            for quantity, (columns, instrument, components, unit) in QUANTITIES.items():
                assert file[quantity].attrs["components"].decode() == columns
                stored = file[quantity][row].reshape(len(rows), -1)
                for k, column in enumerate(columns.split()):
                    trace = sac(folder, name, column)
                    header = trace.stats.sac
                    assert name == "air" or np.any(rows[column] != 0)
                    assert np.array_equal(stored[:, k], rows[column])
                    assert np.array_equal(trace.data, rows[column].astype(np.float32))
                    assert trace.id == f".{name}..C{instrument}{components[k]}" and header.kuser0 == unit
                    assert (header.depmin, header.depmax) == (trace.data.min(), trace.data.max())
                    assert np.isclose(header.depmen, trace.data.mean(dtype=float), rtol=1e-6, atol=0)


def check_meanings(folder):
    """Of a plane S wave that runs along x and moves along y, with a P wave along z."""
    rows, x, z, k = table(folder, "r"), 310, 620, 2 * np.pi / 1000
    s_phase, p_phase = k * (x - 2200 * rows["t"]), k * (z - 4000 * rows["t"])
    s_sign, p_sign = np.sign(rows["vy"][0] / np.cos(k * x)), np.sign(rows["vz"][0] / np.cos(k * z))
    exact = {
        "uy": s_sign * (np.sin(k * x) - np.sin(s_phase)) / (2200 * k),
        "ay": s_sign * 2200 * k * np.sin(s_phase),
        "az": p_sign * 4000 * k * np.sin(p_phase),
        "rz": -s_sign * k / 2 * np.sin(s_phase),
        "p": p_sign * 2600 * (4000**2 - 4 / 3 * 2200**2) / 4000 * np.cos(p_phase),
    }
    for column, expected in exact.items():
        assert np.abs(rows[column] - expected).max() < 0.08 * np.abs(expected).max(), column


def check_sound(folder):
    assert [path.name for path in Path(folder, "receivers").glob("*.wav")] == ["air.wav"]
    with wave.open(f"{folder}/receivers/air.wav") as file:
        assert (file.getnchannels(), file.getsampwidth(), file.getframerate()) == (1, 2, 44100)
        sound = np.frombuffer(file.readframes(file.getnframes()), "<i2") / 32767
    assert abs(len(sound) - 44100 / 20) <= 1
    stated = re.search(rb"sped up 20 times; the peak is (\S+) Pa", Path(folder, "receivers/air.wav").read_bytes())
    rows, peak = table(folder, "air"), float(stated[1])
    expected = CubicSpline(rows["t"], rows["p"])(np.arange(len(sound)) * 20 / 44100)
    assert np.abs(sound / 0.9 * peak - expected).max() < 0.02 * np.abs(expected).max()


def check_names(folder):
    with h5py.File(f"{folder}/receivers.h5") as file, open(f"{folder}/as_run/stations.csv", encoding="utf-8") as listed:
        names = list(file["stations/name"].asstr())
        assert names == [row["name"] for row in csv.DictReader(listed)] and names[0] == 'Töölö, "A"'
    assert [sac(folder, name, "vz").stats.station for name in names[1:]] == ["ground_s", "profi120", "g001002"]


def check_plain_headers(folder):
    for name, (x, y, z) in STATIONS.items():
        stats = sac(folder, name, "vx").stats
        header, east, north = stats.sac, x - SOURCE[0], y - SOURCE[1]
        assert stats.starttime == obspy.UTCDateTime(0) and stats.endtime == obspy.UTCDateTime(1)
        assert (header.user0, header.user1, header.user2) == (x, y, z) and "stla" not in header
        assert (header.stel, header.stdp) == (max(z, 0), max(-z, 0)) and np.isclose(header.evdp, 0.9)
        assert np.isclose(header.dist, np.hypot(east, north) / 1000)
        assert np.isclose(header.az, np.degrees(np.arctan2(east, north)) % 360)
    directions = [sac(folder, "east", column).stats.sac for column in ("vx", "vy", "vz")]
    assert [(header.cmpaz, header.cmpinc) for header in directions] == [(90, 90), (0, 90), (0, 0)]


def check_geography(folder):
    """The model is at 120 W, 60 N, three degrees from its zone's meridian, so y is 2.6 degrees west of north."""
    start = obspy.UTCDateTime(launching.summary(folder)["start_time"])
    for name, (x, y, _) in STATIONS.items():
        stats = sac(folder, name, "vy").stats
        header = stats.sac
        assert abs(stats.starttime - start) < 1e-6 and abs(stats.delta - INTERVAL) < 1e-9
        assert abs(stats.starttime + (header.o - header.b) - ORIGIN) < 1e-6
        assert abs(header.cmpaz - (360 - 3 * np.sin(np.radians(60)))) < 0.03
        assert abs(sac(folder, name, "vx").stats.sac.cmpaz - (header.cmpaz - 270)) < 1e-3
        for (east, north), latitude, longitude in (
            ((x, y), header.stla, header.stlo),
            (SOURCE[:2], header.evla, header.evlo),
        ):
            distance, azimuth, _ = gps2dist_azimuth(60, -120, latitude, longitude)
            turned = np.radians(azimuth - header.cmpaz)
            assert np.hypot(distance * np.sin(turned) - east, distance * np.cos(turned) - north) < 1
        assert np.isclose(header.mag, 2 / 3 * (np.log10(np.sqrt(7 + 77) * 1e12) - 9.1), atol=0.04)


launching.finish(launching.start("plain"))
check_values("plain")
check_sound("plain")
check_plain_headers("plain")

points = """{'Töölö, "A"': [1, 2, 3], ground_summit: [1, 2, 0], profile_120: [1, 2, 0], g_001_002: [1, 2, 0]}"""
names = launching.settings("order=2", f"receivers.points={points}")
launching.finish(launching.start("names", *names))
check_names("names")

mapped = launching.settings("projection={crs: 'EPSG:32611', origin: [-120, 60]}", f"sources.0.origin_time='{ORIGIN}'")
launching.finish(launching.start("mapped", *mapped))
check_geography("mapped")

waves = launching.settings(
    "initial.plane_waves=[{wave: sh, cycles: [1, 0, 0]}, {wave: p, cycles: [0, 0, 1]}]",
    "receivers={interval: 0.005, points: {r: [310, 470, 620]}}",
    "output.seismograms.quantities=[velocity, displacement, acceleration, rotation, pressure]",
)
launching.finish(launching.start("waves", *waves, config=Path(os.environ["SOURCE_DIR"], "configs/convergence.yaml")))
check_meanings("waves")
