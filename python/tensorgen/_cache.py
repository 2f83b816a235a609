"""Turns generated C into a shared library, once.

An entry is named by a hash of the C source, the runtime's headers, the flags and the C compiler. It appears by a
rename, so that no process sees half of one, and ends with its own checksum, so that a damaged one is built again.
"""

import contextlib
import fcntl
import functools
import hashlib
import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from ._native import HOME

_INCLUDE = HOME / "include"
_FLAGS = ("-O2", "-fPIC", "-shared", "-Wl,-Bsymbolic")
_CHECKSUM_BYTES = hashlib.sha256().digest_size


class BuildError(RuntimeError):
    """The C compiler is missing or has failed, or the cache cannot be used."""


def cache_folder() -> Path:
    """The default cache: $TENSORGEN_CACHE, or else tensorgen in $XDG_CACHE_HOME or in ~/.cache."""
    if chosen := os.environ.get("TENSORGEN_CACHE"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tensorgen"


def _run(*command: str) -> bytes:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    except OSError as error:
        message = f"cannot run the C compiler {command[0]}: {error.strerror}. Install GCC or Clang, or name one in CC."
        raise BuildError(message) from None
    if done.returncode != 0:
        raise BuildError(f"{shlex.join(command)} failed:\n{done.stderr.decode(errors='replace')}")
    return done.stdout


@functools.cache
def _toolchain(command: tuple[str, ...], _search_path: str) -> bytes:
    """All but the source that decides the code. The predefined macros say what a flag like -march=native means here."""
    macros = sorted(_run(*command, "-dM", "-E", "-x", "c", os.devnull).splitlines())
    headers = [(path.name, path.read_bytes()) for path in sorted(_INCLUDE.glob("tensorgen/*.h"))]
    return hashlib.sha256(repr((command, _FLAGS, _run(*command, "--version"), macros, headers)).encode()).digest()


def _is_whole(entry: Path) -> bool:
    try:
        content = entry.read_bytes()
    except FileNotFoundError:
        return False
    return hashlib.sha256(content[:-_CHECKSUM_BYTES]).digest() == content[-_CHECKSUM_BYTES:]


def _build(entry: Path, source: bytes, command: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory(prefix="building-", dir=entry.parent) as scratch:
        code, built = Path(scratch, "program.c"), Path(scratch, "program.so")
        code.write_bytes(source)
        _run(*command, *_FLAGS, "-I", str(_INCLUDE), str(code), "-o", str(built), "-lm")
        content = built.read_bytes()
        built.write_bytes(content + hashlib.sha256(content).digest())
        built.replace(entry)


def library_of(source: bytes, flags: list[str], folder: Path) -> Path:
    """The shared library of a C source, which is built unless the cache has it."""
    command = (*(shlex.split(os.environ.get("CC", "")) or ["cc"]), *flags)
    key = hashlib.sha256(_toolchain(command, os.environ.get("PATH", "")) + source).hexdigest()
    entry = folder.expanduser().absolute() / f"{key}.so"
    try:
        if _is_whole(entry):
            return entry
        entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with entry.with_suffix(".lock").open("ab") as lock:
            # The lock only saves work, so a file system without locks will do.
            with contextlib.suppress(OSError):
                fcntl.flock(lock, fcntl.LOCK_EX)
            try:
                if not _is_whole(entry):
                    _build(entry, source, command)
            finally:
                # Closing is not enough if another thread has forked meanwhile.
                with contextlib.suppress(OSError):
                    fcntl.flock(lock, fcntl.LOCK_UN)
    except OSError as error:
        message = f"cannot use the cache {entry.parent}: {error.strerror}. Name another folder in TENSORGEN_CACHE."
        raise BuildError(message) from None
    return entry
