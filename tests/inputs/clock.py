"""t = 0 is the origin time in every output and input, and the samples hold the waves.

A blast in water, whose pulse is even about t = 0, gives a pressure that crosses 0 at the distance over the speed.
"""

import json
import math
import shutil
from pathlib import Path

import h5py
import numpy as np
import obspy
from running import attempt, misfit, summary

ARRIVAL, END = 0.5, 1.2
CONFIG = {
    "mesh": {
        "box": {
            "x": [-1500, 1500],
            "y": [-1500, 1500],
            "bottom": -3000,
            "padding": False,
            "layers": [{"group": 1, "top": 0, "size": 500}],
        }
    },
    "order": 4,
    "end_time": END,
    "materials": [{"group": 1, "rho": 1000, "vp": 1500, "vs": 0}],
    "sources": [
        {
            "position": [-370, 20, -1480],
            "pressure": 1e12,
            "time_function": {"gaussian": {"center": 0, "sigma": 0.25}, "low_pass": 2},
        }
    ],
    "receivers": {"interval": 0.02, "points": {"ear": [380, 20, -1480]}},
    "output": {
        "seismograms": {"formats": ["csv", "sac", "hdf5"], "quantities": ["pressure"]},
        "surface": {"interval": 0.5, "variables": ["velocity"]},
        "energy": {"interval": 0.5},
    },
    "checkpoint": {"at_end": True},
}
Path("c.yaml").write_text(json.dumps(CONFIG))


def run(out, *settings, command=("c.yaml",), status=0):
    done = attempt(*command, "-o", out, *(word for setting in settings for word in ("--set", setting)))
    assert done.returncode == status, done.stderr
    return done.stderr


def record(out):
    table = np.genfromtxt(f"{out}/receivers/ear.csv", delimiter=",", names=True)
    return table["t"], table["p"]


def snapshot(out, number):
    with h5py.File(f"{out}/surface/{number:06}.h5") as file:
        return file.attrs["time"], file["velocity"][()]


run("out")
t, p = record("out")
assert t[0] < -0.9 and 0 in t and abs(t[-1] - END) < 1e-12 and summary("out")["first_time"] == t[0]
swing = slice(p.argmax(), p.argmin())
assert abs(np.interp(0, -p[swing], t[swing]) - ARRIVAL) < 0.01
with h5py.File("out/receivers.h5") as file:
    assert np.allclose(file["time"], t)
trace = obspy.read("out/receivers/ear.p.sac")[0]
assert np.allclose(trace.times("timestamp"), t, atol=1e-6) and trace.stats.sac.o == 0
rows = np.genfromtxt("out/energy.csv", delimiter=",", names=True)["t"]
assert rows[0] == t[0] and 0 <= rows[rows >= 0][0] < 0.05 and rows[-1] >= END

# The same run, late enough to need no early start.
run("late", "sources.0.delay=2", f"end_time={END + 2}")
late_t, late_p = record("late")
assert late_t[0] == 0 and misfit(p, late_p[-len(p) :]) < 1e-2
assert snapshot("out", 2)[0] == 1 and misfit(snapshot("out", 2)[1], snapshot("late", 6)[1]) < 1e-2

run("resumed", "end_time=0.3")
run("resumed", command=("c.yaml", "--restart"))
assert misfit(record("resumed")[1], p) < 1e-3 and np.array_equal(record("resumed")[0], t)
assert misfit(snapshot("resumed", 2)[1], snapshot("out", 2)[1]) < 1e-3


def misfit_to(name, times, values, *settings):
    Path(name).mkdir()
    np.savetxt(f"{name}/ear.csv", np.c_[times, values], delimiter=",", header="t,p", comments="")
    return misfit_of(name, *settings)


def misfit_of(name, *settings):
    run(f"{name}-out", *PLAIN, *settings, command=("adjoint", "c.yaml", "--data", name))
    return summary(f"{name}-out")["misfit"]


PLAIN = ("output.surface=null", "checkpoint=null", "sources.0.time_function.low_pass=null", "adjoint.in_fluid=pressure")
run("bare", *PLAIN)
t, p = record("bare")
energy = np.trapezoid(p**2, t) / 2
assert misfit_to("from-origin", t[t >= 0], p[t >= 0]) < 1e-12 * energy
Path("sac").mkdir()
shutil.copy("bare/receivers/ear.p.sac", "sac")
assert misfit_of("sac") < 1e-9 * energy
after = t >= ARRIVAL - 1e-9
windowed = misfit_to("silence", t, 0 * p, f"adjoint.windows=[[{ARRIVAL - 0.01}, 9]]")
assert abs(windowed / (np.trapezoid(p[after] ** 2, t[after]) / 2) - 1) < 1e-3

assert "alias" in run("coarse", "receivers.interval=0.6", status=2)
run("chosen", *PLAIN, "receivers.interval=null")
assert summary("chosen")["sample_interval"] == 0.05
assert abs(abs(record("chosen")[1]).max() / abs(p).max() - 1) < 0.01

# A dated blast. Its moment is in a file of samples, and has risen halfway after 1 s.
rise = [math.erfc((1 - 0.01 * step) / (0.25 * math.sqrt(2))) / 2 for step in range(220)]
np.savetxt("moment.txt", rise, header="DT = 0.01")
keys = "time shift: -1\nhalf duration: 0\nlatorUTM: 20\nlongorUTM: -370\ndepth: 1.48\n"
tensor = "Mrr: 1e19\nMtt: 1e19\nMpp: 1e19\nMrt: 0\nMrp: 0\nMtp: 0\n"
Path("CMTSOLUTION").write_text(f"PDE 2020 3 14 15 9 26.53 0 0 0 0 0 SEA\n{keys}{tensor}moment.txt\n")
run("dated", "output.surface=null", "sources=[{file: CMTSOLUTION}]")
trace = obspy.read("dated/receivers/ear.p.sac")[0]
assert np.allclose(trace.times(reftime=obspy.UTCDateTime("2020-03-14T15:09:26.53")), record("dated")[0], atol=1e-6)
assert misfit(trace.data[-100:], p[-100:]) < 1e-2
