"""Python's values as the assignments of --set. An object that stands for a file is written to one."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

import numpy as np

from . import _grids
from ._input_folder import InputFolder
from ._results import Results

Keys = list[tuple[str, Any]]

_NAMES_OF_PLACES = ("points", "file", "files", "lines", "grids", "format", "coordinates", "z_down", "depth_is_z")
_TAKE_A_PATH = ("file", "materials")


def _is(value: object, module: str, *classes: str) -> bool:
    """Without importing a module that the caller has not."""
    return module in sys.modules and isinstance(value, tuple(getattr(sys.modules[module], name) for name in classes))


def is_events(value: object) -> bool:
    return _is(value, "obspy.core.event", "Event", "Catalog")


def _is_inventory(value: object) -> bool:
    return _is(value, "obspy.core.inventory", "Inventory")


def _is_grid(value: object) -> bool:
    return _is(value, "xarray", "Dataset", "DataArray") or callable(value)


def expand(keys: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    """Spells out the short forms of `receivers`, `sources` and `materials`."""
    for key, value in keys:
        if key == "receivers" and _is_inventory(value):
            for name in _NAMES_OF_PLACES:  # Only a key that is there can be removed.
                yield from ((f"receivers.{name}", 0), (f"receivers.{name}", None))
            yield "receivers.file", value
        elif key == "sources" and (is_events(value) or isinstance(value, str | os.PathLike | Mapping)):
            yield key, [source_item(value)]
        elif key == "materials" and _is_grid(value) and not _grids.is_per_cell(value):
            yield key, [{"group": "others", "file": value}]
        else:
            yield key, value


def source_item(events: Any) -> dict[str, Any]:
    """The item of `sources` for an Event, a Catalog, a file of them, or such an item itself."""
    if is_events(events):
        return {"file": events}
    return dict(events) if isinstance(events, Mapping) else {"file": Path(events)}


class Translation:
    """Without a folder it only finds whether there are objects to write, and gives each a stand-in for its path.

    `key_of` gives the values of the config that was read with those stand-ins.
    """

    def __init__(
        self, keys: Keys, folder: InputFolder | None = None, key_of: Callable[[str], str | None] | None = None
    ) -> None:
        self._folder, self._key_of = folder, key_of
        self._tops: list[float] = []
        self.has_objects = False
        # Terrain comes first, since a material's grid reaches up to it.
        mesh = {i: self._assignment(*pair) for i, pair in enumerate(keys) if pair[0].startswith("mesh")}
        self.assignments = [mesh.get(i) or self._assignment(*pair) for i, pair in enumerate(keys)]

    def _assignment(self, key: str, value: Any) -> str:
        return f"{key}={json.dumps(self._plain(key.split('.'), value), ensure_ascii=False)}"

    def _plain(self, path: list[str], value: Any) -> Any:
        if is_events(value) or _is_inventory(value) or _is_grid(value):
            self.has_objects = True
            file = str(self._write(self._folder, path, value)) if self._folder is not None else "pending"
            return file if path[-1] in _TAKE_A_PATH else {"file": file}
        if isinstance(value, Mapping):
            return {str(key): self._plain([*path, str(key)], item) for key, item in value.items()}
        if isinstance(value, datetime) and value.tzinfo is not None:
            value = value.astimezone(timezone.utc).replace(tzinfo=None)
        if isinstance(value, datetime | np.datetime64):
            return str(np.datetime64(value).astype("datetime64[us]"))
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        if isinstance(value, list | tuple | range):
            return [self._plain([*path, str(i)], item) for i, item in enumerate(value)]
        if isinstance(value, Results | os.PathLike):
            return str(value.folder if isinstance(value, Results) else Path(value).absolute())
        return str(value) if _is(value, "obspy", "UTCDateTime") else value

    def _write(self, folder: InputFolder, path: list[str], value: Any) -> Path:
        if _is_inventory(value):
            return folder.keep("stations.xml", lambda to: value.write(str(to), format="STATIONXML"))
        if is_events(value):
            return folder.keep("events.xml", lambda to: value.write(str(to), format="QUAKEML"))
        if _grids.is_per_cell(value):
            return folder.keep("cells.h5", lambda to: _grids.write_cells(value, to))
        is_terrain = path[0] == "mesh" and "top" in path
        grid = self._sample(value, is_terrain) if callable(value) else value
        if path[:5] == ["mesh", "box", "layers", "0", "top"]:
            self._tops += [float(v.max()) for v in getattr(grid, "data_vars", {"": grid}).values() if v.ndim == 2]
        return folder.keep("terrain.nc" if is_terrain else "grid.nc", lambda to: _grids.write_grid(grid, to))

    def _number(self, key: str) -> float | None:
        text = self._key_of(f"mesh.box.{key}") if self._key_of is not None else None
        try:
            return float(text.lower().replace("d", "e")) if text is not None else None
        except ValueError:
            return None

    def _sample(self, function: Callable[..., Any], is_terrain: bool) -> Any:
        tops = [top for top in (self._number("layers.0.top"), *self._tops) if top is not None]
        spans = [(self._number(f"{axis}.0"), self._number(f"{axis}.1")) for axis in "xy"]
        if not is_terrain:
            spans.append((self._number("bottom"), max(tops, default=None)))
        counts = _grids.TERRAIN_NODES if is_terrain else _grids.VOLUME_NODES
        axes = []
        for (low, high), count in zip(spans, counts, strict=True):
            if low is None or high is None:
                raise TypeError("the mesh is no box of known height; give a function's nodes with seissolc.on_grid")
            axes.append(np.linspace(low, high, count))
        return _grids.on_grid(function, *axes)
