"""Writes PUML meshes of bricks, with a level fault at z = 0 that is periodic in x and y."""

import itertools

import h5py
import numpy as np

SEA_SURFACE, FAULT, ABSORBING, PERIODIC = 2, 3, 5, 6
PUML_FACES = [(1, 0, 2), (0, 1, 3), (1, 2, 3), (2, 0, 3)]


def write(path, widths, levels, top=ABSORBING, bottom=ABSORBING, faults=None, group_of=lambda z: 1):
    """`widths` has the planes along x and y. `faults` gives the tag of some levels, by default 3 at z = 0."""
    axes = [np.asarray(planes, float) for planes in (*widths, levels)]
    shape = [len(planes) for planes in axes]
    points = np.array(list(itertools.product(*axes)))
    cells = []
    for corner in itertools.product(*(range(n - 1) for n in shape)):
        for order in itertools.permutations(range(3)):
            way = np.cumsum([corner, *np.eye(3, dtype=int)[list(order)]], 0)
            cell = np.ravel_multi_index(way.T, shape)
            cells.append(cell if np.linalg.det(points[cell[1:]] - points[cell[0]]) > 0 else cell[[1, 0, 2, 3]])
    codes = {levels[0]: bottom, levels[-1]: top} | ({0: FAULT} if faults is None else faults)
    boundary = np.zeros(len(cells), np.int32)
    for n, cell in enumerate(cells):
        for face, corners in enumerate(PUML_FACES):
            at = points[cell[list(corners)]]
            code = codes.get(at[0, 2], 0) if np.ptp(at[:, 2]) == 0 else 0
            if any(np.ptp(at[:, d]) == 0 and at[0, d] in axes[d][[0, -1]] for d in range(2)):
                code = PERIODIC
            boundary[n] |= code << 8 * face
    with h5py.File(path, "w") as file:
        file["geometry"], file["connect"], file["boundary"] = points, np.array(cells, np.uint64), boundary
        file["group"] = np.array([group_of(points[cell, 2].mean()) for cell in cells], np.int32)
