"""A padded box stands for an endless model, and its outputs show the box alone."""

import re

import h5py
import numpy as np
import runs
from scipy.io import netcdf_file

STATIONS = {
    "summit": (1500, -500),
    "basin": (-1000, -1000),
    "corner": (4500, 4000),
    "west": (-4500, 3000),
    "east": (4800, -2500),
}


def bump(x, y, center, width):
    return np.exp(-((x - center[0]) ** 2 + (y - center[1]) ** 2) / (2 * width**2))


def write_model():
    """A hill and a hollow, over a slow basin in rock that stiffens with depth."""
    across = np.arange(-10000, 10001, 100.0)
    x, y = np.meshgrid(across, across)
    heights = 700 * bump(x, y, (1500, -500), 1300) - 300 * bump(x, y, (-2000, 1500), 1000)
    header = f"ncols {len(across)}\nnrows {len(across)}\nxllcenter -10000\nyllcenter -10000\ncellsize 100"
    np.savetxt("hill.asc", heights[::-1], fmt="%.3f", header=header, comments="")
    axes = {"depth": np.arange(0, 6001, 250.0), "y": across[::2], "x": across[::2]}
    depth, y, x = np.meshgrid(*axes.values(), indexing="ij")
    vs = (2800 + 0.08 * np.minimum(depth, 4000)) * (
        1 - 0.3 * bump(x, y, (-1000, -1000), 1400) * bump(depth, 0, (0, 0), 1200)
    )
    with netcdf_file("model.nc", "w") as file:
        for name, values in axes.items():
            file.createDimension(name, len(values))
            file.createVariable(name, "d", (name,))[:] = values
            file.variables[name].units = "m"
        for name, values, unit in ("vs", vs, "m/s"), ("vp", 1.75 * vs, "m/s"), ("rho", 1800 + 0.3 * vs, "kg/m^3"):
            file.createVariable(name, "f", tuple(axes))[:] = values
            file.variables[name].units = unit


def config_of(half):
    return {
        "mesh": {"box": {"x": [-half, half], "y": [-half, half], "bottom": -5000, "top": "hill.asc"}},
        "precision": "single",
        "end_time": 10,
        "materials": [{"group": 1, "file": "model.nc"}],
        "sources": [
            {
                "position": [300, 200, -2500],
                "strike": 30,
                "dip": 50,
                "rake": 70,
                "magnitude": 4,
                "time_function": runs.pulse_keys(0.4),
            }
        ],
        "receivers": {"interval": 0.05, "points": {n: {"x": x, "y": y, "depth": 0} for n, (x, y) in STATIONS.items()}},
        "output": {"surface": {"interval": 10}, "volume": {"interval": 10, "subdivisions": 1}},
    }


def a_box_twice_as_wide_agrees():
    write_model()
    said = runs.run(config_of(5000), "narrow", ranks=2)
    assert re.search(r"padding +\d+ of the cells", said) and "echo " not in said
    runs.run(config_of(10000), "wide", ranks=2)
    runs.judge(
        "twice as wide", [runs.misfit(runs.record(n, name="narrow"), runs.record(n, name="wide")) for n in STATIONS]
    )


def outputs_show_the_box():
    about = runs.summary("narrow")
    assert about["bounds"]["low"] == [-5000, -5000, -5000] and about["bounds"]["high"][:2] == [5000, 5000]
    assert 0 < about["padding_cells"] < about["cells"] and 0 < about["padding_share"] < 1
    with h5py.File("narrow/maps.h5") as maps:
        corners = maps["points"][()][maps["connect"][()]][..., :2]
    assert np.abs(corners).max() == 5000
    assert np.isclose(np.abs(np.linalg.det(corners[:, 1:] - corners[:, :1])).sum() / 2, 1e8)
    for path in "narrow/surface/mesh.h5", "narrow/volume/mesh.h5":
        with h5py.File(path) as grid:
            corners = grid["points"][()][grid["connect"][()]]
        assert np.abs(corners.min(1) + corners.max(1)).max() / 2 < 5000.001, path
    config = config_of(5000)
    config["receivers"]["points"]["out"] = [5001, 0, -1000]
    assert "is outside the mesh, which spans x -5000 to 5000" in runs.command(runs.save(config, "out"), status=2)


def a_bare_mesh_says_when_it_echoes():
    """The shortest way by a side is that from the source's image in the east side."""
    config = {
        "mesh": {"box": {"x": [-9000, 4000], "y": [-9000, 9000], "bottom": -9000, "frequency": 0.5, "padding": False}},
        "order": 4,
        "end_time": 4,
        "materials": [runs.material_keys((2700, 5000, 2800), group=1)],
        "sources": [{"position": [0, 0, -1000], "force": [0, 0, 1], "time_function": runs.pulse_keys(0.4)}],
        "receivers": {"interval": 0.1, "points": {"a": [1000, 3000, 0], "b": [-2000, 0, 0]}},
    }
    runs.command("mesh", runs.save(config, "bare"), "-o", "bare.h5")
    config["mesh"] = {"file": "bare.h5"}
    onset = 2 - 3.09 * 0.4  # A thousandth of the Gaussian has been released.
    wanted = onset + np.linalg.norm([8000 - 1000, 3000, 1000]) / 5000
    for said in runs.command(runs.save(config, "bare"), "--check"), runs.run(config, "bare", ranks=2):
        found = float(re.search(r"can reach a receiver from t = (\S+) s on, which is before end_time", said)[1])
        assert abs(found / wanted - 1) < 0.01
    assert wanted - 0.02 < runs.summary("bare")["echo_time"] <= wanted + 0.005


def what_is_in_doubt_is_said():
    water, rock = runs.material_keys((1000, 1500, 0), depth=0), runs.material_keys((2700, 5000, 2800), depth=700)
    config = {
        "mesh": {"box": {"x": [-2000, 2000], "y": [-2000, 2000], "bottom": -3000}},
        "order": 4,
        "end_time": 6,
        "materials": [
            {"group": 1, "interpolation": "layers", "table": [water, rock, rock | {"depth": 1500, "vs": 2000}]}
        ],
        "sources": [{"position": [0, 0, -1400], "moment_tensor": {"xz": 1}, "time_function": runs.pulse_keys(0.6)}],
        "receivers": {"interval": 0.1, "points": {"a": [1000, 500, -800]}},
    }

    def check(*settings, status=0):
        options = [word for setting in settings for word in ("--set", setting)]
        return runs.command(runs.save(config, "doubt"), "--check", *options, status=status)

    assert "warning" not in check()
    assert "goes wholly to one of their materials" in check("sources.0.position=[0, 0, -1500]")
    assert "its pulse has corners" in check("sources.0.time_function={brune: {corner_frequency: 0.2}}")
    assert "corners" not in check("sources.0.time_function={brune: {corner_frequency: 0.2}, low_pass: 0.5}")
    assert "part fluid and part solid" in check("mesh={file: bare.h5}", status=2)


def the_sky_is_open_and_no_sponge_lines_it():
    air, rock = runs.material_keys((1.2, 340, 0), height=600), runs.material_keys((2700, 5000, 2800), height=0)
    config = {
        "mesh": {
            "box": {
                "x": [-3000, 3000],
                "y": [-3000, 3000],
                "bottom": -3000,
                "layers": [{"group": 1, "top": 600, "size": 600}],
            }
        },
        "order": 4,
        "end_time": 0.01,
        "sponge": {"thickness": 1500},
        "materials": [{"group": 1, "interpolation": "layers", "table": [air, rock]}],
        "sources": [{"position": [0, 0, -200], "force": [0, 0, 1], "time_function": runs.pulse_keys(2)}],
    }
    assert "where waves are damped" not in runs.run(config, "sky")
    assert "where waves are damped" in runs.run(config | {"boundaries": {"top": "absorbing"}}, "lined")
    runs.command("mesh", "sky.yaml", "-o", "sky.h5")
    with h5py.File("sky.h5") as mesh:
        assert set(mesh["boundary"][()].view(np.uint8)) == {0, 5}


a_box_twice_as_wide_agrees()
outputs_show_the_box()
a_bare_mesh_says_when_it_echoes()
what_is_in_doubt_is_said()
the_sky_is_open_and_no_sponge_lines_it()
