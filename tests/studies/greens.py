"""Green's functions against direct runs: under a hill, in layers with a low Q, on a map whose north is turned."""

import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import h5py
import numpy as np
import obspy
from studying import event, index, launching, run, write_config

x, y = (axis.ravel() for axis in np.meshgrid(*[np.linspace(-2000, 2000, 21)] * 2))
np.savetxt("hill.xyz", np.c_[x, y, 250 * np.exp(-((x - 200) ** 2 + y**2) / 900**2)], fmt="%.2f")
LON, LAT = 29.5, 60.2  # The zone's north is 2.2 degrees off there.
EVENTS = [
    event("deep", LON - 0.0023, LAT + 0.0011, 1530, half=1, shift=0.27),
    event("shallow", LON + 0.0031, LAT - 0.0007, 480, (2, 2, 1, 0, -1, 1), half=1.1, shift=-0.1, day=2),
    event("pair", LON, LAT, 1400, half=1.2, day=3) + event("pair", LON + 0.002, LAT, 1700, half=1, shift=0.6, day=3),
]
Path("events.cmt").write_text("".join(EVENTS))
LAYERS = [
    {"group": 1, "top": {"file": "hill.xyz", "coordinates": "m"}, "size": 600},
    {"group": 2, "top": -800, "size": 800},
]
MODEL = {
    "projection": {"crs": "EPSG:32635", "origin": [LON, LAT]},
    "mesh": {"box": {"x": [-1800, 1800], "y": [-1800, 1800], "bottom": -2600, "padding": False, "layers": LAYERS}},
    "materials": [
        {"group": 1, "rho": 2300, "vp": 3600, "vs": 2000, "qp": 30, "qs": 15},
        {"group": 2, "rho": 2700, "vp": 5000, "vs": 2900, "qp": 50, "qs": 25},
    ],
    "order": 4,
    "precision": "single",
    "end_time": 2.2,
    "sources": [{"file": "events.cmt", "event": "each", "convention": "gcmt"}],
    "receivers": {"points": {"top": {"x": 1130, "y": -870, "depth": 0}, "well": [-1200, 1050, -350]}},
    "output": {
        "seismograms": {"formats": ["csv", "sac", "hdf5"], "quantities": ["velocity", "displacement", "acceleration"]}
    },
}
CONFIG = write_config("quakes.yaml", MODEL)
TOP, WELL = (launching.settings(f"receivers.points.{other}=null") for other in ("well", "top"))
GRID = "greens.grid={x: [-600, 600], y: [-600, 600], z: [-2200, -801, -799, 100], spacing: 300}"


def start_greens(folder, *options, ranks=1):
    launcher = [*shlex.split(os.environ["MPIRUN"]), str(ranks)] if ranks > 1 else []
    return launching.launch([*launcher, os.environ["SEISSOLC"], "greens", CONFIG, "--output", folder, *options])


def greens(folder, *options, ranks=1, status=0):
    return launching.finish(start_greens(folder, *options, ranks=ranks), status)


def expect_close(folder, expected, station, events=("events/deep", "events/shallow", "events/pair")):
    """In velocity, displacement and acceleration."""
    for name in events:
        found, wanted = (record(Path(top, name), station) for top in (folder, expected))
        assert np.array_equal(found[:, 0], wanted[:, 0])
        misfits = [misfit(found[:, k : k + 3], wanted[:, k : k + 3]) for k in (1, 4, 7)]
        print(f"{folder}/{name} at {station}: {', '.join(f'{100 * m:.2f}%' for m in misfits)}")
        assert np.max(misfits) < 0.01
        v, step = found[:, 1:4], found[1, 0] - found[0, 0]
        assert misfit(found[2:-2, 7:], (8 * (v[3:-1] - v[1:-3]) - (v[4:] - v[:-4])) / (12 * step)) < 1e-3


def record(folder, station):
    return np.loadtxt(folder / "receivers" / f"{station}.csv", delimiter=",", skiprows=1)


def misfit(found, wanted):
    return np.linalg.norm(found - wanted) / np.linalg.norm(wanted)


def they_agree_with_direct_runs():
    run("direct", CONFIG)
    greens("at_events", *TOP)
    assert not list(Path("at_events").rglob("reciprocal.h5"))
    run("made", CONFIG, *TOP, "--greens", "at_events")
    expect_close("made", "direct", "top")
    assert index("made") == index("direct")
    found, wanted = (obspy.read(f"{top}/events/shallow/receivers/top.vx.sac")[0].stats for top in ("made", "direct"))
    assert (found.starttime, found.npts, found.channel) == (wanted.starttime, wanted.npts, wanted.channel)
    for key in ("evla", "evlo", "evdp", "stla", "stel", "mag", "cmpaz"):
        assert np.isclose(found.sac[key], wanted.sac[key]), key
    assert abs(found.sac.cmpaz - 90) > 2
    with h5py.File("made/events/pair/receivers.h5") as made, h5py.File("direct/events/pair/receivers.h5") as direct:
        assert made["velocity"].shape[1:] == direct["velocity"].shape[1:]
        assert made.attrs["start_time"] == direct.attrs["start_time"]


def a_grid_serves_any_place_in_it():
    greens("on_grid", *WELL, "--set", GRID)
    assert "warning" not in run("between", CONFIG, *WELL, "--greens", "on_grid/greens.h5")
    expect_close("between", "direct", "well")
    pulse = "time_function: {brune: {corner_frequency: 2, start: 0.2}, low_pass: 0.55}"
    source = f"sources=[{{x: 410, y: -130, z: -1010, strike: 30, dip: 50, rake: 100, magnitude: 3, {pulse}}}]"
    options = [*WELL, *launching.settings(source, "end_time=1.6", "attenuation.band=[0.009, 0.9]")]
    assert "made with another" in run("written", CONFIG, *options, "--greens", "on_grid", status=2)
    run("written", CONFIG, *options[:-2], "--greens", "on_grid")
    run("written_direct", CONFIG, *options)
    expect_close("written", "written_direct", "well", ["."])


def bits_do_not_depend_on_ranks_or_restarts():
    options = launching.settings(GRID.replace("300", "3000"), "order=2", "end_time=0.5")
    greens("unbroken", *options)
    options += ["--restart", "--set", "checkpoint.on_usr1=stop"]
    process = start_greens("resumed", *options)
    launching.wait_until(process, Path("resumed/runs/top.x/as_run").exists)
    process.send_signal(signal.SIGUSR1)
    assert "stopped by SIGUSR1" in launching.finish(process, 1)
    greens("resumed", *options, "--groups", "2", ranks=3)
    assert Path("resumed/greens.h5").read_bytes() == Path("unbroken/greens.h5").read_bytes()
    run("on_ranks", CONFIG, *TOP, "--greens", "at_events", ranks=2)
    assert subprocess.run(["diff", "-r", "on_ranks", "made"], check=False).returncode == 0


def what_they_cannot_give_is_refused():
    def refusal(store, *settings):
        message = run("bad", CONFIG, "--greens", store, *launching.settings(*settings), status=2)
        assert not Path("bad").exists()
        return message

    def source(place, kind="pressure: 1e9", sigma=0.5, center=2):
        pulse = f"{{gaussian: {{center: {center}, sigma: {sigma}}}}}"
        return f"sources=[{{position: {place}, {kind}, time_function: {pulse}}}]"

    alone = WELL[1]
    assert "receiver 'top' at" in refusal("on_grid")
    assert "not among the places" in refusal("at_events", source([0, 0, -1000]))
    assert "spans x -600 to 600" in refusal("on_grid", alone, source([700, 0, -1000]))
    assert "the material jumps" in refusal("on_grid", alone, source([0, 0, -800]))
    assert "too coarse" in refusal("unbroken", "end_time=0.5", source([450, -410, -100], center=0))
    assert "add `low_pass" in refusal("on_grid", alone, source([0, 0, -1000], sigma=0.2))
    assert "for moments" in refusal("on_grid", alone, source([0, 0, -1000], "force: [0, 0, 1]"))
    assert "end by" in refusal("at_events", TOP[1], "end_time=4")
    assert "made with another" in refusal("at_events", "materials.1.vs=2800")
    assert "no whole file" in refusal("made/events/deep/receivers.h5")
    assert "cannot open" in refusal("made")
    assert "lies where results go" in run("at_events", CONFIG, *TOP, "--greens", "at_events", status=2)
    assert "give the time" in greens("bad", "--set", "end_time=auto", status=2)
    assert "rising" in greens("bad", "--set", GRID.replace("-2200, -801", "-801, -2200"), status=2)
    assert "over the limit" in greens("bad", "--set", GRID.replace("300", "1e-9"), status=2)


def a_changed_file_of_the_model_is_refused():
    def expect_noticed(path, old, new, *options):
        whole = Path(path).read_text()
        assert old in whole
        Path(path).write_text(whole.replace(old, new, 1))
        assert f"{path}: has changed since" in run("bad", *options, status=2)
        Path(path).unlink()
        run("bad", *options, "--check")
        Path(path).write_text(whole)

    expect_noticed("hill.xyz", " 0.0", " 9.0", CONFIG, *TOP, "--greens", "at_events")
    Path("rock.yaml").write_text("!Include inner.yaml\n")
    Path("inner.yaml").write_text("!ConstantMap\nmap: {rho: 2700, lambda: 2e10, mu: 2e10}\n")
    options = [*TOP, *launching.settings("materials.1={group: 2, easi: rock.yaml}", "order=2", "end_time=0.1")]
    greens("of_easi", *options, ranks=2)
    expect_noticed("inner.yaml", "2700", "2800", CONFIG, *options, "--greens", "of_easi")


def each_side_of_the_sea_floor_has_its_own():
    layers = [{"group": 1, "top": 600, "size": 400}, {"group": 2, "top": 0, "size": 400}]
    floor = {"x": 430, "y": -370, "z": 0}
    pulse = {"gaussian": {"center": 1.2, "sigma": 0.4}}
    config = {
        "mesh": {"box": {"x": [-900, 900], "y": [-900, 900], "bottom": -1200, "padding": False, "layers": layers}},
        "materials": [
            {"group": 1, "rho": 1000, "vp": 1500, "vs": 0},
            {"group": 2, "rho": 2300, "vp": 3600, "vs": 2000},
        ],
        "order": 4,
        "precision": "single",
        "end_time": 2,
        "sources": [{"position": [-310, 120, -700], "pressure": 1e9, "time_function": pulse}],
        "receivers": {"points": {"wet": floor | {"side": "fluid"}, "dry": floor}, "interval": 0.05},
        "output": {"seismograms": {"quantities": ["velocity"]}},
    }
    sea = write_config("sea.yaml", config)
    launching.finish(launching.launch([os.environ["SEISSOLC"], "greens", sea, "--output", "of_sea"]), 0)
    run("sea_made", sea, "--greens", "of_sea")
    run("sea_direct", sea)
    wet, dry = ([record(Path(top), name)[:, 1:] for top in ("sea_made", "sea_direct")] for name in ("wet", "dry"))
    print(f"at the sea floor: {misfit(*wet):.3f} and {misfit(*dry):.3f}, and {misfit(wet[1], dry[1]):.3f} between")
    assert misfit(*wet) < 0.03 and misfit(*dry) < 0.03 and misfit(wet[1], dry[1]) > 0.2


def a_damaged_file_is_refused():
    for name, value in [("grid/x", [1.0, 0]), ("points/rock", [0.0]), ("grid/ground", []), ("strain", [[1.0]])]:
        shutil.copy("on_grid/greens.h5", "damaged.h5")
        with h5py.File("damaged.h5", "r+") as file:
            del file[name]
            file[name] = value
        assert "is damaged" in run("bad", CONFIG, *WELL, "--greens", "damaged.h5", status=2)
    whole, draw = Path("at_events/greens.h5").read_bytes(), np.random.default_rng(1)
    for _ in range(12):
        changed = np.frombuffer(whole, np.uint8).copy()
        changed[draw.integers(0, 6000, 4)] = draw.integers(0, 256, 4)
        Path("damaged.h5").write_bytes(changed.tobytes())
        process = launching.start("bad", *TOP, "--greens", "damaged.h5", "--check", config=CONFIG)
        message = process.communicate(timeout=launching.PATIENCE)[1]
        assert process.returncode in (0, 2), message


they_agree_with_direct_runs()
a_grid_serves_any_place_in_it()
bits_do_not_depend_on_ranks_or_restarts()
what_they_cannot_give_is_refused()
a_changed_file_of_the_model_is_refused()
each_side_of_the_sea_floor_has_its_own()
a_damaged_file_is_refused()
