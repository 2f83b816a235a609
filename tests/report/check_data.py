"""What a report knows of the sources, the model and the snapshots, against the input and the run's other files."""

import base64
import os
import shutil
import subprocess
from pathlib import Path

import folders
import h5py
import numpy as np
from folders import data_of, seissolc


def cells_of(section):
    cells = {}
    for name, column in section["columns"].items():
        share = np.frombuffer(base64.b64decode(column["words"]), "<u2") / 65535
        low, high = column["low"], column["high"]
        cells[name] = low * (high / low) ** share if column["log"] else low + (high - low) * share
    h, z = (np.array([cells[f"{axis}{k}"] for k in range(4)]) for axis in "hz")
    cells["area"] = np.abs((h * np.roll(z, 1, 0) - z * np.roll(h, 1, 0)).sum(0)) / 2
    cells["z"] = z.mean(0)
    return cells


def check_outlines(overview):
    for found, segment in zip(overview["outlines"], folders.SEGMENTS, strict=True):
        length, width = segment[3:]
        corners = [folders.on_segment(segment, *at) for at in ((0, 0), (length, 0), (length, width), (0, width))]
        np.testing.assert_allclose(found, 1000 * np.array(corners), atol=3)
    start = 1000 * folders.on_segment(folders.SEGMENTS[1], 1.375, 0.875)
    np.testing.assert_allclose(overview["marks"], [start], atol=3)


def check_sections(overview):
    for section, length in zip(overview["sections"], (6000, 4500), strict=True):
        cells = cells_of(section)
        assert section["at"] == overview["marks"][0][1 - section["along"]]
        np.testing.assert_allclose(cells["area"].sum(), length * 3000, rtol=1e-4)
        for name, (upper, lower) in {"vs": (1500, 2800), "vp": (3000, 5000), "rho": (2200, 2700)}.items():
            np.testing.assert_allclose(cells[name], np.where(cells["z"] > -1000, upper, lower), rtol=1e-4)
        assert set(cells["order"]) == {2}


def check_movie(movie):
    """126 snapshots give every third. A pixel on an edge may take either triangle's value."""
    np.testing.assert_allclose(movie["times"], np.arange(42) * 0.06)
    layer, columns, rows = movie["layers"]["velocity"], movie["columns"], movie["rows"]
    levels = np.frombuffer(base64.b64decode(layer["levels"]), np.uint8).reshape(42, rows * columns)
    x, y = np.meshgrid(-3000 + 6000 * (np.arange(columns) + 0.5) / columns,
                       2500 - 4500 * (np.arange(rows) + 0.5) / rows)
    with h5py.File("fault/surface/mesh.h5") as mesh, h5py.File("fault/surface/000060.h5") as snapshot:
        connect = mesh["connect"][:]
        corners, velocity = mesh["points"][:][connect], snapshot["velocity"][:][connect]
    corners[..., 2] = 1
    weights = np.stack([x.ravel(), y.ravel(), np.ones(x.size)], 1) @ np.linalg.inv(corners)
    expected = 1 + 254 * np.sqrt(np.linalg.norm(weights @ velocity, axis=2) / layer["high"])
    misses = np.where(weights.min(2) > -1e-9, np.abs(expected - levels[20]), np.inf).min(0)
    assert misses.max() < 0.51 and np.ptp(levels[20]) > 100, misses.max()
    assert levels.max() == 255


def check_measures(data):
    table = np.genfromtxt("fault/intensities.csv", delimiter=",", names=True, dtype=None, deletechars="")
    for receiver, row in zip(data["traces"]["receivers"], table, strict=True):
        assert list(receiver["measures"]) == list(table.dtype.names[1:10])
        np.testing.assert_allclose(list(receiver["measures"].values()), list(row)[1:10], rtol=1e-3)
    with h5py.File("fault/maps.h5") as maps:
        for name in ("pga", "arias", "duration_5_95", "rotd50_0.5", "rotd50_40", "resolved_0.5"):
            np.testing.assert_allclose(data["maps"]["layers"][name]["most"], np.nanmax(maps[name]))


def check_response_spectrum():
    """Against the oscillators' transfer function, for a folder whose run asked for 10% damping."""
    os.makedirs("wavelet/receivers")
    Path("wavelet/summary.json").write_text('{"format_version": 1, "intensities": {"periods": [], "damping": 0.1}}')
    t = np.arange(2**17) * 0.002
    velocity = np.exp(-((t - 4) ** 2)) * np.array([np.sin(9 * t), 0.6 * np.cos(5 * t)])
    np.savetxt("wavelet/receivers/a.csv", np.array([t, *velocity, 0 * t]).T[:5000:10], delimiter=",",
               header="t,vx,vy,vz", comments="")
    seissolc("report", "wavelet")
    found = data_of("wavelet")["traces"]["receivers"][0]["response"]
    w, angles = 2 * np.pi * np.fft.rfftfreq(t.size, 0.002), np.radians(np.arange(180))
    spectrum = 1j * w * np.fft.rfft(velocity)
    for k, period in list(enumerate(np.geomspace(*found["periods"], len(found["rotd50"]))))[::3]:
        own = 2 * np.pi / period
        swing = np.fft.irfft(spectrum * own**2 / (own**2 - w**2 + 0.2j * own * w))[:, :8000]
        peaks = np.abs(np.array([np.cos(angles), np.sin(angles)]).T @ swing).max(1)
        expected = np.median(peaks), peaks.max()
        np.testing.assert_allclose((found["rotd50"][k], found["rotd100"][k]), expected, rtol=0.01)


def check_curved_fault():
    """60 segments along a quarter of a circle are too many, so strips follow it."""
    angles = np.linspace(0, 90, 60)
    folders.write_fault_run([((1.8 * np.sin(np.radians(a)), 1.8 * np.cos(np.radians(a)), 0.3), a + 90, 90, 0.25, 0.5)
                             for a in angles])
    seissolc("fault.yaml", "--output", "curved", "--set", "end_time=0.1")
    corners = np.array(data_of("curved")["overview"]["outlines"])
    assert len(corners) == 8
    np.testing.assert_allclose(np.hypot(corners[..., 0], corners[..., 1]), 1800, atol=40)
    np.testing.assert_allclose(corners[..., 2], np.tile([-300, -300, -800, -800], (8, 1)), atol=1)


def check_crowded_section():
    Path("thin.yaml").write_text("""
mesh: {box: {x: [0, 8000], y: [0, 100], bottom: -8000, padding: false, layers: [{group: 1, top: 0, size: 100}]}}
order: 2
end_time: 0.001
materials: [{group: 1, rho: 2700, vp: 5000, vs: 2800}]
sources: [{position: [4010, 37, -4020], force: [0, 0, 1], time_function: {triangle: {center: 0.5, half_duration: 0.5}}}]
""")
    seissolc("thin.yaml", "--output", "thin")
    section = data_of("thin")["overview"]["sections"][0]
    assert section["cells"] > 30000 and 15000 < len(cells_of(section)["vs"]) < 20500, section["cells"]
    if os.environ["MPIRUN"]:
        subprocess.run(f"{os.environ['MPIRUN']} 2 \"$SEISSOLC\" thin.yaml --output thin2", shell=True, check=True)
        assert Path("thin/as_run/overview.json").read_bytes() == Path("thin2/as_run/overview.json").read_bytes()


def check_damage():
    for name, words in (("as_run/overview.json", "overview.json: is damaged"), ("surface/000003.h5", "000003.h5")):
        shutil.copytree("fault", "damaged", dirs_exist_ok=True)
        os.truncate(f"damaged/{name}", 500)
        done = subprocess.run([os.environ["SEISSOLC"], "report", "damaged"], capture_output=True, text=True)
        assert done.returncode == 2 and words in done.stderr, done


folders.write_fault_run()
seissolc("fault.yaml", "--output", "fault")
data = data_of("fault")
check_outlines(data["overview"])
check_sections(data["overview"])
check_movie(data["movie"])
check_measures(data)
check_response_spectrum()
check_damage()
check_curved_fault()
check_crowded_section()
