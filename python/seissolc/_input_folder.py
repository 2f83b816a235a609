"""The folder of the files that Python's objects are written to."""

import contextlib
import hashlib
import os
import re
from collections.abc import Callable
from pathlib import Path

# ObsPy makes these anew each time, though nothing has changed. An event's own identifier is its name.
_FLEETING = re.compile(rb'(?<!<event publicID=")smi:local/[0-9a-f-]{36}|<Created>[^<]*')


def _lasting(xml: bytes) -> bytes:
    """Fleeting texts are numbered, not dropped: they tell which origin and which mechanism are preferred."""
    numbers: dict[bytes, int] = {}
    return _FLEETING.sub(lambda found: b"%d" % numbers.setdefault(found[0], len(numbers)), xml)


class InputFolder:
    """The library checks these files where a run will read them, so they are written before it can refuse them."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._folders: list[Path] = []
        self._dates: dict[Path, int] = {}  # Of the files that it has made.

    def keep(self, name: str, write: Callable[[Path], object]) -> Path:
        """The file is named after its content, so it replaces no earlier run's input, and a restart finds it again."""
        self._folders += reversed([folder for folder in (self._path, *self._path.parents) if not folder.exists()])
        self._path.mkdir(parents=True, exist_ok=True)
        draft = self._path / f".{os.getpid()}-{name}"
        try:
            write(draft)
            content = _lasting(draft.read_bytes()) if draft.suffix == ".xml" else draft.read_bytes()
            path = self._path / name.replace(".", f"-{hashlib.sha256(content).hexdigest()[:16]}.")
            if not path.exists():
                self._dates[path] = draft.rename(path).stat().st_mtime_ns
            elif path not in self._dates:
                with contextlib.suppress(OSError):
                    os.utime(path)  # The job that has made it may still be refused, and must then leave it.
            return path
        finally:
            draft.unlink(missing_ok=True)

    def take_back(self) -> None:
        """Removes the files and folders that it has made, but no file that another job uses, nor its folder."""
        while self._dates:
            path, date = self._dates.popitem()
            with contextlib.suppress(OSError):
                if path.stat().st_mtime_ns == date:
                    path.unlink()
        while self._folders:
            with contextlib.suppress(OSError):
                self._folders.pop().rmdir()
