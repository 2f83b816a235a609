"""A run that is looked at between its steps."""

from __future__ import annotations

import itertools
import math
import weakref
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import ArrayLike, NDArray

from ._job import Job
from ._native import encode, expect, library
from ._results import Run

_WHOLE_NUMBERS = ("group", "cluster", "order", "rank")


def _row_shape(name: str) -> tuple[int, ...]:
    width = library.seissolc_width(encode(name))
    return (width,) if width > 1 else ()


def _gather(call: Any, job: Job, name: str, places: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    values, places = np.empty(shape + _row_shape(name)), np.ascontiguousarray(places)
    expect(call(job.handle, encode(name), math.prod(shape), places.ctypes.data, values.ctypes.data))
    return values


class CellArray(NDArrayOperatorsMixin):
    """A value of every cell of the whole mesh, at the run's present time, wherever each cell lives.

    Indices, comparisons and arithmetic work as on an array, and give NumPy's. Only the rows that are asked for move
    between ranks. All ranks must ask for the same, and all get them.
    """

    def __init__(self, run: LiveRun, name: str) -> None:
        self._run, self._name = run, name
        self.shape = (int(run._job.number("cells")), *_row_shape(name))
        self[:0]  # An unknown name is refused now.

    def __len__(self) -> int:
        return self.shape[0]

    def _cells(self, index: Any) -> NDArray[np.int64]:
        if isinstance(index, slice):
            start, stop, step = index.indices(len(self))
            return np.arange(start, stop, step, dtype=np.int64)
        given = np.asarray(index)
        if given.dtype == bool:
            return np.asarray(np.arange(len(self))[given], dtype=np.int64)
        cells = given.astype(np.int64, casting="safe" if given.size else "unsafe")
        return np.where((cells < 0) & (cells >= -len(self)), cells + len(self), cells)

    def __getitem__(self, index: Any) -> Any:
        first, *rest = index if isinstance(index, tuple) else (index,)
        is_mask = np.asarray(first).dtype == bool
        if first is None or first is ... or (is_mask and np.ndim(first) != 1):
            return self[:][index]
        cells = self._cells(first)
        values = _gather(library.seissolc_cells, self._run._job, self._name, cells, (cells.size,))
        rows = slice(None) if isinstance(first, slice) else np.arange(cells.size).reshape(cells.shape)
        return (values.astype(np.int64) if self._name in _WHOLE_NUMBERS else values)[(rows, *rest)]

    def __iter__(self) -> Iterator[Any]:
        yield from self[:]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self[:], dtype=dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if any(isinstance(one, CellArray) for one in (*options.get("out", ()), options.get("where"))):
            return NotImplemented
        return getattr(ufunc, method)(*(one[:] if isinstance(one, CellArray) else one for one in inputs), **options)


class LiveRun:
    """A run under way, from `Simulation.start`. All ranks make each call together. Pauses change no result.

    Use it in a `with` statement: leaving that without `finish` ends the run as a kill would, and so does `close`.
    """

    def __init__(self, job: Job) -> None:
        self._job = job
        if job.ranks.is_alone:  # Several ranks need not collect their garbage together.
            weakref.finalize(self, job.close).atexit = False
        self.advance(-math.inf)

    def __enter__(self) -> LiveRun:
        return self

    def __exit__(self, raised: object, *_: object) -> None:
        if raised is None:
            self.close()
        else:
            self._job.abandon()

    def close(self) -> None:
        """Ends the run where it is, and frees its memory and its folder."""
        self._job.close()

    @property
    def time(self) -> float:
        """The t that the run has reached, in s."""
        return self._job.number("time")

    @property
    def is_over(self) -> bool:
        """Whether it has taken its last step."""
        return self._job.number("is_over") == 1

    def advance(self, time: float) -> float:
        """Steps to the first t at or after `time` at which all cells meet, or to the last step. Returns that t."""
        try:
            self._job.call("advance", time)
        except BaseException:
            self._job.close()
            raise
        return self.time

    def steps(self, interval: float) -> Iterator[float]:
        """Advances to each multiple of the interval in turn, up to the last step, and yields the t that is reached."""
        if not interval > 0:
            raise ValueError("the interval must be positive")
        for multiple in itertools.count(math.floor(self.time / interval) + 1):
            if self.is_over:
                return
            if multiple * interval > self.time:
                yield self.advance(multiple * interval)

    def __getitem__(self, name: str) -> CellArray:
        """`velocity`, `stress` or `pressure` at each cell's centre; or its `rho`, `vp`, `vs`, `qp`, `qs`, `center`,
        `volume`, `group`, `cluster`, `order` or `rank`."""
        return CellArray(self, name)

    def at(self, points: ArrayLike, name: str = "velocity") -> NDArray[np.float64]:
        """The same at points, whose last axis is x, y and z. One outside the mesh gets NaN."""
        given = np.asarray(points, dtype=np.float64)
        return _gather(library.seissolc_points, self._job, name, given.reshape(*given.shape[:-1], 3), given.shape[:-1])

    def finish(self) -> Run:
        """Takes the steps that are left, and writes the last results."""
        with self._job:
            self._job.call("run")
            return Run(self._job.folder)
