"""Assembles linear finite elements into a SciPy sparse matrix, and solves Poisson's equation with it.

The kernel adds each triangle's matrix straight into the `data` of a CSR matrix: a map says where each of its nine
entries lies there. The exact solution is cos(pi x / 2) cos(pi y / 2), on the square from -1 to 1.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import spsolve

import tensorgen

Reals = NDArray[np.float64]
Integers = NDArray[np.int64]

POISSON = """
pool position[2], force, load, entries;
map corner[3], slot[3, 3];

const opposite[3, 3] = {0, -1, 1,  1, 0, -1,  -1, 1, 0};   # The edge that faces each corner.
const mass[a in 0..2, b in 0..2] = (1 + (a == b)) / 12;

kernel assemble(read position, force via corner; increment entries via slot; increment load via corner) {
  let edge[a, d] = opposite[a, b] * position(corner[b])[d];
  let area = abs(edge[0, 0] * edge[1, 1] - edge[0, 1] * edge[1, 0]) / 2;
  entries(slot[a, b]) += edge[a, d] * edge[b, d] / (4 * area);
  load(corner[a]) += area * mass[a, b] * force(corner[b]);
}
"""


def square(cells: int) -> tuple[Reals, Integers, NDArray[np.bool_]]:
    """The nodes of a mesh from -1 to 1 with that many cells a side, its triangles, and which nodes are inside."""
    line = np.linspace(-1, 1, cells + 1)
    position = np.stack(np.meshgrid(line, line), axis=-1).reshape(-1, 2)
    first = np.arange(len(position), dtype=np.int64).reshape(cells + 1, -1)[:-1, :-1].reshape(-1, 1)
    corner = (first + np.array([0, 1, cells + 2, 0, cells + 2, cells + 1], np.int64)).reshape(-1, 3)
    return position, corner, np.abs(position).max(axis=1) < 1


def empty_matrix(corner: Integers, nodes: int) -> tuple[csr_array, Integers]:
    """A matrix of zeros at every pair of nodes that share a triangle, and each triangle's places in its data."""
    pairs, slot = np.unique(corner[:, :, None] * nodes + corner[:, None, :], return_inverse=True)
    starts = np.searchsorted(pairs, np.arange(nodes + 1) * nodes)
    return csr_array((np.zeros(len(pairs)), pairs % nodes, starts), shape=(nodes, nodes)), slot.reshape(-1, 3, 3)


def largest_error(assemble: tensorgen.Kernel, cells: int) -> float:
    """Solves on one mesh, and compares with the exact solution at the nodes."""
    position, corner, inside = square(cells)
    exact = np.cos(np.pi / 2 * position).prod(axis=1)
    matrix, slot = empty_matrix(corner, len(position))
    load = np.zeros(len(position))
    assemble(position=position, force=np.pi**2 / 2 * exact, corner=corner, slot=slot, entries=matrix.data, load=load)
    return float(np.abs(spsolve(matrix[inside][:, inside], load[inside]) - exact[inside]).max())


def main() -> None:
    assemble = tensorgen.compile(POISSON)["assemble"]
    for cells in (8, 16, 32):
        print(f"{cells} cells a side: error {largest_error(assemble, cells):.2e}")


if __name__ == "__main__":
    main()
