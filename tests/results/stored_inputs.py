"""Runs of version 1 go on with the clock, stations, sources and materials that they began with."""

import os
import shutil
from pathlib import Path

import h5py
import launching
import numpy as np

LIMIT = 1e-8
SAC_REALS, SAC_HEADER_BYTES = 70, 632
SAC_LOW_PASS = [47, 48, 49]  # Version 1 left these unset.
OLD_READERS = "as the release that began it read them"
EARLIER, LATER = (1e9, 1e9), (4e9, 4e9)


def fresh_copy():
    """A checkout has no dates. These are as the run left them: its input is older than its results."""
    shutil.rmtree("version1", ignore_errors=True)
    shutil.copytree(Path(__file__).with_name("version1"), "version1", copy_function=shutil.copyfile)
    for path in Path("version1/inputs").iterdir():
        os.utime(path, EARLIER)


def restart(name, *settings, status=0, ranks=1):
    folder = f"version1/inputs/{name}"
    process = launching.start(folder, "--restart", *launching.settings(*settings), config=f"{folder}.yaml", ranks=ranks)
    return launching.finish(process, status)


def assert_close(found, expected, what, limit=LIMIT):
    found, expected = np.nan_to_num(found), np.nan_to_num(expected)
    assert found.shape == expected.shape and np.abs(found - expected).max() <= limit * np.abs(expected).max(), what


def assert_same_table(found, expected):
    found_table, expected_table = (np.genfromtxt(path, delimiter=",", names=True) for path in (found, expected))
    for column in expected_table.dtype.names:
        assert_close(found_table[column], expected_table[column], (found, column))


def assert_same_sac(found, expected):
    a, b = found.read_bytes(), expected.read_bytes()
    assert a[4 * SAC_REALS : SAC_HEADER_BYTES] == b[4 * SAC_REALS : SAC_HEADER_BYTES], (found, "dates or codes")
    reals = (np.delete(np.frombuffer(data, "f4", SAC_REALS), SAC_LOW_PASS) for data in (a, b))
    assert np.allclose(*reals, 1e-6, 1e-6), (found, "header")
    assert_close(*(np.frombuffer(data, "f4", offset=SAC_HEADER_BYTES) for data in (a, b)), found, 1e-6)


def assert_same_hdf5(found, expected):
    with h5py.File(found) as a, h5py.File(expected) as b:
        for key in {"time", "start_time"} & set(b.attrs):
            assert a.attrs[key] == b.attrs[key], (found, key)
        for name in {"time", "velocity", "peak_velocity", "peak_displacement", "peak_pressure"} & set(b):
            assert_close(a[name][()], b[name][()], (found, name), 1e-6)


def assert_as_expected(name):
    folder = Path("version1/inputs", name)
    compare = {".csv": assert_same_table, ".sac": assert_same_sac, ".h5": assert_same_hdf5}
    paths = list((folder / "expected").rglob("*.*"))
    assert paths, f"nothing is expected of {name}"
    for path in paths:
        compare[path.suffix](folder / path.relative_to(folder / "expected"), path)


def goes_on_twice(name):
    """The second time is from a checkpoint of today's format."""
    messages = restart(name, "end_time=1.5", ranks=2), restart(name)
    assert_as_expected(name)
    return messages


def contents():
    return {path: path.read_bytes() for path in Path("version1/inputs").rglob("*") if path.is_file()}


def refused(name, *settings):
    before = contents()
    message = restart(name, *settings, status=2)
    assert contents() == before
    return message


def edit(name, old, new):
    path = Path("version1/inputs", name)
    text = path.read_text()
    assert old in text, name
    path.write_text(text.replace(old, new))
    os.utime(path, LATER)


def old_defaults_hold():
    fresh_copy()
    assert not any("as_run" in messages or OLD_READERS in messages for messages in goes_on_twice("defaults"))
    rows = Path("version1/inputs/defaults/as_run/stations.csv").read_text().splitlines()[1:]
    assert [row.split(",")[8:11] for row in rows] == [["", "", ""]] * 2, "no codes are listed"


def a_receivers_peak_before_the_checkpoint_counts():
    fresh_copy()
    restart("misread", "end_time=1.5", ranks=2)
    folder = Path("version1/inputs/misread")
    with h5py.File(folder / "checkpoint.h5") as file:
        peaks = file["receiver_peaks"][:, 0]
    names = np.genfromtxt(folder / "as_run/stations.csv", str, delimiter=",", skip_header=1, usecols=0)
    for name, peak in zip(names, peaks, strict=True):
        table = np.genfromtxt(folder / f"receivers/{name}.csv", delimiter=",", names=True)
        early = table[table["t"] < 0.9]
        assert peak >= 0.999 * np.linalg.norm([early["vx"], early["vy"], early["vz"]], axis=0).max() > 0, name


def what_is_now_read_otherwise_stays_as_it_was():
    fresh_copy()
    os.remove("version1/inputs/misread/as_run/model.h5")
    for messages in goes_on_twice("misread"):
        assert "as_run/stations.csv" in messages and OLD_READERS in messages
    for messages in goes_on_twice("old_rules"):
        assert OLD_READERS in messages


def a_real_change_is_refused():
    fresh_copy()
    for setting in (
        "receivers.points.gauge.x=300",
        "materials.1.vp=350",
        "projection.origin.0=31.251",
        "attenuation=null",
    ):
        refused("misread", setting)
    edit("commented.txt", "-300", "-310")
    assert "commented.txt is newer" in refused("misread")
    fresh_copy()
    edit("surveyed.csv", "420", "430")
    assert "other receivers" in refused("defaults")


def the_old_readers_hide_no_change():
    for name, old, new in (
        ("basin.csv", "2100", "2110"),
        ("ground.xyz", "500 85", "500 95"),
        ("in_ms.csv", "1.3", "1.2"),
    ):
        fresh_copy()
        edit(name, old, new)
        refused("old_rules")


def a_mesh_that_is_now_refused_goes_on():
    fresh_copy()
    config, folder = "version1/pieces/config.yaml", Path("version1/pieces/stopped")
    assert "touches another" in launching.finish(launching.start("anew", config=config), 2)
    for ranks, end_time in (2, 1.5), (1, 2):
        process = launching.start(folder, "--restart", "--set", f"end_time={end_time}", config=config, ranks=ranks)
        assert "touches another" in launching.finish(process)
    assert_same_table(folder / "receivers/a.csv", folder / "expected/a.csv")
    assert "all are delayed by 0.56 s" in (folder / "as_run/run.json").read_text(), "an adjoint run looks for it"


a_mesh_that_is_now_refused_goes_on()
old_defaults_hold()
a_receivers_peak_before_the_checkpoint_counts()
what_is_now_read_otherwise_stays_as_it_was()
a_real_change_is_refused()
the_old_readers_hide_no_change()
