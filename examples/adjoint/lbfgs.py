#!/usr/bin/env python3
"""Looks for a slow body with a few steps of SciPy's L-BFGS, on the logarithms of every cell's vp and vs."""

import numpy as np
import seissolc as sc
from driver import Array, set_up
from scipy.optimize import minimize

STEPS = 5
MOST_CHANGE = 0.15  # Within the headroom that box.yaml leaves, and too little to make vs pass vp / 1.155.


def main() -> None:
    sim, folder = set_up(__doc__)
    reused = sim.set({"output.model": True}).run(output=folder / "start")
    model = reused.model()
    start = np.array([model["vp"], model["vs"]])

    def with_speeds(change: Array) -> sc.Simulation:
        vp, vs = start * np.exp(change)
        return sim.set({"time_stepping.reuse": reused}, materials=model.assign(vp=("cell", vp), vs=("cell", vs)))

    distance = np.linalg.norm(model["center"].values - [0, 0, -1800], axis=1)
    truth = np.tile(-0.1 * np.exp(-((distance / 1500) ** 2)), (2, 1))
    observed = with_speeds(truth).run(output=folder / "observed")
    misfits: list[float] = []

    def objective(change: Array) -> tuple[float, Array]:
        """Relative to the first misfit, since the optimiser's tolerances suit numbers near 1."""
        change = change.reshape(start.shape)
        misfit, by = with_speeds(change).gradient(None, observed, output=folder / f"trial_{len(misfits)}")
        misfits.append(misfit)
        gradient = np.array([by["vp"], by["vs"]]) * start * np.exp(change)
        return misfit / misfits[0], gradient.ravel() / misfits[0]

    def report(change: Array) -> None:
        likeness = np.corrcoef(change.reshape(start.shape)[1], truth[1])[0, 1]
        print(f"misfit {misfits[-1] / misfits[0]:.4f} of the first; correlation with the true vs change {likeness:.2f}")

    bounds = [(-MOST_CHANGE, MOST_CHANGE)] * start.size
    first = np.zeros(start.size)
    minimize(objective, first, jac=True, method="L-BFGS-B", bounds=bounds, callback=report, options={"maxiter": STEPS})


if __name__ == "__main__":
    main()
