"""The declarations of tensorgen/binding, the C library that lies in the package."""

import ctypes
import os
from ctypes import POINTER, c_bool, c_char, c_char_p, c_double, c_int, c_int64, c_void_p
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

HOME = Path(__file__).absolute().parent
"""Links are not followed: in a build tree the modules are links to the checkout."""


class Array(ctypes.Structure):
    """tg_array of array.h."""

    _fields_ = [
        ("data", c_void_p),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("rank", c_int),
        ("item_bytes", c_int),
        ("kind", c_char),
        ("swapped", c_bool),
        ("writable", c_bool),
        ("type_name", c_char_p),
    ]

    def __init__(self, array: NDArray[Any]) -> None:
        """Describes the array, and keeps it alive."""
        extents, dtype = c_int64 * array.ndim, array.dtype
        layout = array.ctypes.data, extents(*array.shape), extents(*array.strides), array.ndim, dtype.itemsize
        super().__init__(*layout, dtype.kind.encode(), not dtype.isnative, array.flags.writeable, dtype.name.encode())
        self.array = array


class Request(ctypes.Structure):
    """tg_translation_request of translate.h."""

    _fields_ = [
        *((name, c_char_p) for name in ("path", "text", "only", "backend", "arch", "precision")),
        ("parameter_count", c_int),
        ("names", POINTER(c_char_p)),
        ("values", POINTER(c_double)),
    ]


class Translation(ctypes.Structure):
    """tg_translation of translate.h."""

    _fields_ = [*((name, c_char_p) for name in ("error", "source", "report", "flags")), ("owner", c_void_p)]


EXCEPTIONS = (None, TypeError, ValueError, IndexError, MemoryError)
"""By tg_status."""

_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "tg_translate": (None, POINTER(Request), POINTER(Translation)),
    "tg_translation_free": (None, POINTER(Translation)),
    "tg_describe": (c_void_p, c_void_p),
    "tg_description_free": (None, c_void_p),
    "tg_call_create": (c_void_p, c_void_p, c_int),
    "tg_call_destroy": (None, c_void_p),
    "tg_call_failure": (c_char_p, c_void_p),
    "tg_call_give": (c_int, c_void_p, c_int, POINTER(Array), POINTER(Array)),
    "tg_call_forget": (None, c_void_p, c_int),
    "tg_call_elements": (c_int64, c_void_p),
    "tg_call_run": (c_int, c_void_p),
    "tg_call_take": (c_int, c_void_p, c_int, POINTER(Array)),
    "tg_before_fork": (None,),
}


def _load() -> ctypes.CDLL:
    path = HOME / "libtensorgen_binding.so"
    if not path.exists():
        raise ImportError(f"{path} is missing. Install the package, or build it and put BUILD/python on PYTHONPATH.")
    loaded = ctypes.CDLL(str(path))
    for name, (result, *arguments) in _FUNCTIONS.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    return loaded


library = _load()
os.register_at_fork(before=library.tg_before_fork)
