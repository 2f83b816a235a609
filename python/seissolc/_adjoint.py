"""What an adjoint run is given: observed streams as its data, or the derivative of the caller's own misfit."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from . import _streams
from ._results import Run, Runs


def _folder_of(scratch: Path, number: int) -> Path:
    return scratch / f"#{number + 1}"


def by_event(events: Any, observed: Any, end_time: str | None) -> Any:
    """One Stream for a whole Catalog is cut into the traces that reach into each event's run."""
    if not hasattr(observed, "traces"):
        return observed
    if not hasattr(events, "events"):
        raise TypeError("one Stream can only be shared out among ObsPy's Catalog; give a list with one for each event")
    length = float(end_time) if end_time not in (None, "auto") else 0.0  # An adjoint run refuses `auto`.
    firsts, lasts = (np.array([t.stats[key].timestamp for t in observed]) for key in ("starttime", "endtime"))
    streams = []
    for event in events:
        start = (event.preferred_origin() or event.origins[0]).time
        during = [observed[i] for i in np.flatnonzero((firsts < start.timestamp + length) & (lasts > start.timestamp))]
        streams.append(type(observed)(during).slice(start - length, start + 2 * length))
    return streams


def data_folder(observed: Any, is_sum: bool, scratch: Path) -> Path:
    """What --data takes. That reads no HDF5."""
    if isinstance(observed, str | os.PathLike):
        return Path(observed)
    if isinstance(observed, Run | Runs):
        first = observed[0] if isinstance(observed, Runs) else observed
        if (first.folder / "receivers").is_dir() and any((first.folder / "receivers").iterdir()):
            return observed.folder
    for number, own in enumerate(observed if is_sum else [observed]):
        stream = own.stream() if isinstance(own, Run) else own
        _streams.write_data(stream, _folder_of(scratch, number) if is_sum else scratch)
    return scratch


def compare(forward: Run | Runs, observed: Any, misfit: Callable[..., Any], scratch: Path) -> float:
    """Returns the sum of the misfits, and leaves what --adjoint-sources takes in the folder."""
    is_sum = isinstance(forward, Runs)
    runs = list(forward) if isinstance(forward, Runs) else [forward]
    shared = observed is None or isinstance(observed, str | os.PathLike) or not is_sum
    total = 0.0
    for number, (run, own) in enumerate(zip(runs, [observed] * len(runs) if shared else observed, strict=True)):
        value, sources = misfit(run.stream(), own.stream() if isinstance(own, Run) else own)
        folder = _folder_of(scratch, number) if is_sum else scratch
        _streams.write_sources(sources, run.stream(), run.summary["first_time"], folder)
        total += float(value)
    return total
