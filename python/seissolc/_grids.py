"""Functions of position and xarray's grids, as the files that a config names."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ._native import InputError

if TYPE_CHECKING:
    import xarray as xr

TERRAIN_NODES = (513, 513)
VOLUME_NODES = (101, 101, 201)
CELL_VALUES = ("rho", "vp", "vs", "qp", "qs")


def on_grid(function: Callable[..., Any], x: ArrayLike, y: ArrayLike, z: ArrayLike | None = None) -> xr.Dataset:
    """A function's values at the nodes of a grid, between which a run interpolates.

    The function is called once, with arrays of x, y and any z, in m. It returns an array, or for a material a mapping
    such as `{"rho": ..., "vp": ..., "vs": ...}`, in SI units. Constants are broadcast.
    """
    import xarray as xr

    given = {"z": z, "y": y, "x": x}
    axes = {name: np.asarray(nodes, dtype=float) for name, nodes in given.items() if nodes is not None}
    places = np.meshgrid(*axes.values(), indexing="ij")
    result = function(*places[::-1])
    values = result if isinstance(result, Mapping) else {"elevation" if z is None else "value": result}
    grid = xr.Dataset(
        {
            name: (tuple(axes), np.broadcast_to(np.asarray(v, dtype=float), places[0].shape))
            for name, v in values.items()
        },
        {name: (name, nodes, {"units": "m"}) for name, nodes in axes.items()},
    )
    if z is not None:
        grid["z"].attrs["positive"] = "up"
    return grid


def is_per_cell(grid: Any) -> bool:
    return "cell" in getattr(grid, "dims", ())


def write_grid(grid: xr.Dataset | xr.DataArray, path: Path) -> None:
    """A DataArray may have no name, and its values are then those of the key."""
    import xarray as xr

    if isinstance(grid, xr.DataArray):
        grid = grid.to_dataset(name=grid.name or "value")
    grid.to_netcdf(path, engine="netcdf4")


def _file_of(cells: xr.Dataset) -> Path:
    """A later run may have moved it under `previous`, and put one with another mesh in its place."""
    import h5py

    first = Path(cells.attrs["model_file"])
    moved = (old / first.relative_to(top) for top in first.parents[1:4] for old in sorted(top.glob("previous/*")))
    for path in filter(Path.is_file, (first, *moved)):
        with h5py.File(path) as file:
            if "center" not in cells or np.array_equal(file["cells/center"], cells["center"]):
                return path
    raise InputError(f"{first}: is gone, or has other cells than the dataset; keep all of model()'s, in their order")


def write_cells(cells: xr.Dataset, path: Path) -> None:
    """Starts from the file that they were read from, if any, which has the mesh of a box."""
    import h5py

    if "model_file" in cells.attrs:
        shutil.copyfile(_file_of(cells), path)
    with h5py.File(path, "a") as file:
        for name in CELL_VALUES:
            file.pop(f"cells/{name}", None)
            if name in cells:
                file.create_dataset(f"cells/{name}", data=cells[name].values, track_times=False)
