"""libseissolc's calls, as seissolc.h declares them, and its failures as exceptions."""

import ctypes
import os
import sys
from ctypes import POINTER, c_char, c_char_p, c_double, c_int, c_int64, c_void_p
from pathlib import Path

OK, FAILED, BAD_INPUT, STOPPED = range(4)
LOG, REPORT, WARNING, STARTED, PROGRESS = range(5)
STOP = 1
MAX_COMPONENTS = 6


class Error(RuntimeError):
    """A failure, with the message that the command would print."""


class InputError(Error, ValueError):
    """Bad input. Nothing was run or overwritten."""


class InputWarning(UserWarning):
    """A warning that the command would print."""


class Record(ctypes.Structure):
    _fields_ = [
        ("components", c_int64),
        ("samples", c_int64),
        ("interval", c_double),
        ("unit", c_char_p),
        ("columns", c_char_p * MAX_COMPONENTS),
        ("channels", c_char * 4 * MAX_COMPONENTS),
        ("values", c_void_p),
    ]


Listener = ctypes.CFUNCTYPE(None, c_void_p, c_int, c_char_p)

_CALLS: dict[str, tuple[type | None, ...]] = {
    "version": (c_char_p,),
    "message": (c_char_p,),
    "is_launched": (c_int,),
    "create": (c_void_p, c_char_p),
    "destroy": (None, c_void_p),
    "option": (c_int, c_void_p, c_char_p, c_char_p),
    "use_ranks": (c_int, c_void_p, c_int),
    "listen": (None, c_void_p, Listener, c_void_p),
    "request": (None, c_void_p, c_int, c_char_p),
    "read": (c_int, c_void_p),
    "key": (c_char_p, c_void_p, c_char_p),
    "folder": (c_char_p, c_void_p),
    "number": (c_double, c_void_p, c_char_p),
    "check": (c_int, c_void_p),
    "run": (c_int, c_void_p),
    "advance": (c_int, c_void_p, c_double),
    "cells": (c_int, c_void_p, c_char_p, c_int64, c_void_p, c_void_p),
    "points": (c_int, c_void_p, c_char_p, c_int64, c_void_p, c_void_p),
    "width": (c_int, c_char_p),
    "records_open": (c_int, c_char_p, POINTER(c_void_p)),
    "records_close": (None, c_void_p),
    "records_read": (c_int, c_void_p, c_int64, c_char_p, c_char_p, POINTER(Record)),
}


def _find_library() -> Path:
    here = Path(__file__).absolute().parent
    in_wheel, in_installed_tree = here / "prefix/lib/libseissolc.so", here.parent.parent.parent / "libseissolc.so.0"
    for path in (in_wheel, in_installed_tree, Path(sys.prefix, "lib/libseissolc.so.0")):
        if path.exists():
            return path
    raise ImportError(f"{here} has no libseissolc; run `pip install .`, or put a build's folder `python` on PYTHONPATH")


def _load(path: Path) -> ctypes.CDLL:
    try:
        loaded = ctypes.CDLL(str(path))
    except OSError as cause:
        raise ImportError(f"{cause}; seissolc needs the MPI and other libraries that it was built with") from None
    for name, (result, *arguments) in _CALLS.items():
        call = getattr(loaded, f"seissolc_{name}")
        call.restype, call.argtypes = result, arguments
    return loaded


_path = _find_library()
library = _load(_path)

PREFIX = _path.parent.parent
"""The folder whose `lib`, `include` and `share` hold the C library, its header and the examples."""

VERSION: str = library.seissolc_version().decode()


def encode(text: str | os.PathLike[str]) -> bytes:
    """C would take a zero for the text's end."""
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError("embedded null byte")
    return encoded


def expect(status: int) -> None:
    """Raises what a call's status stands for."""
    if status != OK:
        kind = {BAD_INPUT: InputError, STOPPED: KeyboardInterrupt}.get(status, Error)
        raise kind(library.seissolc_message().decode(errors="replace"))
