"""A kernel, as a function of arrays. The C library checks and packs them."""

import contextlib
import itertools
import threading
import weakref
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import EXCEPTIONS, Array, library

Value = ArrayLike | tuple[ArrayLike, ArrayLike]
"""An array, or for a list the pair (owners, entries)."""


@dataclass(frozen=True)
class Argument:
    """What a kernel declares of one argument."""

    name: str
    storage: str
    """batched, shared, pool, map or list."""
    mode: str
    """read, write, readwrite, increment, min or max."""
    shape: tuple[int, ...]
    """As declared: of one element, record or entry."""
    adjoint_of: str | None
    """Of a bar: the name of the primal's argument."""


class Kernel:
    """One kernel of a Program. Call it with its arguments by name."""

    name: str
    arguments: Mapping[str, Argument]
    """By name, in the kernel's order."""

    def __init__(self, table: int, number: int, name: str, arguments: Mapping[str, Argument], dtype: str) -> None:
        """Kernels come from compile() and from bind()."""
        self.name, self.arguments = name, arguments
        self._table, self._number, self._dtype = table, number, dtype
        self._positions = {name: position for position, name in enumerate(arguments)}
        self._bound: frozenset[str] = frozenset()
        self._lock = threading.Lock()
        self._call = library.tg_call_create(table, number)
        if not self._call:
            raise MemoryError
        weakref.finalize(self, library.tg_call_destroy, self._call).atexit = False

    def __call__(self, /, **values: Value) -> dict[str, NDArray[Any]]:
        """Runs the kernel on all elements, and returns the arrays that it has changed, by name.

        Batched tensors and maps have a row for each element, and pools one for each record. A list is the pair
        (owners, entries). What the kernel changes is changed in place, and must be a NumPy array of the program's
        precision. A batched argument that it only writes may be left out, and is then made.

        Raises TypeError, ValueError or IndexError for a bad argument, and then no array has changed.
        """
        changed = self._changed(values)
        with self._lock, contextlib.ExitStack() as cleanup:
            for name in self.arguments.keys() - self._bound:
                cleanup.callback(library.tg_call_forget, self._call, self._positions[name])
            self._give(values)
            for a in self.arguments.values():
                if a.name not in values and (a.storage, a.mode) == ("batched", "write"):
                    changed[a.name] = self._make(a)
            self._check(library.tg_call_run(self._call))
            for name, array in changed.items():
                self._check(library.tg_call_take(self._call, self._positions[name], Array(array)))
        return changed

    def bind(self, /, **values: Value) -> "Kernel":
        """Returns this kernel with copies of some read-only arguments, which its calls then leave out.

        They are checked and packed once. If they include all maps and lists, the elements are coloured once too.
        """
        if self._bound:
            raise TypeError(f"kernel {self.name} is bound already; bind all arguments at once")
        for name in self._changed(values):
            raise TypeError(f"kernel {self.name}: '{name}' is changed, so it cannot be bound")
        bound = Kernel(self._table, self._number, self.name, self.arguments, self._dtype)
        bound._give(values)
        bound._bound = frozenset(values)
        return bound

    def __repr__(self) -> str:
        free = (a for a in self.arguments.values() if a.name not in self._bound)
        described = "; ".join(f"{a.mode} {a.storage} {a.name}{list(a.shape) or ''}" for a in free)
        return f"<kernel {self.name}({described})>"

    def _changed(self, values: Mapping[str, Value]) -> dict[str, NDArray[Any]]:
        """Checks the names, and picks the arrays that results go to."""
        changed = {}
        for name, value in values.items():
            if name in self._bound:
                raise TypeError(f"kernel {self.name}: '{name}' is bound already")
            if name not in self.arguments:
                raise TypeError(f"kernel {self.name} has no argument '{name}'; it has {', '.join(self.arguments)}")
            if self.arguments[name].mode == "read":
                continue
            if not isinstance(value, np.ndarray):
                raise TypeError(f"kernel {self.name}: '{name}' is changed in place, so it must be a NumPy array")
            changed[name] = value
        for one, other in itertools.combinations(changed, 2):
            if np.shares_memory(changed[one], changed[other]):
                raise ValueError(f"kernel {self.name}: '{one}' and '{other}' are both changed, and share memory")
        return changed

    def _describe(self, name: str, value: object) -> Array:
        if np.ma.is_masked(value):
            raise ValueError(f"kernel {self.name}: '{name}' has masked entries; fill them first")
        try:
            return Array(np.asarray(value))
        except ValueError as error:
            raise ValueError(f"kernel {self.name}: '{name}' is not an array: {error}") from None

    def _give(self, values: Mapping[str, Value]) -> None:
        for name, value in values.items():
            if self.arguments[name].storage == "list" and isinstance(value, tuple) and len(value) == 2:
                owners, entries = (self._describe(name, part) for part in value)
                self._check(library.tg_call_give(self._call, self._positions[name], entries, owners))
            else:
                self._check(library.tg_call_give(self._call, self._positions[name], self._describe(name, value), None))

    def _make(self, a: Argument) -> NDArray[Any]:
        """An array for a result that was left out."""
        elements = library.tg_call_elements(self._call)
        if elements < 0:
            raise TypeError(f"kernel {self.name}: no batched tensor or map says how many elements there are")
        made = np.empty((elements, *a.shape), self._dtype)
        self._give({a.name: made})
        return made

    def _check(self, status: int) -> None:
        if (exception := EXCEPTIONS[status]) is not None:
            raise exception(library.tg_call_failure(self._call).decode(errors="replace"))

    def __reduce__(self) -> str:
        raise TypeError("a kernel cannot be copied or pickled; call compile() in each process, which finds the cache")
