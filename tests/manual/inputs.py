"""What the manual's examples take for granted: the rest of a config, and the files that they name."""

import itertools
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import xarray
from pages import SOURCE

WIDE = 20000
ROCK = {"rho": 2600, "vp": 5000, "vs": 2900}
AIR = {"rho": 1.225, "vp": 340, "vs": 0}
WATER = {"rho": 1000, "vp": 1500, "vs": 0}
PULSE = {"gaussian": {"center": 2, "sigma": 0.4}}
FAULT = {"center": [0, 0, -7500], "strike": 90, "dip": 90, "length": 30000, "width": 15000}
FRICTION = {
    "traction": {"normal": -120e6, "strike": 82e6},
    "slip_weakening": {"static": 0.677, "dynamic": 0.525, "distance": 0.4},
}


def seissolc(*arguments):
    subprocess.run(["seissolc", *arguments], check=True, capture_output=True, text=True)


def box(*layers, **more):
    """Each layer is a group and its top."""
    layers = [{"group": group, "top": top} for group, top in layers]
    return {"box": {"x": [-WIDE, WIDE], "y": [-WIDE, WIDE], "bottom": -WIDE, "layers": layers, **more}}


def base_config():
    return {
        "projection": {"origin": [24.84, 60.2]},
        "mesh": box((1, 0), (2, -10000)),
        "materials": [{"group": "others", **ROCK}],
        "end_time": 5,
        "sources": [{"position": [310, -120, -2040], "moment_tensor": {"xy": 1e15}, "time_function": PULSE}],
        "receivers": {"interval": 0.05, "points": {"HEL1": [900, 700, 0], "HEL2": [-800, 1500, 0], "r1": [0, 90, -9]}},
    }


def with_fluid(fluid):
    config = base_config()
    config["mesh"] = box((2, 5000), (1, 0))
    config["materials"].insert(0, {"group": 2, **fluid})
    config["receivers"]["points"]["mic1"] = [500, 300, 100]
    return config


def with_fault(config):
    config["mesh"]["box"]["fault"] = dict(FAULT)
    return config | {"faults": [FRICTION]}


def config_for(text):
    """A config in which the keys of the text make sense."""
    config = base_config()
    if "sea_surface" in text:
        config = with_fluid(WATER) | {"boundaries": {"top": "sea_surface"}}
    elif re.search("audio|fluid_thickness|height:", text):
        config = with_fluid(AIR)
    if re.search("fault:|faults:|srf:", text):
        config = with_fault(config)
    if re.search("^materials:\n", text, re.MULTILINE) and "mesh:" not in text:
        groups = dict.fromkeys(re.findall(r"group: (\w+)", text))
        config["mesh"] = box(*((99 if g == "others" else int(g), -3000 * n) for n, g in enumerate(groups)))
    if "untagged" in text:
        faults = [FRICTION | {"tag": tag, "facing": [1, 1, 0]} for tag in (3, 65)]
        config |= {"mesh": {"file": "tagged.msh"}, "faults": faults}
    if "plane_waves" in text:
        config["mesh"] = {"box": {"x": [0, 1000], "y": [0, 1000], "bottom": 0, "top": 1000}}
        del config["sources"], config["receivers"]
    if "events:" in text:
        config["sources"] = [{"file": "events.cmt", "event": "each"}]
    return config


def write_config(name, config):
    Path(name).write_text(json.dumps(config))
    make_files(Path(name).read_text())


def write_gmsh(name, tag_of, names=None):
    """Eight bricks, whose upper four are group 1. `tag_of` gets a face's centre in bricks, and may give None."""
    corners = list(itertools.product((-1, 0, 1), (-1, 0, 1), (-2, -1, 0)))
    elements, faces = [], set()
    for start in itertools.product((-1, 0), (-1, 0), (-2, -1)):
        for axes in itertools.permutations(np.eye(3, dtype=int)):
            cell = [corners.index(tuple(corner)) for corner in np.cumsum([start, *axes], axis=0)]
            elements.append((4, -start[2], cell))
            faces |= set(itertools.combinations(cell, 3))
    tagged = [(2, tag_of(*np.mean([corners[n] for n in face], axis=0)), face) for face in sorted(faces)]
    elements += [face for face in tagged if face[1] is not None]
    sections = {
        "PhysicalNames": [f'2 {tag} "{word}"' for tag, word in (names or {}).items()],
        "Nodes": [f"{n + 1} {x * WIDE} {y * WIDE} {z * WIDE / 2}" for n, (x, y, z) in enumerate(corners)],
        "Elements": [
            f"{n + 1} {kind} 2 {tag} {tag} {' '.join(str(node + 1) for node in nodes)}"
            for n, (kind, tag, nodes) in enumerate(elements)
        ],
    }
    body = "".join("\n".join([f"${key}", str(len(rows)), *rows, f"$End{key}\n"]) for key, rows in sections.items())
    Path(name).write_text(f"$MeshFormat\n2.2 0 8\n$EndMeshFormat\n{body}")


def tagged_mesh(name):
    """A top and three inner planes, with the tags of the example of `boundaries`."""

    def tag_of(x, y, z):
        planes = {2: z == 0, 3: z == -1, 11: x == 0, 12: y == 0}
        return next((tag for tag, is_on in planes.items() if is_on), None)

    write_gmsh(name, tag_of, {11: "main", 12: "branch"})


def grid(**values):
    """Uniform values over more than any box of the manual."""
    axes = {"z": [-2.0 * WIDE, 0, WIDE], "y": [-2.0 * WIDE, 2 * WIDE], "x": [-2.0 * WIDE, 2 * WIDE]}
    variables = {name: (list(axes), np.full((3, 2, 2), float(value))) for name, value in values.items()}
    return xarray.Dataset(variables, {name: (name, nodes, {"units": "m"}) for name, nodes in axes.items()})


def coast(name):
    axes = {axis: (axis, [-2e5, 2e5], {"units": "m"}) for axis in "yx"}
    xarray.Dataset({"z": (list(axes), [[-9000.0, 7000.0]] * 2)}, axes).to_netcdf(name)


def results(name):
    """A run with every kind of output that an example reads."""
    config = with_fault(with_fluid(AIR))
    config["receivers"]["lines"] = {"road": {"from": [-500, 900], "to": [500, 900], "count": 11, "depth": 1}}
    config["output"] = {
        "seismograms": {"formats": ["csv", "sac", "hdf5"], "quantities": ["velocity", "strain"]},
        "fibres": {"road": {"gauge_length": 200}},
        "srf": {},
    }
    write_config("everything.yaml", config)
    seissolc("everything.yaml", "--output", name)


def seissol_set_up(name):
    write_gmsh("seissol.msh", lambda x, y, z: 105 if 1 in (abs(x), abs(y), abs(z + 1)) else None)
    seissolc("mesh", "seissol.msh", "-o", "seissol.puml.h5")
    make_files("material.yaml")
    Path(name).write_text(
        "&Equations MaterialFileName = 'material.yaml' /\n"
        "&MeshNml MeshFile = 'seissol' /\n"
        "&AbortCriteria EndTime = 1 /\n"
    )


def catalogue_records(name):
    make_files("swarm.yaml")
    seissolc("swarm.yaml", "--output", name)


def stored_model(name):
    write_config("stored.yaml", base_config() | {"output": {"model": True}})
    seissolc("stored.yaml", "--output", "first")
    shutil.copy("first/as_run/model.h5", name)


def text(content):
    return lambda name: Path(name).write_text(content)


def copy(path):
    return lambda name: shutil.copy(path, name)


def plain_config(name):
    write_config(name, base_config())


FILES = {
    **dict.fromkeys(["config.yaml", "truth.yaml", "start.yaml"], plain_config),
    "swarm.yaml": lambda name: write_config(name, config_for("events:")),
    "events.cmt": text((SOURCE / "examples/notebooks/events.cmt").read_text().replace("first", "small")),
    "records": catalogue_records,
    "out": results,
    "out/tpv5": lambda _: seissolc("configs/tpv5.yaml"),
    "parameters.par": seissol_set_up,
    "trial.h5": stored_model,
    "tagged.msh": tagged_mesh,
    "hawaii.nc": coast,
    "basin.nc": lambda name: grid(**ROCK).to_netcdf(name),
    "vs_only.nc": lambda name: grid(vs=2000).to_netcdf(name),
    "stress.nc": lambda name: grid(sxx=-100).to_netcdf(name),
    "ak135.tvel": text("P\nS\n0 5.8 3.46 2.72\n35 6.5 3.85 2.92\n"),
    "model.txt": text("a 0 4 2 2.6\nb 1 6 3.464 2.7\n"),
    "material.yaml": text("!ConstantMap {map: {rho: 2500, mu: 1e10, lambda: 2e10}}\n"),
    "fault.yaml": text("!ConstantMap {map: {s_xz: 1e6}}\n"),
    "e.mtx": text("1 " * 400),
    "slope.tg": copy(SOURCE / "tests/package/outside/slope.tg"),
    "main.c": copy(SOURCE / "tests/package/outside/main.c"),
    "path/to/tensorgen": lambda name: os.symlink(SOURCE / "tensorgen", name),
}


def make_files(example):
    """Makes those that the example names, unless they are there."""
    for name, make in FILES.items():
        is_named = re.search(rf"(?<![\w/.-]){re.escape(name)}(?![\w.:-])", re.sub(r"(^|\s)# .*", "", example))
        is_made_by_it = f"init {name}" in example or f"--output {name}" in example
        if is_named and not is_made_by_it and not Path(name).exists():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            make(name)
