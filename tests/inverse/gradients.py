"""The misfit against SciPy's, and the gradient against changes of the misfit, all through the command line."""

import csv
import xml.etree.ElementTree as xml
from pathlib import Path

import h5py
import numpy as np
import obspy
from running import STATIONS, adjoint, forward, read, run, summary, write_cells
from scipy import signal

NAMES = ["xx", "yy", "zz", "xy", "yz", "xz"]
MOMENT, FORCE, PULSE = np.array([1, -2, 0.5, 3, 1, -1]) * 1e12, np.array([1, -2, 0.5]) * 1e9, np.array([0, 1, 3, 2, 0])
TRUTH = {"materials.0.vs": 3200, "materials.1.vp": 2900, "sources.0.moment_tensor.xy": 2e12}
PROCESSING = {
    "windows": [[0.3, 1.1], [1.2, 1.9]],
    "taper": 0.15,
    "band": [0.4, 3],
    "band_order": 3,
    "in_fluid": "pressure",
    "weights": {"vz": 2, "p": 1e-13},
    "stations": {"deep": {"weight": 3, "weights": {"vx": 0}, "windows": [[0.5, 1.7]]}},
    "time_function_interval": 0.2,
}
random = np.random.default_rng(9)


def table(folder, name):
    return np.genfromtxt(f"{folder}/receivers/{name}.csv", delimiter=",", names=True)


def integral(values):
    return 0.02 * (values.sum() - (values[0] + values[-1]) / 2)


def processed_misfit(folder, name):
    ours, theirs = table(folder, name), table("truth", name)
    t, sections = ours["t"], signal.butter(3, [0.4, 3], "bandpass", fs=50, output="sos")
    spans = [[0.5, 1.7]] if name == "deep" else PROCESSING["windows"]
    window = sum(np.sin(np.pi / 2 * np.clip(np.minimum(t - a, b - t) / 0.15, 0, 1)) ** 2 for a, b in spans)
    weights = {"deep": {"vy": 3, "vz": 6}, "hydro": {"szz": 1e-13}}.get(name, {"vx": 1, "vy": 1, "vz": 2})
    total = 0
    for column, weight in weights.items():
        filtered = signal.sosfilt(sections, signal.sosfilt(sections, ours[column] - theirs[column])[::-1])[::-1]
        total += weight * integral((window * filtered) ** 2) / 2
    return total


def expect_close(found, expected, tolerance):
    error = np.abs(found - expected).max() / np.abs(expected).max()
    assert error <= tolerance, error


def expect_same_gradient(folder, expected, tolerance):
    for group in ("cells", "sources"):
        for name, values in read(f"{expected}/gradient.h5", group).items():
            expect_close(read(f"{folder}/gradient.h5", group)[name], values, tolerance)


def the_misfit_is_as_documented():
    adjoint("plain", "truth/receivers")
    squares = [(table("plain", s)[c] - table("truth", s)[c]) ** 2 for s in STATIONS for c in ("vx", "vy", "vz")]
    expect_close(np.float64(summary("plain")["misfit"]), sum(map(integral, squares)) / 2, 1e-12)
    parts = np.genfromtxt("base/misfits.csv", delimiter=",", names=True, dtype=None, encoding="utf-8")
    assert list(parts["name"]) == STATIONS and list(parts["traces"]) == [3, 2, 3, 1]
    for part in parts:
        expect_close(part["misfit"], processed_misfit("base", part["name"]), 1e-10)
    expect_close(parts["misfit"].sum(), summary("base")["misfit"], 1e-14)
    assert parts["misfit"].min() > 1e-3 * parts["misfit"].max(), "each station must count"


def remainders_fall_at_second_order(base, settings, only=None):
    cells, of_cells = read(f"{base}/as_run/model.h5", "cells"), read(f"{base}/gradient.h5", "cells")
    of_sources = read(f"{base}/gradient.h5", "sources")
    assert len(summary(base)["clusters"]) >= 2 and len(set(cells["cluster"])) >= 2

    def material(name):
        step = cells[name] * random.uniform(-0.5, 1, len(cells[name]))
        changed = lambda h: {"materials": write_cells("changed.h5", cells | {name: cells[name] + h * step})}  # noqa: E731
        return name, changed, of_cells[name] @ step

    turn, push, bump = 1e12 * random.normal(size=6), 1e9 * random.normal(size=3), np.array([0, 1, -2, 1.5, 0])
    cases = [
        *map(material, ("rho", "vp", "vs")),
        (
            "moment tensor",
            lambda h: {"sources.0.moment_tensor": dict(zip(NAMES, MOMENT + h * turn, strict=True))},
            of_sources["moment_tensor"][0] @ turn,
        ),
        ("force", lambda h: {"sources.1.force": list(FORCE + h * push)}, of_sources["force"][1] @ push),
        (
            "time function",
            lambda h: {"sources.1.time_function.sampled.values": list(PULSE + h * bump)},
            of_sources["time_function"][1, :5] @ bump,
        ),
    ]
    for name, changed, slope in cases:
        if only and name not in only:
            continue
        remainders = []
        for h in (4e-3, 4e-4, 4e-5):
            reused = {"time_stepping.reuse": base, "output.seismograms.formats": ["csv"]}
            forward("step", settings | reused | changed(h))
            assert all(summary("step")[key] == summary(base)[key] for key in ("dt", "clusters"))
            misfit = sum(processed_misfit("step", s) for s in STATIONS)
            remainders.append(abs(misfit - summary(base)["misfit"] - h * slope))
        orders = -np.diff(np.log10(remainders))
        print(f"Taylor test of {name}: orders {orders.round(3)}")
        assert np.abs(orders - 2).max() < 0.05


def padding_and_a_source_on_a_vertex_keep_it_exact():
    padded = {"mesh.box.padding": True, "sources.1.position": [1500, 1500, -1000]}
    assert "padding " in adjoint("padded", "truth/receivers", padded | {"adjoint": PROCESSING})
    remainders_fall_at_second_order("padded", padded, only=("vs", "force"))
    adjoint("padded3", "truth/receivers", padded | {"adjoint": PROCESSING}, ranks=3)
    assert Path("padded3/gradient.h5").read_bytes() == Path("padded/gradient.h5").read_bytes()


def ranks_and_budgets_give_the_same_bits():
    plan = summary("base")["adjoint"]
    for ranks in (2, 3):
        adjoint(f"on{ranks}", "truth/receivers", {"adjoint": PROCESSING}, ranks=ranks)
    adjoint("tight", "truth", {"adjoint": PROCESSING | {"memory_gb": plan["planned_bytes"] / 2e9}})
    assert summary("tight")["adjoint"]["forward_runs"] > plan["forward_runs"]
    for folder in ("on2", "on3", "tight"):
        for name in ("gradient.h5", "as_run/model.h5", "misfits.csv", "receivers/hydro.csv"):
            assert Path(folder, name).read_bytes() == Path("base", name).read_bytes(), (folder, name)
    again = {"adjoint": PROCESSING, "materials": {"file": "on2/as_run/model.h5"}, "time_stepping.reuse": "on2"}
    adjoint("again", "truth", again, ranks=3)
    expect_same_gradient("again", "base", 1e-9)


def sac_gives_what_csv_does():
    Path("sac").mkdir()
    for path in Path("truth/receivers").glob("*.sac"):
        Path("sac", path.name).write_bytes(path.read_bytes())
    adjoint("from_sac", "sac", {"adjoint": PROCESSING})
    expect_same_gradient("from_sac", "base", 1e-5)


def foreign_sac_is_turned_and_resampled():
    """Big-endian, five times as fine, with a later start, in nm/s, and with sensors that point 25 degrees off north."""

    def velocity(t):
        return 1e-3 * np.exp(-(((t - 1.1) / 0.2) ** 2)) * np.sin(np.outer([9, 13, 17], t))

    Path("foreign").mkdir()
    Path("native").mkdir()
    for name in STATIONS:
        t = 0.02 * np.arange(101)
        np.savetxt(f"native/{name}.csv", np.column_stack([t, *velocity(t)]), header="t,vx,vy,vz", delimiter=",")
        y_azimuth = obspy.read(f"truth/receivers/{name}.vy.sac", round_sampling_interval=False)[0].stats.sac.cmpaz
        x, y, z = 1e9 * velocity(0.013 + 0.004 * np.arange(600))
        for letter, azimuth, incidence in (("1", 25, 90), ("2", 115, 90), ("Z", 0, 180)):
            angle = np.radians(azimuth - y_azimuth)
            values = x * np.sin(angle) + y * np.cos(angle) if incidence == 90 else -z
            trace = obspy.Trace(values, {"station": name.upper(), "channel": f"HH{letter}", "delta": 0.004})
            trace.stats.starttime = obspy.UTCDateTime(2020, 2, 29, 23, 59, 59) + 0.013
            trace.stats.sac = {"cmpaz": azimuth, "cmpinc": incidence}
            trace.write(f"foreign/XX.{letter}.{name[::-1]}", format="SAC", byteorder=">")
    dated = {"sources.0.origin_time": "2020-02-29T23:59:59", "adjoint.data_scale": 1e-9}
    assert "do not span" in adjoint("from_foreign", "foreign", dated)
    adjoint("from_native", "native")
    expect_same_gradient("from_foreign", "from_native", 1e-5)
    expect_close(np.float64(summary("from_foreign")["misfit"]), summary("from_native")["misfit"], 1e-5)


def own_adjoint_sources_are_the_transpose():
    """The samples are linear in the sources, so any weighted sum of them is the sources times its gradient."""
    Path("own").mkdir()
    total = 0
    for name in STATIONS[1:]:
        samples = table("base", name)
        samples = {c: samples[c] for c in samples.dtype.names}
        samples["p"] = -(samples["sxx"] + samples["syy"] + samples["szz"]) / 3
        columns = {c: random.normal(size=101) / np.abs(samples[c]).max() for c in ("vz", "p", "vx", "syy")}
        rows = np.column_stack([samples["t"], *columns.values()])
        np.savetxt(f"own/{name}.csv", rows, header=" ".join(["time", *columns]))
        total += sum(integral(values * samples[c]) for c, values in columns.items())
    run("adjoint", "bay.yaml", "--adjoint-sources", "own", "-o", "from_own")
    gradient = read("from_own/gradient.h5", "sources")
    expect_close(gradient["moment_tensor"][0] @ MOMENT + gradient["force"][1] @ FORCE, total, 1e-11)
    assert summary("from_own")["misfit"] is None


def names_stay_text():
    settings = {"receivers.points": {'a, "b"': [1130, -260, -30], "=c": [210, 1180, -310]}, "end_time": 0.2}
    forward("named", settings)
    adjoint("from_named", "named", settings)
    with open("from_named/misfits.csv", newline="") as file:
        assert [(row["name"], row["traces"]) for row in csv.DictReader(file)] == [('a, "b"', "3"), ("'=c", "3")]


def the_index_fits_the_files():
    items = list(xml.parse("base/gradient.xdmf").iter("DataItem"))
    assert len(items) == 10
    for item in items:
        name, dataset = item.text.split(":")
        with h5py.File(f"base/{name}") as file:
            assert file[dataset].shape == tuple(map(int, item.get("Dimensions").split()))
            assert file.attrs["format_version"] == (1 if name == "gradient.h5" else 2)
    with h5py.File("base/gradient.h5") as file:
        corners = file["points"][()][file["connect"][()]]
        expect_close(np.linalg.det(corners[:, 1:] - corners[:, :1]) / 6, file["cells/volume"][()], 1e-12)
        expect_close(corners.mean(axis=1), file["cells/center"][()], 1e-12)


forward("truth", TRUTH)
adjoint("base", "truth/receivers", {"adjoint": PROCESSING})
the_misfit_is_as_documented()
remainders_fall_at_second_order("base", {})
padding_and_a_source_on_a_vertex_keep_it_exact()
ranks_and_budgets_give_the_same_bits()
sac_gives_what_csv_does()
foreign_sac_is_turned_and_resampled()
own_adjoint_sources_are_the_transpose()
names_stay_text()
the_index_fits_the_files()
