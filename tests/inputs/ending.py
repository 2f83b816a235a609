"""A run that ends too soon says where its peaks are not final, and `end_time: auto` runs until they are.

The true peaks are those of a long run on the same mesh: a strip of rock with a source at one end.
"""

import json
import os
import shlex
import subprocess
from pathlib import Path

import h5py
import numpy as np
from running import attempt, summary

LENGTH, VS = 12000, 1700
CONFIG = {
    "mesh": {
        "box": {
            "x": [0, LENGTH],
            "y": [-2000, 2000],
            "bottom": -3000,
            "padding": False,
            "layers": [{"group": 1, "top": 0, "size": 1000}],
        }
    },
    "order": 4,
    "precision": "single",
    "end_time": "auto",
    "materials": [{"group": 1, "rho": 2500, "vp": 3000, "vs": VS}],
    "sources": [
        {
            "position": [1100, 130, -900],
            "moment_tensor": {"xy": 1e12, "xz": 1e12},
            "time_function": {"ricker": {"center": 0, "frequency": 0.3}},
        }
    ],
    "receivers": {"points": {"near": [1500, 300, 0], "far": [11500, 300, 0]}},
    "output": {"seismograms": {"formats": ["csv", "hdf5", "sac"]}, "surface": {"interval": 2}},
}
Path("strip.yaml").write_text(json.dumps(CONFIG))


def options(out, settings):
    return ["strip.yaml", "--output", out, *(word for setting in settings for word in ("--set", setting))]


def run(out, *settings, flags=()):
    done = attempt(*options(out, settings), *flags)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def maps(out):
    with h5py.File(f"{out}/maps.h5") as file:
        return {name: file[name][()] for name in file}


def speeds(out, name):
    table = np.genfromtxt(f"{out}/receivers/{name}.csv", delimiter=",", names=True)
    return np.hypot(np.hypot(table["vx"], table["vy"]), table["vz"])


def assert_same(out, other):
    assert summary(out)["end_time"] == summary(other)["end_time"]
    for name in ("receivers/far.csv", "receivers/near.csv", "receivers/far.vz.sac", "surface.xdmf"):
        assert Path(out, name).read_bytes() == Path(other, name).read_bytes(), name
    theirs = maps(other)
    assert all(np.array_equal(values, theirs[name]) for name, values in maps(out).items())
    with h5py.File(f"{out}/receivers.h5") as one, h5py.File(f"{other}/receivers.h5") as two:
        assert np.array_equal(one["velocity"], two["velocity"]) and np.array_equal(one["time"], two["time"])
        assert one.attrs["complete_samples"] == len(one["time"]) == len(speeds(out, "far"))


assert "had not died down" not in run("long", "end_time=26")
true = maps("long")
assert true["resolved"].all()

# At 1 s the source goes on, and at 5.5 s the far end has had only P.
for end in (1, 5.5):
    said = run("short", f"end_time={end}")
    short, about = maps("short"), summary("short")
    is_low = short["peak_velocity"] < 0.99 * true["peak_velocity"]
    assert is_low.mean() > 0.1 and not short["resolved"][is_low].any() and not short["died_down"][is_low].any()
    assert abs(about["map_share_still_moving"] - (1 - short["died_down"].mean())) < 1e-6
    assert "had not died down on" in said and "had not died down on" in about["warnings"][-1]
assert short["resolved"][short["center"][:, 0] < 4000].mean() > 0.9
assert about["receivers_still_moving"] == 1 and "at receiver 'far'," in said
assert 'Name="died_down"' in Path("short/maps.xdmf").read_text()

# The last few triangles are marked, but are worth no warning.
assert "had not died down" not in run("short", "end_time=10.15")
assert 0 < summary("short")["map_share_still_moving"] < 0.01
assert np.array_equal(maps("short")["peak_velocity"], true["peak_velocity"])

assert "when the motion has died down" in run("auto", flags=["--check"])
assert "warning" not in run("auto", "checkpoint.at_end=true")
end = summary("auto")["end_time"]
assert (LENGTH - 1100) / VS < end < 22 < summary("auto")["end_time_limit"]
assert np.array_equal(maps("auto")["peak_velocity"], true["peak_velocity"]) and maps("auto")["resolved"].all()
for name in ("near", "far"):
    whole = speeds("long", name)
    assert whole[len(speeds("auto", name)) :].max() < 0.05 * whole.max()

run("given", f"end_time={end}")
assert_same("auto", "given")
assert "already" in run("auto", flags=["--restart"])
Path("auto/summary.json").unlink()
assert "from the checkpoint" in run("auto", flags=["--restart"])
assert_same("auto", "given")

run("parts", "end_time=4", "checkpoint.at_end=true")
launcher = [*shlex.split(os.environ["MPIRUN"]), "2", os.environ["SEISSOLC"]]
subprocess.run([*launcher, *options("parts", []), "--restart"], check=True, capture_output=True)
assert_same("parts", "given")

closed = ["order=2", "mesh.box.x=[0, 3000]", "receivers=null", "boundaries={sides: periodic, bottom: free_surface}"]
assert "auto stopped at its limit" in run("closed", *closed, "output.surface=null")
assert summary("closed")["end_time"] == summary("closed")["end_time_limit"]

refused = attempt("adjoint", *options("adjoint", ["precision=double"]), "--data", "long/receivers")
assert refused.returncode == 2 and "end_time: a misfit needs" in refused.stderr, refused.stderr

# The cells at a source keep a speed after a lasting moment, which is no wave. In a small box they are a large share.
small = [
    "mesh.box={x: [-3000, 3000], y: [-3000, 3000], bottom: -4000}",
    "materials.0={group: 1, rho: 2700, vp: 6000, vs: 3400}",
    "sources.0.position=[-280, -220, -2500]",
    "sources.0.time_function={gaussian: {center: 0, sigma: 1.3}}",
    "receivers.points={near: [1500, 300, 0]}",
    "output=null",
]
assert "had not died down" not in run("small", *small)
last_s_wave = 3 * 1.3 + 5000 / 3400
assert last_s_wave < summary("small")["end_time"] < 2 * last_s_wave
assert maps("small")["died_down"].all() and speeds("small", "near")[-1] < 0.05 * speeds("small", "near").max()

# Sound that is still in the box, on its way up to an open sky, does not come back.
layers = "[{group: 2, top: 5000, size: 700}, {group: 1, top: 0, size: 1000}]"
sky = [
    f"mesh.box={{x: [0, 2000], y: [-1000, 1000], bottom: -2000, layers: {layers}}}",
    "materials.1={group: 2, rho: 1.2, vp: 340, vs: 0}",
    "receivers=null",
    "output={model: true}",
]
run("sky", *sky, "end_time=8")
run("later", *sky, "end_time=12", "time_stepping.reuse=sky")
is_final = maps("sky")["sound_died_down"] > 0
assert is_final.mean() > 0.9
assert np.array_equal(maps("sky")["peak_pressure"][is_final], maps("later")["peak_pressure"][is_final])
