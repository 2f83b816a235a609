"""A run's HDF5 and netCDF files as xarray's datasets."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._native import InputError

if TYPE_CHECKING:
    import xarray as xr

_AXES = {"axis": ["x", "y", "z"], "component": ["xx", "yy", "zz", "xy", "yz", "xz"]}
_COLUMNS = {"moment_tensor": "component", "time_function": "sample"}
_OF_MESH = ("points", "connect", "center")


def _variable(dataset: Any, row: str, name: str) -> tuple[Any, ...]:
    unit = dataset.attrs.get("unit")
    attributes = {"units": unit.decode() if isinstance(unit, bytes) else unit} if unit is not None else {}
    return (row, _COLUMNS.get(name, "axis"))[: dataset.ndim], dataset[()], attributes


def _labelled(variables: dict[str, Any]) -> xr.Dataset:
    import xarray as xr

    data = xr.Dataset(variables)
    return data.assign_coords({name: labels for name, labels in _AXES.items() if name in data.dims})


def cells(path: Path) -> xr.Dataset:
    """as_run/model.h5 or gradient.h5."""
    import h5py

    with h5py.File(path) as file:
        variables: dict[str, Any] = {}
        for group, prefix, row in (("cells", "", "cell"), ("smoothed", "smoothed_", "cell"), ("sources", "", "source")):
            variables |= {prefix + name: _variable(item, row, name) for name, item in file.get(group, {}).items()}
        if "points" in file:
            variables["corners"] = ("cell", "corner", "axis"), file["points"][()].reshape(-1, 4, 3), {"units": "m"}
        data = _labelled(variables)
        if "sources/time_function" in file:
            about = file["sources/time_function"].attrs
            first_time = about.get("first_time", 0.0)  # Older files lack it, and begin at 0.
            data["sample"] = first_time + about["interval"] * data["sample"].values
        if "misfit" in file.attrs:
            data.attrs["misfit"] = float(file.attrs["misfit"])
    return data


def maps(folder: Path) -> xr.Dataset:
    """The even grid if there is one, and else the triangles."""
    import h5py
    import xarray as xr

    if (folder / "maps.nc").exists():
        return xr.load_dataset(folder / "maps.nc", decode_coords="all", decode_timedelta=False)
    with h5py.File(folder / "maps.h5") as file:
        data = _labelled(
            {name: _variable(item, "triangle", name) for name, item in file.items() if name not in _OF_MESH}
        )
        centers = zip("xyz", file["center"][()].T, strict=True)
        return data.assign_coords({axis: ("triangle", values, {"units": "m"}) for axis, values in centers})


def layer(data: xr.Dataset, name: str, periods: Sequence[float] | None, place: Path) -> xr.DataArray:
    """One variable, or those of a spectrum along the axis `period`, with `resolved` as a coordinate."""
    import xarray as xr

    if periods is None and name in data:
        return data[name]
    tails = [str(own).removeprefix(f"{name}_") for own in data if str(own).startswith(f"{name}_")]
    kept = {float(tail): tail for tail in tails if f"resolved_{tail}" in data}
    wanted = [float(f"{period:.10g}") for period in periods] if periods is not None else list(kept)
    if not wanted or not set(wanted) <= set(kept):
        asked = f"'{name}' at {wanted} s" if wanted else f"'{name}'"
        raise InputError(
            f"{place}: there is no {asked}; see output.intensities, or take one of {', '.join(map(str, data))}"
        )
    axis = xr.DataArray(wanted, dims="period", name="period", attrs={"units": "s"})
    values, resolved = (xr.concat([data[f"{stem}_{kept[p]}"] for p in wanted], axis) for stem in (name, "resolved"))
    spectrum = values.rename(name).assign_coords(resolved=(resolved.dims, resolved.values == 1))
    spectrum.attrs.pop("long_name", None)
    spectrum.encoding = {key: value for key, value in values.encoding.items() if key == "grid_mapping"}
    return spectrum
