"""Finds the surface of least area within a given rim, with the gradient from a kernel's adjoint.

Only the area of a triangle is written out. Its adjoint turns the gather of the heights into a scatter that adds. The
rim is that of Scherk's minimal surface, log(cos y / cos x), which is therefore the exact solution.
"""

import numpy as np
from assemble import Reals, square
from scipy.optimize import minimize

import tensorgen

FILM = """
pool position[2], height;
map corner[3];
batched area;

const from_first[2, 3] = {-1, 1, 0,  -1, 0, 1};

kernel measure(read position, height via corner; write area) {
  local edge[2, 3];
  edge[e, d in 0..1] = from_first[e, c] * position(corner[c])[d];
  edge[e, 2] = from_first[e, c] * height(corner[c]);
  let metric[e, f] = edge[e, d] * edge[f, d];
  area = sqrt(metric[0, 0] * metric[1, 1] - metric[0, 1] * metric[1, 0]) / 2;
}

adjoint slope(increment height; read area) of measure;
"""


def largest_error(film: tensorgen.Program, cells: int) -> float:
    """Minimises the area on one mesh, and compares with the exact surface at the nodes."""
    position, corner, inside = square(cells)
    exact = np.log(np.cos(position[:, 1]) / np.cos(position[:, 0]))
    height = np.where(inside, 0, exact)
    measure = film["measure"].bind(position=position, corner=corner)
    # The derivative of the whole area by each triangle's is 1.
    slope = film["slope"].bind(position=position, corner=corner, area_bar=np.ones(len(corner)))

    def area_and_gradient(inner: Reals) -> tuple[float, Reals]:
        height[inside] = inner
        gradient = slope(height=height, height_bar=np.zeros_like(height))["height_bar"]
        return float(measure(height=height)["area"].sum()), gradient[inside]

    best = minimize(area_and_gradient, height[inside], jac=True, method="L-BFGS-B", tol=1e-12)
    return float(np.abs(best.x - exact[inside]).max())


def main() -> None:
    film = tensorgen.compile(FILM)
    for cells in (8, 16, 32):
        print(f"{cells} cells a side: error {largest_error(film, cells):.2e}")


if __name__ == "__main__":
    main()
