"""Plain configs against exact answers. usage: cases.py [NAME]..., which by default runs all."""

import os
import sys
from pathlib import Path

import exact
import layered
import numpy as np
import runs

SOURCE_DIR = Path(os.environ["SOURCE_DIR"])
RANKS = 2 if os.environ["MPIRUN"] else 1
ROCK, STILL = (2700, 5200, 3000), [0, 0, 0]


def plain(box, materials, source, sigma, points, end_time, **more):
    receivers = {"interval": sigma / 4, "points": {f"r{i}": at for i, at in enumerate(points)}}
    return {
        "mesh": {"box": box},
        "materials": materials,
        "end_time": end_time,
        "receivers": receivers,
        "sources": [{**source, "time_function": runs.pulse_keys(sigma)}],
        **more,
    }


def compare(name, config, wanted, columns=runs.VELOCITY):
    runs.run(config, ranks=RANKS)
    runs.judge(name, [runs.misfit(runs.record(f"r{i}", columns), one) for i, one in enumerate(wanted)])


def compare_with_files(name, config, files, end_time=np.inf):
    runs.run(config, ranks=RANKS)
    misfits = []
    for receiver, path in files.items():
        columns = path.read_text().split("\n", 1)[0].strip().split(",")
        found, wanted = runs.record(receiver, columns), runs.read(path, columns)
        wanted = wanted[wanted[:, 0] <= end_time + 1e-9]
        assert np.allclose(found[:, 0], wanted[:, 0])
        misfits.append(runs.misfit(found[:, 1:], wanted[:, 1:]))
    runs.judge(name, misfits)


def given(name):
    folder = Path(__file__).with_name("defaults") / name
    compare_with_files(name, folder / "config.yaml", {path.stem: path for path in sorted(folder.glob("expected/*"))})


def loh(name):
    files = {r: SOURCE_DIR / f"reference/{name}/fk_{r}_sigma0.2.csv" for r in ("r2", "r5", "r10")}
    compare_with_files(name, SOURCE_DIR / f"configs/{name}.yaml", files, 9)


def on_layers(name, config, tops, materials_at, depth, moment, force):
    sigma = config["sources"][0]["time_function"]["gaussian"]["sigma"]
    offsets = [at[:2] for at in config["receivers"]["points"].values()]
    compare(
        name,
        config,
        layered.velocities(
            tops,
            materials_at,
            depth,
            moment,
            force,
            exact.gaussian(5 * sigma, sigma),
            0.85 / sigma,
            offsets,
            runs.times_of(config),
        ),
    )


def lossy_full_space(name):
    """Order 5, a low Q, and a receiver in the near field."""
    points = np.array([[250, -100, 150], [5000, 1000, 2000], [2000, 3000, -2500]])
    config = plain(
        {"x": [-1000, 5500], "y": [-1000, 3500], "bottom": -3000, "top": 2500},
        [runs.material_keys(ROCK, group=1, qp=40, qs=20)],
        {"position": [0, 0, 0], "moment_tensor": runs.tensor_keys(runs.TENSOR)},
        0.4,
        points,
        6,
        order=5,
        boundaries={"top": "absorbing"},
        attenuation={"band": [0.02, 2], "reference_frequency": 0.5, "mechanisms": 4},
    )
    vp, vs = exact.constant_q(ROCK[1], 40, 0.5), exact.constant_q(ROCK[2], 20, 0.5)
    compare(
        name,
        config,
        [
            exact.solid_velocity(
                lambda w: (ROCK[0], vp(w), vs(w)),
                at,
                runs.TENSOR,
                STILL,
                exact.gaussian(2, 0.4),
                2.2,
                runs.times_of(config),
            )
            for at in points
        ],
    )


def deep_water(name):
    """Order 7: a blast and its image in the surface, twenty wavelengths away."""
    at, points = np.array([0, 0, -300]), np.array([[800, 100, -200], [3000, -100, -550]])
    config = plain(
        {"x": [-200, 3100], "y": [-200, 200], "bottom": -600},
        [runs.material_keys((1000, 1500, 0), group=1)],
        {"position": at, "pressure": 1e9},
        0.04,
        points,
        2.6,
        order=7,
        output={"seismograms": {"quantities": ["pressure"]}},
    )
    direct, image = (
        [
            exact.blast_pressure(
                1500,
                np.linalg.norm(point - at * [1, 1, side]),
                1e9,
                exact.gaussian(0.2, 0.04),
                22,
                runs.times_of(config),
            )
            for point in points
        ]
        for side in (1, -1)
    )
    compare(name, config, np.subtract(direct, image), ["p"])


def force_on_the_ground(name):
    """Order 3: Lamb's problem."""
    force = [2e10, -1e10, -5e10]
    config = plain(
        {"x": [-1000, 5000], "y": [-1000, 3000], "bottom": -2000},
        [runs.material_keys(ROCK, group=1)],
        {"position": [0, 0, 0], "force": force},
        0.6,
        [[2000, 1000, 0], [4500, 2500, 0]],
        7,
        order=3,
    )
    on_layers(name, config, [0], lambda _: [ROCK], 1e-3, 0 * runs.TENSOR, force)


def soft_layer(name):
    """Order 6: waves that ring in a layer with a Q, long after they have reached the box's sides."""
    soft, hard = (1900, 1700, 700), (2400, 3600, 2000)
    table = [runs.material_keys(soft, depth=0, qp=100, qs=50), runs.material_keys(hard, depth=500, qp=300, qs=150)]
    config = plain(
        {"x": [-1500, 4000], "y": [-1500, 3000], "bottom": -2500},
        [{"group": 1, "interpolation": "layers", "table": table}],
        {"position": [0, 0, -1200], "moment_tensor": runs.tensor_keys(runs.TENSOR)},
        0.8,
        [[1200, 1000, 0], [3500, 200, 0], [3000, 2500, 0]],
        35,
        precision="single",
        attenuation={"band": [0.02, 1], "reference_frequency": 0.3},
    )

    def materials_at(omega):
        return [
            (
                row["rho"],
                exact.constant_q(row["vp"], row["qp"], 0.3)(omega),
                exact.constant_q(row["vs"], row["qs"], 0.3)(omega),
            )
            for row in table
        ]

    on_layers(name, config, [0, 500], materials_at, 1200, runs.TENSOR, STILL)


def gradient(name):
    """Order 6: a speed that rises by half, against eighty thin layers."""
    ends = np.array([(2400, 4000, 2200), (2800, 6200, 3500)])
    table = [runs.material_keys(ends[0], depth=0), runs.material_keys(ends[1], depth=6000)]
    config = plain(
        {"x": [-2000, 10000], "y": [-2000, 8000], "bottom": -7000},
        [{"group": 1, "interpolation": "linear", "table": table}],
        {"position": [0, 0, -2510], "moment_tensor": runs.tensor_keys(runs.TENSOR)},
        0.4,
        [[2000, 1600, 0], [9000, 500, 0], [7000, 6000, 0]],
        9,
        precision="single",
    )
    layers = [*(ends[0] + (ends[1] - ends[0]) * (i + 0.5) / 80 for i in range(80)), ends[1]]
    on_layers(name, config, np.linspace(0, 6000, 81), lambda _: layers, 2510, runs.TENSOR, STILL)


def thin_soil(name):
    """Order 4: 15 m of soil, which is a fortieth of its wavelength, and a basement that lies under the box."""
    tops, layers = [0, 15, 3000], [(1800, 1600, 600), (2300, 3600, 2000), ROCK]
    table = [runs.material_keys(layer, depth=top) for top, layer in zip(tops, layers, strict=True)]
    config = plain(
        {"x": [-2000, 6000], "y": [-2000, 4000], "bottom": -2000},
        [{"group": 1, "interpolation": "layers", "table": table}],
        {"position": [0, 0, -1500], "moment_tensor": runs.tensor_keys(runs.TENSOR)},
        0.6,
        [[2000, 1000, 0], [5000, 3000, 0]],
        9,
        order=4,
        precision="single",
    )
    on_layers(name, config, tops, lambda _: layers, 1500, runs.TENSOR, STILL)
    assert runs.summary()["bounds"]["low"][2] == -2000


def subfaults(name):
    """A thousand points on the faces of an unpadded mesh, one of which is on a vertex and as strong as all others."""
    grid = np.stack(np.meshgrid([0], 62.5 * np.arange(-20, 20), 62.5 * np.arange(-12, 13)), -1).reshape(-1, 3)
    moments = [1e-3 * runs.TENSOR if at.any() else -runs.TENSOR.T[::-1, ::-1] for at in grid]
    starts = np.linalg.norm(grid - grid[0], axis=1) / 2500
    points = np.array([[4100, 900, 1300], [-2700, -3300, 700]])
    box = {
        "x": [-12000, 12000],
        "y": [-12000, 12000],
        "bottom": -12000,
        "padding": False,
        "layers": [{"group": 1, "top": 12000, "size": 1000}],
    }
    config = plain(box, [runs.material_keys(ROCK, group=1)], {}, 0.39, points, 5.2, order=4, precision="single")
    config["sources"] = [
        {
            "position": at,
            "moment_tensor": runs.tensor_keys(moment),
            "time_function": {"gaussian": {"center": 1.95 + start, "sigma": 0.39}},
        }
        for at, moment, start in zip(grid, moments, starts, strict=True)
    ]
    compare(
        name,
        config,
        [
            sum(
                exact.solid_velocity(
                    lambda _: ROCK,
                    point - at,
                    moment,
                    STILL,
                    exact.gaussian(1.95 + start, 0.39),
                    2,
                    runs.times_of(config),
                )
                for at, moment, start in zip(grid, moments, starts, strict=True)
            )
            for point in points
        ],
    )


CASES = {
    **dict.fromkeys(["tight-box", "table-of-layers", "open-sky", "blast-on-the-ground"], given),
    "loh1": loh,
    "loh3": loh,
    **{
        case.__name__: case
        for case in (lossy_full_space, deep_water, force_on_the_ground, soft_layer, gradient, thin_soil, subfaults)
    },
}
for chosen in sys.argv[1:] or CASES:
    CASES[chosen](chosen)
