#!/usr/bin/env python3
"""Finds a source's position, time and moment tensor from noisy records of displacement, with SciPy's BFGS.

The search starts 900 m and 0.15 s off, with a tensor of zeros.
"""

from pathlib import Path

import numpy as np
from driver import Array, Driver, Settings, misfit_of, read
from scipy.optimize import OptimizeResult, minimize

COMPONENTS = ["xx", "yy", "zz", "xy", "yz", "xz"]

# Position, time and tensor. A step of one unit changes the records by about as much in each.
TRUTH = np.array([-2370, 130, -2280, 1.1, 1e14, -3e14, 2e14, 8e14, -2e14, 4e14])
START = np.array([-1770, -370, -2730, 1.25, 0, 0, 0, 0, 0, 0])
UNITS = np.array([1000] * 3 + [0.25] + [1e15] * 6)
NOISE = 0.2  # Its deviation, over the root mean square of a station's records.
STEPS = 30


def source(values: Array) -> Settings:
    return {
        "sources.0.position": list(values[:3]),
        "sources.0.time_function.gaussian.center": values[3],
        "sources.0.moment_tensor": dict(zip(COMPONENTS, values[4:], strict=True)),
    }


def make_data(driver: Driver) -> tuple[Path, Settings]:
    """The noisy records, and weights that give each station the same share of a misfit at rest of about 1."""
    run = driver.run("observed", source(TRUTH) | {"output.seismograms.quantities": ["displacement"]})
    data, random, weights = driver.folder / "noisy", np.random.default_rng(1), Settings()
    data.mkdir(exist_ok=True)
    paths = sorted(run.glob("receivers/*.csv"))
    for path in paths:
        rows = np.loadtxt(path, delimiter=",", skiprows=1)
        size = np.sqrt(np.mean(rows[:, 1:] ** 2))
        rows[:, 1:] += random.normal(0, NOISE * size, rows[:, 1:].shape)
        np.savetxt(data / path.name, rows, delimiter=",", header="t,ux,uy,uz", comments="")
        weights[path.stem] = {"weight": 2 / (len(paths) * np.trapezoid((rows[:, 1:] ** 2).sum(axis=1), rows[:, 0]))}
    return data, weights


def main() -> None:
    driver = Driver(__doc__)
    data, weights = make_data(driver)
    first = driver.run("start", source(START) | {"time_stepping.source_headroom": 1500, "output.model": True})
    fixed: Settings = {"time_stepping.reuse": first, "adjoint": {"motion": "displacement", "stations": weights}}
    misfits: list[float] = []

    def objective(change: Array) -> tuple[float, Array]:
        results = driver.run(f"trial_{len(misfits)}", source(START + UNITS * change) | fixed, "--data", data)
        misfits.append(misfit_of(results))
        parts = [read(results / "gradient.h5", f"sources/{name}") for name in ("position", "time", "moment_tensor")]
        return misfits[-1], UNITS * np.concatenate(parts, axis=None)

    def report(intermediate_result: OptimizeResult) -> None:
        x, y, z, time = (START + UNITS * intermediate_result.x)[:4]
        print(f"misfit {intermediate_result.fun:.4f} at ({x:.0f}, {y:.0f}, {z:.0f}) m and {time:.3f} s", flush=True)

    options = {"maxiter": STEPS, "gtol": 3e-3}
    found = START + UNITS * minimize(objective, 0 * START, jac=True, method="BFGS", callback=report, options=options).x
    for name, true, value in zip(["x", "y", "z", "time", *COMPONENTS], TRUTH, found, strict=True):
        print(f"{name:4}  true {true:10.4g}  found {value:10.4g}")
    wrong = found - TRUTH
    share = np.linalg.norm(wrong[4:]) / np.linalg.norm(TRUTH[4:])
    print(
        f"after {len(misfits)} gradients the position is off by {np.linalg.norm(wrong[:3]):.1f} m, the time by "
        f"{abs(wrong[3]):.4f} s, and the tensor by {share:.4f} of its size"
    )


if __name__ == "__main__":
    main()
