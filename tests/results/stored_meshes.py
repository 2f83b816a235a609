"""Checkpoints and models outlive the mesher: those of version 1 get their mesh again, and later ones hold it."""

import json
import re
import shutil
import sys
from pathlib import Path

import h5py
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "accuracy"))
import runs  # noqa: E402

VERSION1 = Path(__file__).with_name("version1") / "boxes"


def run(config, folder, *more, ranks=1, status=0, **settings):
    options = [
        word for key, value in settings.items() for word in ("--set", f"{key.replace('__', '.')}={json.dumps(value)}")
    ]
    return runs.command(config, "--output", folder, *more, *options, ranks=ranks, status=status)


def table(path):
    return np.loadtxt(path, delimiter=",", skiprows=1)


def assert_records(folder, expected, limit):
    paths = list(Path(expected).glob("*.csv"))
    assert paths, f"no records in {expected}"
    for path in paths:
        found, wanted = table(f"{folder}/receivers/{path.name}"), table(path)
        for columns in slice(1, 7), slice(7, 10):
            assert runs.misfit(found[:, columns], wanted[:, columns]) <= limit, (folder, path.name)


def mesh_of(path):
    with h5py.File(path) as file:
        return [file[f"mesh/{name}"][()] for name in ("vertices", "cells", "group", "boundary", "padding")]


def same_mesh(a, b):
    return all(map(np.array_equal, mesh_of(a), mesh_of(b)))


def version_1_goes_on(name):
    config, old = VERSION1 / f"{name}.yaml", VERSION1 / name
    shutil.copytree(old, name)
    assert "format version 1" in run(config, name, "--restart", end_time=0.8, ranks=2)
    assert "its mesh is that in" in run(config, name, "--restart")
    assert_records(name, old / "expected", 1e-8)

    model = str(old / "as_run/model.h5")
    if name == "bricks":  # A frequency could not size the cells of a model of version 1.
        run(config, "model", materials=model, time_stepping__reuse=model)
        assert_records("model", old / "expected", 1e-8)
    run(config, "reused", time_stepping__reuse=model)
    assert_records("reused", old / "expected", 1e-8)
    run(config, "again", materials=str(Path("reused/as_run/model.h5").resolve()), time_stepping__reuse=model)
    assert_records("again", old / "expected", 1e-8)

    anew = run(config, "new", "--check", end_time=0.01)
    assert int(re.search(r"^mesh +(\d+) cells", anew, re.MULTILINE)[1]) > len(mesh_of("reused/as_run/model.h5")[1])


def padded_config():
    rock, soil = runs.material_keys((2700, 5000, 2800), group=1), runs.material_keys((2200, 2600, 1400), group=2)
    layers = [{"group": 2, "top": 0}, {"group": 1, "top": -800}]
    return {
        "mesh": {"box": {"x": [-1000, 1500], "y": [-1000, 1000], "bottom": -2000, "layers": layers}},
        "order": 4,
        "end_time": 2,
        "materials": [rock, soil],
        "checkpoint": {"at_end": True},
        "output": {"model": True},
        "sources": [
            {
                "position": [0, 0, -700],
                "moment_tensor": runs.tensor_keys(runs.TENSOR),
                "time_function": runs.pulse_keys(0.4),
            }
        ],
        "receivers": {"interval": 0.1, "points": {"near": [500, 300, 0], "far": [1400, -900, 0]}},
    }


def a_checkpoint_keeps_its_mesh():
    config = runs.save(padded_config(), "padded")
    run(config, "first")
    run(config, "longer", end_time=4)
    assert not same_mesh("first/checkpoint.h5", "longer/checkpoint.h5"), "the test needs a mesh that changes"
    shutil.copytree("first", "extended")
    assert "padded for a shorter run" in run(config, "extended", "--restart", end_time=4, ranks=2)
    assert same_mesh("first/checkpoint.h5", "extended/checkpoint.h5")
    run(config, "unbroken", end_time=4, time_stepping__reuse="first")
    assert_records("extended", "unbroken/receivers", 0)
    assert_records("extended", "longer/receivers", 0.02)

    assert "another mesh" in run(config, "first", "--restart", end_time=3, mesh__box__bottom=-2001, status=2)
    assert "another mesh" in run(config, "first", "--restart", end_time=3, mesh__box__padding=False, status=2)
    shutil.copytree("first", "damaged")
    with h5py.File("damaged/checkpoint.h5", "r+") as file:
        file["mesh/vertices"][7, 1] += 1e-3
    assert "checksum of its mesh is wrong" in run(config, "damaged", "--restart", end_time=3, status=2)


def a_model_keeps_its_mesh():
    model = "first/as_run/model.h5"
    run("padded.yaml", "same", materials=model, time_stepping__reuse="first", ranks=2)
    assert_records("same", "first/receivers", 1e-12)
    run("padded.yaml", "moved", materials=model, sources__0__position=[900, 200, -300], end_time=0.5)
    assert same_mesh(model, "moved/as_run/model.h5")
    assert "is for another mesh" in run("padded.yaml", "never", materials=model, mesh__box__frequency=2, status=2)
    with h5py.File(model) as whole, h5py.File("bare.h5", "w") as bare:
        for name in "rho", "vp", "vs":
            bare[f"cells/{name}"] = whole[f"cells/{name}"][()]
    assert "whole copy" in run("padded.yaml", "never", materials="bare.h5", status=2)
    run("padded.yaml", "bare", materials="bare.h5", time_stepping__reuse="first")
    assert_records("bare", "first/receivers", 1e-12)


def a_periodic_mesh_is_stored_whole():
    config = padded_config()
    config["boundaries"] = {"south": "periodic", "north": "periodic"}
    run(runs.save(config, "periodic"), "periodic", end_time=1.5)
    run("periodic.yaml", "periodic", "--restart")
    run("periodic.yaml", "whole", time_stepping__reuse="periodic")
    assert_records("periodic", "whole/receivers", 0)


for kind in "bricks", "graded":
    version_1_goes_on(kind)
a_checkpoint_keeps_its_mesh()
a_model_keeps_its_mesh()
a_periodic_mesh_is_stored_whole()
