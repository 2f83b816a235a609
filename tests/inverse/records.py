"""Records of displacement or acceleration, in other units, and with or without the sources' low-pass."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import obspy
from running import adjoint, forward, read, summary
from scipy import signal

SOURCE = {"position": [130, -270, -1370], "moment_tensor": {"xy": 3e12, "xz": 1e12}}
PLAIN = {"receivers.points": {"east": [1130, -260, -30]}, "end_time": 3.5, "projection": None, "attenuation": False}
TIMES = np.arange(-3, 9, 0.01)
IACC = 8


def settings(low_pass=None, **keys):
    pulse = {"gaussian": {"center": 0.8, "sigma": 0.15}} | ({"low_pass": low_pass} if low_pass else {})
    return PLAIN | {"sources": [SOURCE | {"time_function": pulse}], "adjoint": keys}


def motion(quantity):
    """The displacement is a Gaussian."""
    x = (TIMES - np.array([[1.5], [1.7], [2.0]])) / 0.2
    factor = {"displacement": 1, "velocity": -x / 0.2, "acceleration": (x**2 - 1) / 0.2**2}[quantity]
    return 1e-4 * factor * np.exp(-(x**2) / 2)


def write_csv(folder, values, header="t,vx,vy,vz"):
    Path(folder).mkdir()
    np.savetxt(f"{folder}/east.csv", np.column_stack([TIMES, *values]), header=header, delimiter=",", comments="")
    return folder


def write_sac(folder, values, band="HH", **header):
    Path(folder).mkdir()
    for letter, row in zip("ENZ", values, strict=True):
        trace = obspy.Trace(row, {"station": "east", "channel": band + letter, "delta": 0.01})
        trace.stats.starttime += TIMES[0]
        trace.stats.sac = header | {"nzyear": 1970, "nzjday": 1, "nzhour": 0, "nzmin": 0, "nzsec": 0, "nzmsec": 0}
        trace.write(f"{folder}/{letter}.sac", format="SAC")
    return folder


def outcome(data, keys):
    adjoint("out", data, keys)
    return np.append(read("out/gradient.h5", "sources")["moment_tensor"] * 1e12, summary("out")["misfit"])


def expect_same(found, wanted, tolerance=1e-4):
    assert np.abs(found - wanted).max() <= tolerance * np.abs(wanted).max(), (found, wanted)


def share_left(data, keys):
    adjoint("out", data, keys)
    with open("out/misfits.csv") as file:
        (row,) = csv.DictReader(file)
    return float(row["misfit"]) / float(row["misfit_at_rest"])


def every_quantity_and_unit_gives_the_same_gradient():
    wanted = outcome(write_csv("velocity", motion("velocity")), settings())
    cases = [
        (write_csv("cm", 100 * motion("displacement"), "t,ux (cm),uy (cm),uz [cm]"), {}),
        (write_csv("g", motion("acceleration") / 9.80665, "t,ax (g),ay (g),az (g)"), {}),
        (write_sac("unsaid", motion("displacement")), {"data_quantity": "displacement"}),
        (write_sac("idep", 1e9 * motion("acceleration"), idep=IACC), {"data_scale": 1e-9}),
    ]
    for data, keys in cases:
        expect_same(outcome(data, settings(**keys)), wanted)
    assert "set adjoint.data_quantity" in adjoint("out", "unsaid", settings())
    assert "set adjoint.data_scale" in adjoint("out", "idep", settings(), status=2)
    synthetic = write_sac("synthetic", motion("displacement"), "BX")
    assert "set adjoint.data_quantity" in adjoint("out", synthetic, settings(), status=2)


def data_get_the_filter_of_the_sources():
    omega = 2 * np.pi * np.fft.rfftfreq(len(TIMES), 0.01)
    _, response = signal.freqs(*signal.butter(3, 2 * np.pi * 1.2, analog=True), omega)
    for causal, gain in ((True, response), (False, np.abs(response) ** 2)):
        low_pass = {"frequency": 1.2, "order": 3, "causal": causal}
        filtered = write_csv(f"causal{causal}", np.fft.irfft(gain * np.fft.rfft(motion("velocity"))))
        expect_same(outcome("cm", settings(low_pass)), outcome(filtered, settings(low_pass, data_filtered=True)))


def copy_of(run, pattern):
    folder = Path(f"{run}-{pattern[-3:]}")
    folder.mkdir()
    for path in Path(run, "receivers").glob(pattern):
        shutil.copy(path, folder)
    return folder


def the_true_source_fits_whatever_filter_its_records_have():
    forward("raw", settings())
    forward("gentle", settings(2))
    assert share_left("gentle", settings(2)) == 0
    assert share_left(copy_of("gentle", "*.csv"), settings(2)) == 0
    assert share_left(copy_of("gentle", "*.sac"), settings(2)) < 1e-13
    for data in ("raw", copy_of("raw", "*.sac"), "gentle"):
        assert share_left(data, settings(1)) < 3e-3  # The records end early; without the filter it is 0.12.
    assert "took out frequencies" in adjoint("out", "gentle", settings(), status=2)


def the_delay_of_a_stored_run_is_taken_off_its_records():
    """The first release delayed the sources by as much as a run now starts early, and said so in these words."""
    shutil.copytree("gentle", "delayed")
    delay = -summary("gentle")["first_time"]
    warning = f"bay.yaml:21: sources: all are delayed by {delay:g} s, so that no pulse begins before t = 0"
    Path("delayed/as_run/run.json").write_text(json.dumps({"format_version": 1, "warnings": [warning]}))
    record = Path("delayed/receivers/east.csv")
    header, rows = record.read_text().splitlines()[0], np.loadtxt(record, delimiter=",", skiprows=1)
    rows[:, 0] += delay
    np.savetxt(record, rows, delimiter=",", header=header, comments="")
    assert share_left("delayed", settings(2)) == 0
    assert share_left("delayed", settings(2) | {"sources.0.delay": delay, "end_time": 3.5 + delay}) < 1e-12


every_quantity_and_unit_gives_the_same_gradient()
data_get_the_filter_of_the_sources()
the_true_source_fits_whatever_filter_its_records_have()
the_delay_of_a_stored_run_is_taken_off_its_records()
