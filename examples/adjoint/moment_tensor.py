#!/usr/bin/env python3
"""Recovers a moment tensor from the stations of a synthetic event.

The misfit is quadratic in the tensor, so its gradient is linear: that at zero, and those at six unit tensors, give
the normal equations.
"""

import numpy as np
from driver import Array, Driver, Settings, read

COMPONENTS = ["xx", "yy", "zz", "xy", "yz", "xz"]
TRUTH = 1e14 * np.array([1.0, -3, 2, 8, -2, 4])
UNIT = 1e15  # N m


def source(tensor: Array) -> Settings:
    return {"sources.0.moment_tensor": dict(zip(COMPONENTS, tensor, strict=True))}


def main() -> None:
    driver = Driver(__doc__)
    data = driver.run("observed", source(TRUTH) | {"output.seismograms.formats": ["sac"]}) / "receivers"

    def gradient(name: str, tensor: Array) -> Array:
        results = driver.run(name, source(tensor) | {"adjoint": {"band": [0.1, 1.5], "taper": 0.3}}, "--data", data)
        return read(results / "gradient.h5", "sources/moment_tensor").reshape(6)

    at_zero = gradient("zero", np.zeros(6))
    hessian = np.array([gradient(c, UNIT * e) - at_zero for c, e in zip(COMPONENTS, np.eye(6), strict=True)]) / UNIT
    found = np.linalg.solve(hessian, -at_zero)
    for component, true, value in zip(COMPONENTS, TRUTH, found, strict=True):
        print(f"{component}  true {true:12.5e}  found {value:12.5e} N m")
    print(f"relative error {np.linalg.norm(found - TRUTH) / np.linalg.norm(TRUTH):.2e}")


if __name__ == "__main__":
    main()
