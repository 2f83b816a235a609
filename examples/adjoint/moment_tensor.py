#!/usr/bin/env python3
"""Recovers a moment tensor from the stations of a synthetic event.

The misfit is quadratic in the tensor, so its gradient is linear: that at zero, and those at six unit tensors, give
the normal equations.
"""

import numpy as np
from driver import COMPONENTS, Array, Settings, set_up

TRUTH = 1e14 * np.array([1.0, -3, 2, 8, -2, 4])
UNIT = 1e15  # N m


def source(tensor: Array) -> Settings:
    return {"sources.0.moment_tensor": dict(zip(COMPONENTS, tensor, strict=True))}


def main() -> None:
    sim, folder = set_up(__doc__, {"adjoint": {"band": [0.1, 1.5], "taper": 0.3}})
    observed = sim.set(source(TRUTH)).run(output=folder / "observed").stream()

    def gradient(name: str, tensor: Array) -> Array:
        _, found = sim.set(source(tensor)).gradient(None, observed, output=folder / name)
        return np.array(found["moment_tensor"][0])

    at_zero = gradient("zero", np.zeros(6))
    hessian = np.array([gradient(c, UNIT * e) - at_zero for c, e in zip(COMPONENTS, np.eye(6), strict=True)]) / UNIT
    found = np.linalg.solve(hessian, -at_zero)
    for component, true, value in zip(COMPONENTS, TRUTH, found, strict=True):
        print(f"{component}  true {true:12.5e}  found {value:12.5e} N m")
    print(f"relative error {np.linalg.norm(found - TRUTH) / np.linalg.norm(TRUTH):.2e}")


if __name__ == "__main__":
    main()
