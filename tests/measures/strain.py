"""Strain and displacement against Stokes's solution in a full space, and against each other in any rock."""

import math

import h5py
import numpy as np
from cases import HALF_SPACE, ROCK, TENSOR, expect_below, record, refused, run, table

SIGMA, CENTER = 0.25, 1.2
PAIRS = ["xx", "yy", "zz", "xy", "yz", "xz"]
STRAIN = " ".join(f"e{pair}" for pair in PAIRS)
AXES = dict(zip("xyz", np.eye(3), strict=True))
ENDS = np.array([[1400, 300, 550], [1000, 1500, 850]])
GAUGE = 520


erfc = np.vectorize(math.erfc)


def rise(times):
    return erfc((CENTER - times) / (math.sqrt(2) * SIGMA)) / 2


def stokes(offset, times):
    """Aki and Richards (4.23), for a force that rises as the integral of the Gaussian: [time, motion, force]."""
    r = np.linalg.norm(offset)
    radial = np.outer(offset, offset) / r**2
    p, s = r / ROCK["vp"], r / ROCK["vs"]
    nodes, weights = np.polynomial.legendre.leggauss(6)
    delays = (p + s + (s - p) * nodes) / 2
    near = rise(times[:, None] - delays) @ (weights * delays) * (s - p) / 2
    parts = [
        (near, 3 * radial - np.eye(3)),
        (p**2 * rise(times - p), radial),
        (s**2 * rise(times - s), np.eye(3) - radial),
    ]
    return sum(np.multiply.outer(*part) for part in parts) / (4 * np.pi * ROCK["rho"] * r**3)


def slope(function, offset, direction, times):
    return (function(offset + direction, times) - function(offset - direction, times)) / 2


def displacement(offset, times):
    couples = {(a, b): TENSOR.get(a + b, TENSOR.get(b + a)) for a in AXES for b in AXES}
    slopes = {b: slope(stokes, offset, AXES[b], times) for b in AXES}
    return -sum(moment * slopes[b] @ AXES[a] for (a, b), moment in couples.items())


def strain(offset, times):
    slopes = {b: slope(displacement, offset, AXES[b], times) for b in AXES}
    return np.array([(slopes[a] @ AXES[b] + slopes[b] @ AXES[a]) / 2 for a, b in PAIRS])


def misfit(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


def check_full_space():
    box = {"x": [-300, 1500], "y": [-300, 1600], "bottom": -300, "layers": [{"group": 1, "top": 900, "frequency": 1.6}]}
    config = {
        "mesh": {"box": box},
        "boundaries": {"top": "absorbing"},
        "order": 4,
        "precision": "single",
        "end_time": 2.6,
        "materials": [ROCK],
        "sources": [
            {
                "position": [0, 0, 0],
                "moment_tensor": TENSOR,
                "time_function": {"gaussian": {"center": CENTER, "sigma": SIGMA}},
            }
        ],
        "receivers": {"lines": {"well": {"from": ENDS[0].tolist(), "to": ENDS[1].tolist(), "count": 14}}},
        "output": {
            "seismograms": {"quantities": ["strain"]},
            "fibres": {"well": {"gauge_length": GAUGE}},
            "volume": {
                "interval": 1.3,
                "variables": ["displacement"],
                "region": {"x": [1300, 1300], "y": [1300, 1300]},
            },
        },
    }
    run("full", config)
    times = table("full/receivers/well_01.csv")["t"]
    for name, offset in zip(("well_01", "well_14"), ENDS, strict=True):
        expect_below(f"strain at {name}", misfit(record("full", name, STRAIN), strain(offset, times)), 0.01)
    length = np.linalg.norm(ENDS[1] - ENDS[0])
    along = (ENDS[1] - ENDS[0]) / length
    with h5py.File("full/fibres.h5") as file:
        well = file["well"]
        assert [name.decode() for name in well["name"]] == [f"well_{n:02}" for n in range(4, 12)]
        assert np.allclose(well["distance"], np.arange(3, 11) * length / 13) and np.allclose(well["time"], times)
        exact = [2 * slope(displacement, at, along * GAUGE / 2, times) @ along / GAUGE for at in well["position"]]
        expect_below("along the fibre", np.max(list(map(misfit, well["strain"], exact))), 0.01)
    with h5py.File("full/volume/mesh.h5") as mesh:
        points = mesh["points"][::5]
    for n in (1, 2):
        with h5py.File(f"full/volume/{n:06}.h5") as snapshot:
            exact = [displacement(at, np.array([snapshot.attrs["time"]]))[0] for at in points]
            expect_below(f"displacement in snapshot {n}", misfit(snapshot["displacement"][::5], exact), 0.02)


def check_stretching(name, material, **keys):
    """Whatever the rock, a gauge stretches by the difference of its ends' displacements."""
    ends = np.array([[100, 200, -800], [500, 400, -400]])
    length = np.linalg.norm(ends[1] - ends[0])
    layers = [{"group": 1, "top": 0, "size": 250}]
    config = {
        "mesh": {"box": {"x": [0, 1000], "y": [0, 1000], "bottom": -1000, "layers": layers}},
        "boundaries": dict.fromkeys(("sides", "top", "bottom"), "periodic"),
        "order": 4,
        "precision": "single",
        "end_time": 0.6,
        "materials": [ROCK | material],
        "initial": {"plane_waves": [{"wave": "p", "cycles": [1, 0, 0]}, {"wave": "sv", "cycles": [0, 0, 1]}]},
        "receivers": {"lines": {"a": {"from": ends[0].tolist(), "to": ends[1].tolist(), "count": 13}}},
        "output": {
            "seismograms": {"quantities": ["strain", "displacement"]},
            "fibres": {"a": {"gauge_length": float(length)}},
        },
    }
    run(name, config, **keys)
    stretch = (ends[1] - ends[0]) @ (record(name, "a_13", "ux uy uz") - record(name, "a_01", "ux uy uz")) / length**2
    with h5py.File(f"{name}/fibres.h5") as file:
        (channel,) = file["a/strain"]
    expect_below(f"stretching of {name} rock", misfit(channel - channel[0], stretch), 0.01)


def check_surface():
    """Snapshots have the displacement of receivers at their points, between steps too."""
    output = {"surface": {"interval": 0.7, "variables": ["displacement", "pressure"], "subdivisions": 3}}
    small = HALF_SPACE | {"order": 3, "output": output | {"seismograms": {"quantities": ["displacement"]}}}
    run("places", small, end_time=0.01)
    with h5py.File("places/surface/mesh.h5") as mesh:
        faces = mesh["points"][:].reshape(-1, 10, 3)
    inner = np.linalg.norm(faces[0] - faces[0].mean(axis=0), axis=1).argmin()
    chosen = 10 * np.arange(0, len(faces), 7) + inner
    points = {f"at{n}": faces.reshape(-1, 3)[n].tolist() for n in chosen}
    run("surface", small, receivers={"points": points, "interval": 0.05})
    for n in (2, 3, 4):
        with h5py.File(f"surface/surface/{n:06}.h5") as snapshot:
            recorded = [record("surface", name, "ux uy uz")[:, 14 * n] for name in points]
            expect_below(f"surface snapshot {n}", misfit(snapshot["displacement"][chosen], recorded), 1e-4)


check_full_space()
BEDDED = {"thomsen": {"epsilon": 0.2, "delta": 0.1, "gamma": 0.15, "dip": 30}}
BAND = {"band": [0.5, 10], "reference_frequency": 2}
check_stretching("lossy", {"qp": 20, "qs": 10}, attenuation=BAND)
check_stretching("bedded", BEDDED | {"qp": 15, "qs": 15}, attenuation=BAND)
check_stretching("yielding", {}, plasticity={"cohesion": 5e6, "friction": 0, "relaxation_time": 0.1})
assert len(table("yielding/plastic_strain.csv")) > 100
check_surface()

LINE = HALF_SPACE | {"receivers": {"lines": {"a": {"from": [0, 0], "to": [90, 0], "count": 10, "depth": 1}}}}
RECORDED = {"seismograms": {"quantities": ["strain"]}}
refused("add strain", LINE, output={"fibres": {"a": {"gauge_length": 10}}})
refused("named b_1", LINE, output=RECORDED | {"fibres": {"b": {"gauge_length": 10}}})
refused("90 m long", LINE, output=RECORDED | {"fibres": {"a": {"gauge_length": 100}}})
