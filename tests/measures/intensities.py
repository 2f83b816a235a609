"""Intensity measures at stations and on the map are those that pyrotd and NumPy find in a finely sampled record."""

import json
from pathlib import Path

import h5py
import numpy as np
import pyrotd
from cases import HALF_SPACE, expect_below, record, refused, run, table

PERIODS = [0.1, 0.3, 0.7, 1, 2.5, 8]
DAMPING = 0.07
FINE = 0.005  # The time step, so that these samples miss the small jumps between steps.
CASE = HALF_SPACE | {"end_time": 5, "time_stepping": {"dt": FINE}}
ASKED = {"periods": PERIODS, "damping": DAMPING}
PLAIN = ["pga", "pgv", "pgd", "arias", "duration_5_95"]
SPECTRAL = [f"rotd{rank}_{period}" for period in PERIODS for rank in (50, 100)]
FLAGS = [f"resolved_{period}" for period in PERIODS]
pyrotd.processes = 1


def spectrum_of(acceleration, period, damping):
    """RotD50 and RotD100. pyrotd's record is periodic, so it needs time to ring down."""
    samples = acceleration.shape[1]
    padded = np.zeros((2, 2 ** int(np.ceil(np.log2(samples + 2 * period / damping / FINE)))))
    padded[:, :samples] = acceleration
    padded[:, samples - 1] /= 2
    return list(pyrotd.calc_rotated_spec_accels(FINE, *padded, [1 / period], damping, percentiles=[50, 100]).spec_accel)


def measures_of(folder, name):
    velocity = record(folder, name, "vx vy")
    acceleration = np.gradient(velocity, FINE, axis=1)
    peaks = [np.hypot(*motion).max() for motion in (acceleration, velocity, record(folder, name, "ux uy"))]
    husid = np.cumsum(np.sum(acceleration**2, axis=0)) * FINE
    start, end = np.interp([0.05, 0.95], husid / husid[-1], np.arange(len(husid)) * FINE)
    values = [*peaks, np.pi / (2 * 9.80665) * husid[-1], end - start]
    for period in PERIODS:
        values += spectrum_of(acceleration, period, DAMPING)
    return np.array(values)


def compare(label, found, expected):
    errors = np.abs(np.array(found) / expected - 1).max(axis=0)
    print(dict(zip(PLAIN + SPECTRAL, np.round(100 * errors, 2).tolist(), strict=True)))
    expect_below(f"{label}, spectra", errors[len(PLAIN) :].max(), 0.01)
    expect_below(f"{label}, others", errors[: len(PLAIN)].max(), 0.01)


def rows_of(folder):
    rows = table(f"{folder}/intensities.csv")
    assert list(rows.dtype.names) == ["name", *PLAIN, *SPECTRAL, *FLAGS]
    return [[row[column] for column in PLAIN + SPECTRAL] for row in rows]


run("places", HALF_SPACE, end_time=0.01)
with h5py.File("places/maps.h5") as maps:
    chosen = list(range(5, len(maps["center"]), 37))
    points = {f"at{n}": maps["center"][n].tolist() for n in chosen}

output = {"intensities": ASKED, "seismograms": {"quantities": ["velocity", "displacement"]}}
messages = run("fine", CASE, receivers={"points": points, "interval": FINE}, output=output)
expected = np.array([measures_of("fine", name) for name in points])
compare("stations", rows_of("fine"), expected)

# The default interval has ten samples or so in a period.
for name, keys in {"usual": {}, "single": {"precision": "single"}}.items():
    run(name, CASE, receivers={"points": points}, output={"intensities": ASKED}, **keys)
    compare(f"{name} stations", rows_of(name), expected)
    with h5py.File(f"{name}/maps.h5") as maps:
        assert np.array_equal(maps["center"][chosen], list(points.values())) and maps.attrs["damping"] == DAMPING
        compare(f"{name} map", np.transpose([maps[layer][chosen] for layer in PLAIN + SPECTRAL]), expected)
        for period, flag in zip(PERIODS, FLAGS, strict=True):
            assert np.array_equal(maps[flag], maps["resolved_frequency"][:] * period >= 1)
            assert np.array_equal(maps[flag][chosen], table(f"{name}/intensities.csv")[flag])
        assert not maps[FLAGS[0]][:].any() and maps[FLAGS[-1]][:].all()
assert "will be marked" in messages

run("finer", CASE, receivers={"points": points, "interval": 0.0013}, output={"intensities": ASKED})
compare("finer than the steps", rows_of("finer"), expected)

# A run that ends amid the shaking leaves a slow oscillator its peak to come.
run("cut", CASE, end_time=2.2, receivers={"points": points, "interval": FINE}, output=output)
slowest = np.array([measures_of("cut", name) for name in points])[:, [PLAIN.index("pgd"), -1]]
assert np.median(slowest[:, 1] / slowest[:, 0]) > 2 * (2 * np.pi / PERIODS[-1]) ** 2
expect_below("ringing at stations", np.abs(np.array(rows_of("cut"))[:, -1] / slowest[:, 1] - 1).max(), 0.01)
with h5py.File("cut/maps.h5") as maps:
    expect_below("ringing on the map", np.abs(maps[SPECTRAL[-1]][chosen] / slowest[:, 1] - 1).max(), 0.01)

# SAC has floats. The displacement is recorded unasked.
output = {"intensities": ASKED | {"on_maps": False}, "seismograms": {"quantities": ["stress"], "formats": ["sac"]}}
run("floats", CASE, receivers={"points": points}, output=output)
compare("from SAC", rows_of("floats"), expected)
assert "pga" not in h5py.File("floats/maps.h5")

# Near a source the velocity has a sawtooth from step to step. Samples that all fall on short steps miss it.
pulse = {"gaussian": {"center": 1.8, "sigma": 0.45}}
shallow = HALF_SPACE["sources"][0] | {"position": [170, -80, -480], "time_function": pulse}
near = HALF_SPACE | {"end_time": 3.5, "sources": [shallow]}
points = {"over": [30, 20, 0], "beside": [400, -300, 0], "well": [250, 100, -350]}
output = {"seismograms": {"quantities": ["velocity", "displacement"]}}
steps = {"time_stepping": {"dt": FINE / 8}, "end_time": 3.5 + FINE / 16}
run("short", near | steps, receivers={"points": points, "interval": FINE}, output=output)
expected = np.array([measures_of("short", name) for name in points])
output = {"intensities": ASKED, "seismograms": {"quantities": ["velocity", "acceleration"]}}
run("near", near, receivers={"points": points, "interval": 0.05}, output=output)
errors = np.abs(np.array(rows_of("near")) / expected - 1).max(axis=0)
print(dict(zip(PLAIN + SPECTRAL, np.round(100 * errors, 2).tolist(), strict=True)))
expect_below("near a source", errors.max(), 0.02)
found = np.array([record("near", name, "ax ay az") for name in points])
slopes = np.array([np.gradient(record("short", name, "vx vy vz"), FINE, axis=1)[:, ::10] for name in points])
expect_below("the acceleration's record there", np.linalg.norm(found - slopes) / np.linalg.norm(slopes), 0.05)

# The report's spectra need no key there, and no record of the displacement.
run("plain", near, receivers={"points": points})
page = Path("plain/report.html").read_text()
for shown in json.JSONDecoder().raw_decode(page, page.index('{"folder"'))[0]["traces"]["receivers"]:
    acceleration = np.gradient(record("short", shown["name"], "vx vy"), FINE, axis=1)
    response = shown["response"]
    expected = [spectrum_of(acceleration, period, 0.05) for period in np.geomspace(*response["periods"], 4)]
    found = np.transpose([response["rotd50"][::9], response["rotd100"][::9]])
    expect_below(f"the report's spectra at {shown['name']}", np.abs(found / expected - 1).max(), 0.02)

with_points = HALF_SPACE | {"receivers": {"points": points}}
refused("given twice", with_points, output={"intensities": {"periods": [1, 2, 1.0]}})
refused("more than 128", with_points, output={"intensities": {"periods": list(range(1, 130))}})
refused("damping", with_points, output={"intensities": {"damping": 5}})
refused("maps are off", HALF_SPACE, output={"intensities": {"on_maps": False}})
