#!/usr/bin/env python3
"""Finds a source's position, time and moment tensor from noisy records of displacement, with SciPy's BFGS.

The search starts 900 m and 0.15 s off, with a tensor of zeros.
"""

import numpy as np
import obspy
import seissolc as sc
from driver import COMPONENTS, Array, Settings, set_up
from scipy.optimize import OptimizeResult, minimize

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


def make_data(run: sc.Run) -> tuple[obspy.Stream, Settings]:
    """The noisy records, and weights that give each station the same share of a misfit at rest of about 1."""
    data, random, weights = obspy.Stream(), np.random.default_rng(1), Settings()
    names = sorted(station["name"] for station in run.stations)
    for name in names:
        traces = run.stream("displacement", name)
        rows = np.transpose([trace.data for trace in traces])
        rows += random.normal(0, NOISE * np.sqrt(np.mean(rows**2)), rows.shape)
        for trace, noisy in zip(traces, rows.T, strict=True):
            trace.data = noisy
        data += traces
        weights[name] = {"weight": 2 / (len(names) * np.trapezoid((rows**2).sum(axis=1), traces[0].times()))}
    return data, weights


def main() -> None:
    sim, folder = set_up(__doc__)
    true_source = source(TRUTH) | {"output.seismograms.quantities": ["displacement"]}
    data, weights = make_data(sim.set(true_source).run(output=folder / "observed"))
    with_room = source(START) | {"time_stepping.source_headroom": 1500, "output.model": True}
    first = sim.set(with_room).run(output=folder / "start")
    sim = sim.set({"time_stepping.reuse": first}, adjoint={"motion": "displacement", "stations": weights})
    misfits: list[float] = []

    def objective(change: Array) -> tuple[float, Array]:
        trial = sim.set(source(START + UNITS * change))
        misfit, by = trial.gradient(None, data, output=folder / f"trial_{len(misfits)}")
        misfits.append(misfit)
        return misfit, UNITS * np.concatenate([by[name] for name in ("position", "time", "moment_tensor")], axis=None)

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
