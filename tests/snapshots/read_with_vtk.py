"""Reads snapshots and maps with VTK's XDMF reader, as ParaView does, and with h5py, and compares with known values."""

import glob
import json
import os
import shlex
import signal
import subprocess
import time

import h5py
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from vtk_grids import area_vectors, read_grids

RHO, VP, VS = 2500, 4000, 2000
ROCK = {"group": 1, "rho": RHO, "vp": VP, "vs": VS}
AIR = {"group": 2, "rho": 1.25, "vp": 340, "vs": 0}
WATER = {"group": 3, "rho": 1000, "vp": 1500, "vs": 0}


def command(name, config, ranks=1):
    with open(f"{name}.yaml", "w") as file:
        json.dump(config, file)
    launcher = [*shlex.split(os.environ["MPIRUN"]), str(ranks)] if ranks > 1 else []
    return [*launcher, os.environ["SEISSOLC"], f"{name}.yaml", "--output", name]


def run(name, config, ranks=1, more=()):
    subprocess.run([*command(name, config, ranks), *more], check=True)


def box(bottom, layers, side=1000):
    layers = [{"group": group, "top": top, "size": size} for group, top, size in layers]
    return {"box": {"x": [0, side], "y": [0, side], "bottom": bottom, "padding": False, "layers": layers}}


def volumes(grid):
    return np.linalg.det(grid["corners"][:, 1:] - grid["corners"][:, :1]) / 6


def a_plane_wave_crosses_the_snapshots():
    variables = ["velocity", "pressure", "stress", "vz", "sxx"]
    volume = {"interval": 0.025, "subdivisions": 3, "variables": variables, "region": {"z": [250, 500]}}
    run("wave", {
        "mesh": box(0, [(1, 1000, 125)]), "materials": [ROCK], "order": 4, "end_time": 0.075,
        "boundaries": {"sides": "periodic", "bottom": "periodic", "top": "periodic"},
        "initial": {"plane_waves": [{"wave": "p", "cycles": [1, 0, 1]}]}, "output": {"volume": volume},
    })
    steps = read_grids("wave/volume.xdmf")
    assert_allclose(list(steps), [0, 0.025, 0.05, 0.075])
    k = 2 * np.pi / 1000 * np.array([1, 0, 1])
    normal, mu, lam = k / np.linalg.norm(k), RHO * VS**2, RHO * (VP**2 - 2 * VS**2)
    for t, grid in steps.items():
        assert grid["type"] == 10 and len(grid["corners"]) == 8 * 8 * 2 * 6 * 3**3
        assert_allclose(volumes(grid), 125**3 / 6 / 3**3, rtol=1e-4)
        wave = np.cos(grid["xyz"] @ k - np.linalg.norm(k) * VP * t)
        assert_allclose(grid["velocity"], np.outer(wave, normal), atol=0.015)  # Lines between corners are 0.2 off.
        assert_array_equal(grid["vz"], grid["velocity"][:, 2])
        moduli = {"sxx": lam + mu, "syy": lam, "sxy": 0, "sxz": mu, "pressure": -lam - 2 * mu / 3}
        for name, modulus in moduli.items():
            assert_allclose(grid[name], -modulus / VP * wave, atol=0.015 * RHO * VP, err_msg=name)


def a_standing_wave_has_known_peaks():
    """Two P waves of amplitude 1 between two free surfaces: the top moves by 2 cos(omega t)."""
    up = {"wave": "p", "direction": [0, 0, 1], "wavelength": 2000}
    down = {"wave": "p", "direction": [0, 0, -1], "wavelength": 2000, "amplitude": 1, "phase": 180}
    run("standing", {
        "mesh": box(-1000, [(1, 0, 250)], side=750), "materials": [ROCK], "order": 4, "end_time": 0.3,
        "boundaries": {"sides": "periodic", "bottom": "free_surface"},
        "initial": {"plane_waves": [up, down]}, "output": {"surface": {"interval": 0.1}},
    })
    omega = 2 * np.pi * VP / 2000
    maps = read_grids("standing/maps.xdmf")[0]
    assert maps["type"] == 5 and "sound_level" not in maps and "resolved" not in maps
    assert_allclose(area_vectors(maps).sum(axis=0), [0, 0, 750**2], atol=1)
    peaks = {"velocity": 2, "vertical_velocity": 2, "acceleration": 2 * omega, "displacement": 2 / omega}
    for name, value in peaks.items():
        assert_allclose(maps[f"peak_{name}"], value, rtol=0.01, err_msg=name)
    assert maps["peak_horizontal_velocity"].max() < 0.01
    for t, grid in read_grids("standing/surface.xdmf").items():
        z = grid["xyz"][:, 2]
        assert set(z.round()) == {0, -1000} and set(grid["kind"]) == {1}
        assert_allclose(grid["velocity"][:, 2], 2 * np.cos(np.pi * z / 1000) * np.cos(omega * t), atol=0.01)
        assert_array_equal(area_vectors(grid)[:, 2] > 0, grid["corners"][:, 0, 2] > -1)


def quake(layers, materials, sigma=0.1, **keys):
    source = {"position": [430, 560, -700], "moment_tensor": dict(xx=1e12, yy=2e12, zz=3e12, xy=1e12, yz=0, xz=0),
              "time_function": {"gaussian": {"center": 0.5, "sigma": sigma}}}
    return {"mesh": box(-1000, [*layers, (1, 0, 500)]), "materials": [ROCK, *materials], "sources": [source],
            "order": 4, "end_time": 1, **keys}


def maps_agree_with_receivers_and_with_the_impedance_of_air():
    config = quake([(2, 200, 250)], [AIR], boundaries={"top": "absorbing"})
    for layer in config["mesh"]["box"]["layers"]:
        layer["size"] = 125
    run("sound", {**config, "end_time": 1e-3})
    with h5py.File("sound/maps.h5") as maps:
        chosen = np.arange(0, len(maps["center"]), 37)
        points = {f"r{i}": list(maps["center"][i]) for i in chosen}
    config["output"] = {"seismograms": {"quantities": ["velocity", "displacement", "acceleration"]}}
    run("sound", {**config, "receivers": {"interval": 0.002, "points": points}})
    seen = read_grids("sound/maps.xdmf")[0]
    with h5py.File("sound/maps.h5") as maps:
        assert_allclose(seen["corners"].mean(axis=1), maps["center"], atol=1e-3)
        assert_array_equal(seen["sound_level"], maps["sound_level"])
        # A Gaussian's spectrum falls to a twentieth at sqrt(2 ln 20) / (2 pi sigma).
        assert_allclose(maps["sound_level"].attrs["band"], [0, 3.896], rtol=0.02)
    for i in chosen:
        rows = np.loadtxt(f"sound/receivers/r{i}.csv", delimiter=",", skiprows=1)
        for column, name in [(1, "velocity"), (4, "displacement"), (7, "acceleration")]:
            peak = np.linalg.norm(rows[:, column : column + 3], axis=1).max()
            # A map has the mean acceleration of a step. A receiver's also varies within one, most near the source.
            assert_allclose(seen[f"peak_{name}"][i], peak, rtol=0.05 if name == "acceleration" else 0.01, err_msg=name)
    assert abs(np.median(seen["peak_pressure"] / (1.25 * 340 * seen["peak_vertical_velocity"])) - 1) < 0.05
    assert_allclose(20e-6 * 10 ** (seen["sound_level"] / 20), seen["peak_pressure"], rtol=1e-5)
    assert_array_equal(seen["resolved"], seen["died_down"])
    assert not seen["sound_resolved"].any() and not seen["sound_died_down"].any()
    assert_allclose(seen["resolved_frequency"] / seen["sound_resolved_frequency"], VS / 340, rtol=0.5)


def two_thirds_of_the_band_count_as_resolved():
    """The docs and the caption in the report state this rule."""
    for sigma, resolved in [(0.222, True), (0.21, False)]:
        run("rule", quake([], [], sigma, end_time=5))
        with h5py.File("rule/maps.h5") as maps:
            share = maps["resolved_frequency"][:] / maps.attrs["source_frequency"]
            assert_allclose(share, 2 / 3, rtol=0.1)
            assert_array_equal(share >= 2 / 3, resolved)
            assert_array_equal(maps["resolved"], resolved)


def datasets(folder):
    found = {}
    for path in glob.glob("maps.h5", root_dir=folder) + glob.glob("*/*.h5", root_dir=folder):
        with h5py.File(f"{folder}/{path}") as file:
            found.update({f"{path}:{name}": file[name][()].tobytes() for name in file})
    for path in glob.glob("*.xdmf", root_dir=folder):
        with open(f"{folder}/{path}") as file:
            found[path] = file.read()
    return found


def kill_at(process, path):
    while not os.path.exists(path):
        assert process.poll() is None, f"the run ended without {path}"
        time.sleep(0.001)
    process.send_signal(signal.SIGKILL)
    assert process.wait() == -signal.SIGKILL, "the run ended before the kill"


def a_kill_and_other_ranks_change_no_bit():
    output = {"volume": {"interval": 0.025, "groups": [1, 3]}, "surface": {"interval": 0.25, "side": "fluid"}}
    config = quake([(2, 1000, 500), (3, 500, 500)], [AIR, WATER], order=2, output=output, checkpoint={"interval": 0.2})
    config["boundaries"] = {"top": "free_surface"}
    run("whole", config)
    grid = read_grids("whole/surface.xdmf")[1]
    for kind, group, height in [(3, 3, 0), (4, 3, 500), (4, 2, 1000)]:
        these = (grid["kind"] == kind) & (grid["group"] == group)
        assert_allclose(grid["corners"][these, :, 2], height, atol=1e-6)
        assert_allclose(area_vectors(grid)[these].sum(axis=0), [0, 0, 1e6], atol=1)
    maps = read_grids("whole/maps.xdmf")[0]
    assert set(maps["kind"]) == {3} and maps["peak_pressure"].min() > 0 and "sound_level" not in maps

    kill_at(subprocess.Popen(command("broken", config)), "broken/volume/000013.h5")
    so_far, whole = read_grids("broken/volume.xdmf"), read_grids("whole/volume.xdmf")
    assert 13 <= len(so_far) < len(whole) == 41
    for t, grid in so_far.items():
        assert_array_equal(grid["velocity"], whole[t]["velocity"])
    run("broken", config, ranks=3, more=["--restart"])
    assert datasets("broken") == datasets("whole")


a_plane_wave_crosses_the_snapshots()
a_standing_wave_has_known_peaks()
maps_agree_with_receivers_and_with_the_impedance_of_air()
two_thirds_of_the_band_count_as_resolved()
a_kill_and_other_ranks_change_no_bit()
