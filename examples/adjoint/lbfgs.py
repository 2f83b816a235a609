#!/usr/bin/env python3
"""Looks for a slow body with a few steps of SciPy's L-BFGS, on the logarithms of every cell's vp and vs."""

import shutil
from pathlib import Path

import h5py
import numpy as np
from driver import Array, Driver, Settings, misfit_of, read
from scipy.optimize import minimize

STEPS = 5
MOST_CHANGE = 0.15  # Within the headroom that box.yaml leaves, and too little to make vs pass vp / 1.155.
SPEEDS = ["cells/vp", "cells/vs"]


def main() -> None:
    driver = Driver(__doc__)
    model = driver.run("start", {"output.model": True}) / "as_run/model.h5"
    start = np.array([read(model, name) for name in SPEEDS])

    def with_speeds(name: str, change: Array) -> Settings:
        path = Path(shutil.copy(model, driver.folder / f"{name}.h5"))
        with h5py.File(path, "r+") as file:
            for dataset, values in zip(SPEEDS, start * np.exp(change), strict=True):
                file[dataset][...] = values
        return {"materials": path, "time_stepping.reuse": model}

    distance = np.linalg.norm(read(model, "cells/center") - [0, 0, -1800], axis=1)
    truth = np.tile(-0.1 * np.exp(-((distance / 1500) ** 2)), (2, 1))
    data = driver.run("observed", with_speeds("truth", truth))
    misfits: list[float] = []

    def objective(change: Array) -> tuple[float, Array]:
        """Relative to the first misfit, since the optimiser's tolerances suit numbers near 1."""
        name, change = f"trial_{len(misfits)}", change.reshape(start.shape)
        results = driver.run(name, with_speeds(name, change), "--data", data)
        misfits.append(misfit_of(results))
        gradient = np.array([read(results / "gradient.h5", dataset) for dataset in SPEEDS]) * start * np.exp(change)
        return misfits[-1] / misfits[0], gradient.ravel() / misfits[0]

    def report(change: Array) -> None:
        likeness = np.corrcoef(change.reshape(start.shape)[1], truth[1])[0, 1]
        print(f"misfit {misfits[-1] / misfits[0]:.4f} of the first; correlation with the true vs change {likeness:.2f}")

    bounds = [(-MOST_CHANGE, MOST_CHANGE)] * start.size
    first = np.zeros(start.size)
    minimize(objective, first, jac=True, method="L-BFGS-B", bounds=bounds, callback=report, options={"maxiter": STEPS})


if __name__ == "__main__":
    main()
