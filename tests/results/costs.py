"""What runs take, in calls, memory and disk, and their refusal when that is too much. Nothing is timed."""

import os
import re
import resource
import subprocess
from pathlib import Path
from typing import NamedTuple

import h5py
import launching
import numpy as np
from launching import settings

Path("box.yaml").write_text("""
mesh:
  box: {x: [-2000, 2000], y: [-2000, 2000], bottom: -4000, padding: false, layers: [{group: 1, top: 0, size: 2000}]}
order: 2
backend: simd
end_time: 1
materials: [{group: 1, rho: 2700, vp: 6000, vs: 3464}]
sources: [{position: [130, -70, -2115], moment_tensor: {xz: 1e12}, time_function: {gaussian: {center: 2, sigma: 0.4}}}]
receivers: {interval: 0.02, points: {a: [910, 420, -630]}}
""")


class Outcome(NamedTuple):
    text: str
    writes: int
    peak_bytes: int


def run(*arguments, status=0, limit=None):
    """`limit` is a resource and its bytes, as ulimit sets them."""

    def set_limit():
        if limit:
            resource.setrlimit(limit[0], (limit[1], limit[1]))

    command = [os.environ["SEISSOLC"], *arguments]
    child = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, preexec_fn=set_limit)
    text = child.stdout.read()
    os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
    writes = re.search(r"syscw: (\d+)", Path(f"/proc/{child.pid}/io").read_text())
    _, ending, usage = os.wait4(child.pid, 0)
    assert os.waitstatus_to_exitcode(ending) == status, text
    return Outcome(text, int(writes[1]), 1024 * usage.ru_maxrss)


def grid(across, along):
    return f"receivers.grids.g={{from: [-1900, -1900], to: [1900, 1900], count: [{across}, {along}], depth: 10}}"


def check_many_receivers():
    """Their 35 MB of samples are more than wait in memory."""
    quantities = ["stress", "velocity", "displacement", "acceleration"]
    common = ["receivers.points=null", f"output.seismograms={{formats: [hdf5], quantities: {quantities}}}"]
    many = run("box.yaml", "--output", "many", *settings(*common, grid(75, 75)))
    run("box.yaml", "--output", "corners", *settings(*common, grid(2, 2)))
    assert "while samples wait" in run("box.yaml", "--check", *settings(*common, grid(75, 75))).text
    assert many.writes < 75 * 75 / 10, many.writes
    with h5py.File("many/receivers.h5") as all_of, h5py.File("corners/receivers.h5") as corners:
        for name in quantities:
            assert np.array_equal(all_of[name][[0, 74, 75 * 74, 75 * 75 - 1]], corners[name])
            assert np.any(all_of[name][:, -1], axis=1).all()


def check_report_is_counted():
    run("box.yaml", "--output", "timed")
    assert launching.summary("timed")["seconds"]["report"] > 0


def check_disk_forecast():
    """The files are shorter than a block."""
    water = "materials=[{group: 1, rho: 1000, vp: 1500, vs: 0}]", "sources.0.moment_tensor={xx: 1, yy: 1, zz: 1}"
    sound = "output={seismograms: {formats: [csv], quantities: [pressure]}, audio: {}}"
    for folder, keys in {"sac": ["output.seismograms.formats=[sac]"], "wav": [*water, sound]}.items():
        arguments = ["box.yaml", "--output", folder, *settings(grid(16, 16), *keys)]
        foretold = 1e6 * float(re.search(r"results +about (\S+) MB", run(*arguments, "--check").text)[1])
        run(*arguments)
        taken = sum(-(-path.stat().st_size // 4096) * 4096 for path in Path(folder).rglob("*"))
        assert 0.95 * taken < foretold < 1.2 * taken, (folder, foretold, taken)


def check_early_refusal():
    """A mesh of these cells would alone take hundreds of megabytes."""
    limit = (resource.RLIMIT_AS, 2 * 10**9)
    bricks = ["order=4", "mesh.box.layers.0.size=40"]
    region = ["order=4", "mesh.box.refine=[{center: [0, 0, -9], size: 20, grading: 0.01}]"]
    with h5py.File("large.h5", "w") as file:
        file["connect"] = np.zeros((10**6, 4), np.uint8)
    for keys in (bricks, [*bricks, "mesh.box.padding=true"], region, ["order=4", "mesh={file: large.h5}"]):
        refused = run("box.yaml", *settings(*keys), status=2, limit=limit)
        assert "this run needs at least" in refused.text and refused.peak_bytes < 1.5e8, refused
    assert not Path("out").exists()
    small = (resource.RLIMIT_DATA, 10**8)
    keys = settings("order=4", "mesh.box.layers.0.size=200")
    assert "this run needs at least" in run("box.yaml", *keys, status=2, limit=small).text
    assert "ulimit leaves" in run("box.yaml", *keys, "--check", limit=small).text


def check_adjoint_under_a_limit():
    run("box.yaml", "--output", "observed")
    adjoint = ["adjoint", "box.yaml", "--data", "observed", "--output", "gradient"]
    for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA):
        run(*adjoint, limit=(kind, 10**9))
        assert 3e8 < launching.summary("gradient")["adjoint"]["budget_bytes"] < 7.5e8
    greedy = settings("order=4", "mesh.box.layers.0.size=330", "end_time=20", "adjoint.memory_gb=9")
    assert "lower adjoint.memory_gb" in run(*adjoint, *greedy, status=2, limit=(resource.RLIMIT_AS, 10**9)).text
    crowded = settings(grid(50, 50), "receivers.interval=1e-4")
    assert "adjoint.memory_gb" in run(*adjoint, *crowded, status=1, limit=(resource.RLIMIT_AS, 10**9)).text


check_early_refusal()
check_adjoint_under_a_limit()
check_report_is_counted()
check_disk_forecast()
check_many_receivers()
