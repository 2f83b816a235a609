"""Lower orders and late starts save work, and change neither a seismogram nor what ranks and restarts give."""

import shutil
from pathlib import Path

import h5py
import numpy as np
import runs

ROCK, SOIL, WATER = (2700, 6000, 3464), (2000, 2000, 1000), (1000, 1500, 0)
SIGMA = 0.2
PLAIN = {"lowest_order": 7, "time_stepping": {"late_starts": False}}


def config_of(box, materials, source, receivers, end_time, **more):
    return {
        "mesh": {"box": box},
        "order": 4,
        "end_time": end_time,
        "materials": [dict(material, group=n + 1) for n, material in enumerate(materials)],
        "sources": [dict({"time_function": runs.pulse_keys(SIGMA)}, **source)],
        "receivers": {"interval": 0.02, "points": {f"r{n}": place for n, place in enumerate(receivers)}},
        "output": {"model": True},
        **more,
    }


def records(config, name):
    return [runs.record(receiver, name=name) for receiver in config["receivers"]["points"]]


def steps(name):
    with h5py.File(f"{name}/as_run/model.h5") as model:
        return [model["cells"][key][:].astype(int) for key in ("cluster", "order", "start")] + [model.attrs["rate"]]


def expect_same_bits(name, expected):
    for path in [*Path(expected, "receivers").glob("*.csv"), Path(expected, "energy.csv")]:
        assert (name / path.relative_to(expected)).read_bytes() == path.read_bytes(), (name, path)


def closed_box():
    """Waves that stay in the mesh need the orders of their whole path, and not those of one crossing."""
    box = {"x": [0, 8000], "y": [0, 1000], "bottom": -1000, "layers": [{"group": 1, "top": 0, "size": 250}]}
    source = {"position": [310, 420, -530], "force": [1e9, 0, 0]}
    config = config_of(box | {"padding": False}, [runs.material_keys(ROCK)], source, [[7000, 500, -500]], 500)
    assert "\norders " in runs.command("--check", runs.save(config, "open"))
    config["boundaries"] = dict.fromkeys(("west", "east", "south", "north", "bottom"), "free_surface")
    assert "\norders " not in runs.command("--check", runs.save(config, "closed"))


def shallow_water():
    """Below its first mode the water has only the tail of Scholte's wave, which is far shorter than its sound."""
    layers = [{"group": n + 1, "top": top, "size": 500} for n, top in enumerate((0, -1000, -3000))]
    box = {"x": [-1000, 7000], "y": [-500, 500], "bottom": -5000, "layers": layers, "padding": False}
    materials = list(map(runs.material_keys, (WATER, (2000, 1900, 700), (2200, 3000, 1700))))
    source = {"position": [10, 30, -800], "moment_tensor": runs.tensor_keys(1e12 * np.eye(3))}
    source["time_function"] = runs.pulse_keys(1.15)
    config = config_of(box, materials, source, [[6000, 30, -100], [6000, 30, -530]], 20, precision="single")
    runs.run(config | PLAIN, "highest")
    assert "\norders " in runs.run(config, "tail")
    runs.judge("a tail in water", list(map(runs.misfit, records(config, "tail"), records(config, "highest"))), 0.003)


def bay(position=(330, 110, -1050)):
    """Water over lossy soil over anisotropic rock, whose head waves come first."""
    layers = [{"group": n + 1, "top": top, "size": 400} for n, top in enumerate((0, -400, -800))]
    box = {"x": [-500, 12000], "y": [-400, 400], "bottom": -2400, "layers": layers, "padding": False}
    materials = [runs.material_keys(WATER), runs.material_keys(SOIL, qp=40, qs=20), runs.material_keys(ROCK)]
    materials[2]["thomsen"] = {"epsilon": 0.3, "delta": 0.1, "gamma": 0.1}
    source = {"position": position, "moment_tensor": runs.tensor_keys(runs.TENSOR)}
    source["time_function"] = runs.pulse_keys(2 * SIGMA)
    config = config_of(box, materials, source, [[7050, 30, -650], [11000, 300, -200], [11500, -200, -1900]], 4.5)
    return config | {"attenuation": {"band": [0.1, 2]}}


def lower_orders(config):
    assert np.mean(steps("whole")[1] < 4) > 0.1
    runs.run(config | PLAIN, "highest")
    runs.judge("lower orders", list(map(runs.misfit, records(config, "whole"), records(config, "highest"))), 0.01)
    assert runs.summary("whole")["flops"] < 0.8 * runs.summary("highest")["flops"]


def late_starts(config):
    runs.run(config | {"time_stepping": {"late_starts": False}}, "early")
    runs.judge("late starts", list(map(runs.misfit, records(config, "whole"), records(config, "early"))), 1e-4)
    for name in ("early", "whole"):
        cluster, _, start, rate = steps(name)
        ticks = round(runs.summary(name)["simulated_time"] / runs.summary(name)["dt"])
        assert runs.summary(name)["cell_updates"] == np.sum(np.maximum(0, ticks - start) // rate**cluster)
    assert runs.summary("whole")["cell_updates"] < 0.92 * runs.summary("early")["cell_updates"]


def ranks_and_restarts(config):
    """The first part ends before most cells start. Its shorter run would choose other steps, but for `reuse`."""
    reusing = config | {"time_stepping": {"reuse": "whole"}}
    assert "chosen anew" not in runs.run(reusing | {"end_time": 0.6, "checkpoint": {"at_end": True}}, "parts", ranks=3)
    runs.command(runs.save(reusing, "parts"), "--output", "parts", "--restart", ranks=2)
    expect_same_bits("parts", "whole")
    runs.run(config | {"end_time": 0.01}, "alone")
    runs.run(config | {"end_time": 0.01}, "together", ranks=2)
    assert all(map(np.array_equal, steps("alone"), steps("together")))


def moved_source():
    moved = bay((7020, 20, -1700)) | {"mesh": bay()["mesh"], "end_time": 0.01, "time_stepping": {"reuse": "whole"}}
    assert "chosen anew" in runs.run(moved, "moved")
    bounds = {"max_dt": 0.004, "headroom": 0.2, "source_headroom": 900}
    runs.run(moved | {"end_time": 0.2, "time_stepping": bounds}, "fresh")
    runs.run(moved | {"end_time": 0.2, "time_stepping": bounds | {"reuse": "whole"}}, "bounded")
    assert runs.summary("bounded")["dt"] == runs.summary("fresh")["dt"]
    assert all(map(np.array_equal, steps("bounded"), steps("fresh")))


def older_checkpoint(config):
    """One that has neither orders nor starts goes on without them."""
    first = config | PLAIN | {"end_time": 0.3, "checkpoint": {"at_end": True}}
    runs.run(first, "plain")
    shutil.rmtree("older", ignore_errors=True)
    shutil.copytree("plain", "older")
    with h5py.File("older/checkpoint.h5", "r+") as checkpoint:
        del checkpoint["order"], checkpoint["start"]
    runs.command(runs.save(config | PLAIN | {"end_time": 0.8}, "plain"), "--output", "plain", "--restart")
    log = runs.command(runs.save(config | {"end_time": 0.8}, "older"), "--output", "older", "--restart")
    assert "its time steps are kept" in log
    expect_same_bits("older", "plain")


closed_box()
shallow_water()
runs.run(bay(), "whole")
lower_orders(bay())
late_starts(bay())
ranks_and_restarts(bay())
moved_source()
older_checkpoint(bay())
