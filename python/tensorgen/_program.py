"""From a .tg text to loaded kernels."""

import ctypes
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from ._cache import BuildError, cache_folder, library_of
from ._kernel import Argument, Kernel
from ._native import Request, Translation, library


class CompileError(ValueError):
    """tensorgen has refused a program or an option. The message is the command's: file, line, column and cause."""


class Program(Mapping[str, Kernel]):
    """A compiled program: its kernels by name, adjoints included."""

    path: Path
    """The shared library in the cache."""
    arch: str
    """avx512, avx2 or portable."""
    report: str
    """Each kernel's flops and bytes, as `tensorgen --report` prints them."""

    def __init__(self, path: Path, report: str, dtype: str) -> None:
        """Programs come from compile(). The code stays loaded until the process ends."""
        try:
            table = ctypes.addressof(ctypes.c_char.in_dll(ctypes.CDLL(str(path)), "tensorgen_program"))
        except OSError as error:
            raise BuildError(f"{error}. If the cache may hold no programs, name another in TENSORGEN_CACHE.") from None
        text = library.tg_describe(table)
        if not text:
            raise MemoryError
        description = json.loads(ctypes.string_at(text))
        library.tg_description_free(text)
        self.path, self.arch, self.report = path, description["arch"], report
        self._kernels = {}
        for number, (name, rows) in enumerate(description["kernels"].items()):
            arguments = {row["name"]: Argument(**{**row, "shape": tuple(row["shape"])}) for row in rows}
            self._kernels[name] = Kernel(table, number, name, arguments, dtype)

    def __getitem__(self, name: str) -> Kernel:
        if name not in self._kernels:
            raise KeyError(f"there is no kernel {name}; the program has {', '.join(self)}")
        return self._kernels[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._kernels)

    def __len__(self) -> int:
        return len(self._kernels)

    def __repr__(self) -> str:
        return f"<tensorgen program for {self.arch}: {', '.join(self)}>"


def _c_string(text: str | os.PathLike[str]) -> bytes:
    encoded = text.encode(errors="surrogateescape") if isinstance(text, str) else os.fsencode(text)
    if b"\0" in encoded:
        raise CompileError("error: a program and its options cannot hold a NUL character")
    return encoded


def compile(
    source: str | os.PathLike[str],
    params: Mapping[str, float] | None = None,
    *,
    precision: Literal["double", "single"] = "double",
    backend: Literal["simd", "reference"] = "simd",
    arch: Literal["native", "avx512", "avx2", "portable"] = "native",
    only: str | Sequence[str] | None = None,
    cache: str | os.PathLike[str] | None = None,
) -> Program:
    """Compiles a program, or finds it in the cache, and loads it.

    source: the text, or the file as a Path or as a name that ends in .tg. A text's `include` and `file` start from the
        working directory.
    params: values for the program's `param` statements.
    only: the kernels to keep. Fewer compile sooner.
    cache: the folder of compiled programs, instead of cache_folder().

    Raises CompileError for a bad program or option, and BuildError if the C compiler or the cache fails.
    """
    is_text = isinstance(source, str) and ("{" in source or not source.endswith(".tg"))
    params = params or {}
    request = Request(
        path=_c_string("<text>" if is_text else Path(source)),
        text=_c_string(source) if is_text else None,
        only=None if only is None else _c_string(only if isinstance(only, str) else ",".join(only)),
        backend=_c_string(backend),
        arch=_c_string(arch),
        precision=_c_string(precision),
        parameter_count=len(params),
        names=(ctypes.c_char_p * len(params))(*map(_c_string, params)),
        values=(ctypes.c_double * len(params))(*params.values()),
    )
    result = Translation()
    try:
        library.tg_translate(request, result)
        if result.error is not None:
            raise CompileError(result.error.decode(errors="replace"))
        code, flags, report = result.source, result.flags.decode().split(), result.report.decode()
    finally:
        library.tg_translation_free(result)
    path = library_of(code, flags, cache_folder() if cache is None else Path(cache))
    return Program(path, report, "float64" if precision == "double" else "float32")
