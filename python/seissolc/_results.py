"""The results in a folder, whether Python or the command has made them."""

from __future__ import annotations

import csv
import html
import json
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _datasets, _streams
from ._native import Error, InputError

if TYPE_CHECKING:
    import obspy
    import xarray as xr

_MARKS = ("as_run/files.csv", "as_run/run.json", "summary.json")
_FORMAT_VERSION = 1
_LARGEST_SHOWN_REPORT = 5e6


def _stamp(folder: Path) -> tuple[int, int] | None:
    """It tells a run from others, and stays when that is set aside."""
    about = next(((folder / mark).stat() for mark in _MARKS if (folder / mark).is_file()), None)
    return (about.st_ino, about.st_mtime_ns) if about is not None else None


def _table(path: Path) -> list[dict[str, str]]:
    """A name may have a ' in front, for spreadsheets."""
    with path.open(encoding="utf-8", errors="surrogateescape", newline="") as file:
        return [row | {"name": row["name"].removeprefix("'")} for row in csv.DictReader(file)]


def _html_table(rows: Iterable[Iterable[object]]) -> str:
    lines = ("".join(f'<td style="text-align: left">{html.escape(str(cell))}</td>' for cell in row) for row in rows)
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


class Results:
    """What a run and a catalogue's runs have in common. Files are read when they are asked for."""

    def __init__(self, folder: Path, within: Results | None = None) -> None:
        folder = Path(folder).absolute() if within is None else folder
        self._first_place, self._within = folder, within
        self._stamp = _stamp(folder) if within is None else None
        if within is None and self._stamp is None:
            raise InputError(f"{folder}: there are no results here; give the folder of a run's results")

    @property
    def folder(self) -> Path:
        """Where the results are now. A later run into the same folder moves them under `previous`."""
        first = self._first_place
        if self._within is not None:
            return self._within.folder / first
        if _stamp(first) == self._stamp:
            return first
        for place in first.glob("previous/*"):
            if _stamp(place) == self._stamp:
                return place
        raise Error(f"{first}: these results were removed or continued; open the folder again")

    def _file(self, name: str, remedy: str) -> Path:
        path = self.folder / name
        if not path.exists():
            raise InputError(f"{path}: there is no such file; {remedy}")
        return path


class Run(Results):
    """The results of one run."""

    @property
    def is_finished(self) -> bool:
        """False after a stop or a kill, and while the run goes on."""
        return (self.folder / "summary.json").exists() or "from_greens" in self.summary

    @property
    def summary(self) -> dict[str, Any]:
        """The fields of summary.json. A run that is not finished has those that were known at its start."""
        name = "summary.json" if (self.folder / "summary.json").exists() else "as_run/run.json"
        path = self._file(name, "no single run has started in this folder")
        summary: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
        if summary.get("format_version", 1) > _FORMAT_VERSION:
            raise InputError(f"{path}: a later version of seissolc wrote this; upgrade to read it")
        return summary

    @property
    def stations(self) -> list[dict[str, str]]:
        """The rows of as_run/stations.csv: each receiver as it was placed."""
        if (self.folder / "as_run/stations.csv").exists():
            return _table(self.folder / "as_run/stations.csv")
        return [{"name": path.stem} for path in sorted(self.folder.glob("receivers/*.csv"))]

    def stream(self, quantity: str = "velocity", stations: str | Iterable[str] | None = None) -> obspy.Stream:
        """The seismograms of all receivers, or of those with these names, in SI units.

        The quantity is one of `output.seismograms.quantities`, or `pressure` if the stress was recorded. Codes and
        times are those of the SAC files. Channels E and N lie along x and y, and `stats.azimuth` is from true north.
        `stats` also has the receiver's `name`, `position` and any `longitude` and `latitude`, the `column` and `units`.
        """
        rows = {row["name"]: (number, row) for number, row in enumerate(self.stations)}
        names = list(rows) if stations is None else [stations] if isinstance(stations, str) else list(stations)
        for name in names:
            if name not in rows:
                raise InputError(f"{self.folder}: there is no receiver '{name}'; as_run/stations.csv has their names")
        return _streams.read(self.folder, self.summary, [rows[name] for name in names], quantity)

    def maps(self) -> xr.Dataset:
        """All maps: over `y` and `x` if the config has `output.maps.netcdf`, and else over the ground's `triangle`s."""
        return _datasets.maps(self._file("maps.h5", "maps need ground, and output.maps.enabled").parent)

    def map(self, name: str, periods: Sequence[float] | None = None) -> xr.DataArray:
        """One of `maps`, such as `peak_velocity` or `pga`.

        `rotd50` and `rotd100` have the axis `period`, with some of `output.intensities.periods` or by default all.
        Their coordinate `resolved` is False where the mesh is too coarse for a period.
        """
        return _datasets.layer(self.maps(), name, periods, self.folder)

    def intensities(self) -> xr.Dataset:
        """The intensity measures at each `station` in a solid."""
        import xarray as xr

        rows = _table(self._file("intensities.csv", "add output.intensities to the config"))
        names = [name for name in rows[0] if name != "name"] if rows else []
        columns = {name: ("station", [float(row[name]) for row in rows]) for name in names}
        return xr.Dataset(columns, {"station": [row["name"] for row in rows]})

    def model(self) -> xr.Dataset:
        """Each `cell`'s `rho`, `vp`, `vs`, `center`, `volume` and more. Changed, it can be the `materials`."""
        path = self._file("as_run/model.h5", "set output.model to true")
        return _datasets.cells(path).assign_attrs(model_file=str(path))

    def gradient(self) -> xr.Dataset:
        """An adjoint run's derivatives, by each `cell`'s `rho`, `vp` and `vs`, and by each `source`'s `moment_tensor`,
        `force`, `position`, `time` and `time_function`."""
        return _datasets.cells(self._file("gradient.h5", "only an adjoint run writes it"))

    def _facts(self) -> dict[str, object]:
        about = self.summary
        facts = {"folder": self.folder, "finished": self.is_finished}
        names = ("cells", "order", "sources", "magnitude", "origin_time", "receivers", "end_time", "misfit")
        known = {name: about[name] for name in names if about.get(name) is not None}
        return facts | {name: f"{value:.6g}" if isinstance(value, float) else value for name, value in known.items()}

    def __repr__(self) -> str:
        return f"<seissolc.Run {', '.join(f'{name}: {value}' for name, value in self._facts().items())}>"

    def _repr_html_(self) -> str:
        """The report runs in a frame that has no access to the notebook."""
        report = self.folder / "report.html"
        table = _html_table(self._facts().items())
        if not report.exists() or report.stat().st_size > _LARGEST_SHOWN_REPORT:
            return table
        page = html.escape(report.read_text(encoding="utf-8"))
        style = "width: 100%; height: 40em; border: 0"
        return f'{table}<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


class Runs(Results):
    """The results of a catalogue. It gives each event's Run by its position, its name or its folder's name."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.events = _table(folder / "events.csv")
        """The rows of events.csv, in the catalogue's order."""

    def _run(self, event: dict[str, str]) -> Run:
        return Run(Path(event["folder"]), self)

    def __len__(self) -> int:
        return len(self.events)

    def __iter__(self) -> Iterator[Run]:
        return map(self._run, self.events)

    def __getitem__(self, event: int | str) -> Run:
        if not isinstance(event, str):
            return self._run(self.events[event])
        for row in self.events:
            if event in (row["name"], Path(row["folder"]).name):
                return self._run(row)
        raise KeyError(event)

    def gradient(self) -> xr.Dataset:
        """The sum of the events' derivatives by the cells, and those by all their sources, each with its `event`."""
        import xarray as xr

        total = _datasets.cells(self._file("gradient.h5", "only an adjoint run writes it"))
        parts = []
        for event in self.events:
            own = self._run(event).gradient().drop_dims(["cell", "sample"], errors="ignore")
            parts.append(own.assign_coords(event=("source", [event["name"]] * own.sizes["source"])))
        return total.merge(xr.concat(parts, "source"))

    def __repr__(self) -> str:
        return f"<seissolc.Runs folder: {self.folder}, events: {len(self)}>"

    def _repr_html_(self) -> str:
        columns = ("number", "name", "status", "origin_time", "magnitude")
        return _html_table([columns, *([row[column] for column in columns] for row in self.events)])


def misfit_of(gradient: xr.Dataset) -> float:
    return float(gradient.attrs.get("misfit", math.nan))


def open(folder: str | os.PathLike[str]) -> Run | Runs:
    """The results of any run or catalogue, also of one that is not finished."""
    path = Path(folder).absolute()
    is_catalogue = (path / "events.csv").exists() and not (path / "as_run/run.json").exists()
    return Runs(path) if is_catalogue else Run(path)
