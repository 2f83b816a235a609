"""What the benchmark knows of a feature: how to make a job that uses it, and the same job without it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

Call = Literal["run", "restart", "check", "run_each", "gradient", "make_greens", "from_greens"]


@dataclass(frozen=True)
class Job:
    """Work that the command, the C library and Python can each do."""

    config: Path
    keys: Mapping[str, object] = field(default_factory=dict)  # As for --set. None removes a key.
    call: Call = "run"
    data: Path | None = None  # Of a gradient, or the folder of Green's functions.
    earlier: Path | None = None  # Results that are copied to the job's folder first, for a restart.

    def changed(self, keys: Mapping[str, object]) -> "Job":
        return replace(self, keys={**self.keys, **keys})


@dataclass(frozen=True)
class Command:
    """Work that only a program does. It starts in an empty folder."""

    words: tuple[object, ...]


@dataclass(frozen=True)
class PythonCall:
    """Work that only Python does. It starts in an empty folder, in a process of its own.

    `prepare` is a module's function. It takes the arguments, and returns the call that is timed.
    """

    prepare: Callable[..., Callable[[], object]]
    arguments: tuple[object, ...] = ()


Work = Job | Command | PythonCall


@dataclass(frozen=True)
class Trial:
    """A feature costs what `work` takes more than `without`."""

    work: Work
    without: Work | None = None


@dataclass(frozen=True)
class Feature:
    name: str
    size: int  # Of the small input. The large one has ten times as many.
    unit: str
    prepare: Callable[[Path, int], Trial]  # Writes an input of a size into an empty folder. This is not timed.
    adds_to_stepping: bool = False  # It grows with its job's steps, and so is judged by them and not by a usual run's.
    grows: bool = True  # False if it has one size only.
