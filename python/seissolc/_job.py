"""One job of the library. Its texts become logs and warnings, its progress a bar, and Ctrl-C a request to stop."""

import logging
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from . import _native
from ._input_folder import InputFolder
from ._native import InputWarning, encode, expect, library
from ._ranks import Ranks
from ._results import Run, Runs

Options = Mapping[str, str | int | os.PathLike[str] | None]

_log = logging.getLogger("seissolc")
_BY_KEY, _BY_EXCEPTION = b"Ctrl-C", b"an exception"
_abandoned: list["Job"] = []


@dataclass(frozen=True, repr=False)
class Check:
    """What a run will take. It shows itself as the report of `seissolc --check`. For a catalogue it is of one event."""

    report: str
    cells: float
    dt: float
    """The shortest time step, in s."""
    source_frequency: float
    """The top of the sources' band, in Hz."""
    resolved_frequency: float
    """The highest that every cell outside the padding resolves, in Hz."""
    memory_bytes: float
    disk_bytes: float
    expected_seconds: float
    """Of the stepping, on this machine."""

    def __repr__(self) -> str:
        return self.report.rstrip()


class Job:
    """Close it on all ranks together."""

    def __init__(
        self,
        config: Path | None,
        assignments: Sequence[str],
        options: Options,
        ranks: Ranks,
        progress: bool | None,
        inputs: InputFolder | None = None,
    ) -> None:
        for job in [job for job in _abandoned if job.ranks.comm == ranks.comm]:
            _abandoned.remove(job)
            job.close()
        if progress is None:
            progress = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self.ranks: Ranks = ranks
        self._shows_progress = progress and ranks.is_first
        self._bar: Any = None
        self._inputs = inputs
        self._started = 0
        self._report = ""
        self._pending: BaseException | None = None
        self._listener = _native.Listener(self._hear)
        self._handle = library.seissolc_create(encode(config) if config is not None else None)
        if not self._handle:
            raise MemoryError
        try:
            library.seissolc_listen(self.handle, self._listener, None)
            if ranks.comm is not None:
                expect(library.seissolc_use_ranks(self.handle, ranks.comm.py2f()))
            for name, value in [*(("set", text) for text in assignments), *options.items()]:
                if value is not None and value is not False:
                    text = None if value is True else encode(str(value) if isinstance(value, int) else value)
                    expect(library.seissolc_option(self.handle, encode(name), text))
            expect(library.seissolc_read(self.handle))
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Job":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def abandon(self) -> None:
        """For one rank alone, which cannot close shared files without the others. Their next job together closes it."""
        if self.ranks.is_alone:
            self.close()
        elif self._handle:
            _abandoned.append(self)

    @property
    def handle(self) -> int:
        if not self._handle:
            raise _native.Error("this run has ended")
        return int(self._handle)

    def close(self) -> None:
        library.seissolc_destroy(self._handle)
        self._handle = self._listener = None  # type: ignore[assignment]
        if self._bar is not None:
            self._bar.close()

    def key(self, path: str) -> str | None:
        text = library.seissolc_key(self.handle, encode(path))
        return os.fsdecode(text) if text is not None else None

    def number(self, name: str) -> float:
        return float(library.seissolc_number(self.handle, encode(name)))

    @property
    def folder(self) -> Path:
        return Path(os.fsdecode(library.seissolc_folder(self.handle))).absolute()

    def call(self, name: str, *arguments: float) -> None:
        """One of the calls that may take long."""
        self._pending = None
        with self._interruptible():
            status = getattr(library, f"seissolc_{name}")(self.handle, *arguments)
        if status == _native.BAD_INPUT:
            self.take_back_inputs()
        if status != _native.FAILED:  # After a failure the others may be out of reach.
            self._pending = self.ranks.agree(self._pending)
        stopped_by_key = status == _native.STOPPED and isinstance(self._pending, KeyboardInterrupt)
        if self._pending is not None and not stopped_by_key:
            raise self._pending
        expect(status)

    def take_back_inputs(self) -> None:
        """A job that is refused leaves no file."""
        if self._inputs is not None and self._started == 0:
            self._inputs.take_back()

    def run(self) -> Run | Runs:
        self.call("run")
        return Runs(self.folder) if self.number("is_catalogue") else Run(self.folder)

    def check(self) -> Check:
        self.call("check")
        names = [field.name for field in fields(Check)[1:]]
        return self.ranks.on_first(lambda: Check(self._report, *map(self.number, names)))

    def _stop(self, cause: BaseException, by: bytes) -> None:
        self._pending = self._pending or cause
        library.seissolc_request(self.handle, _native.STOP, by)

    @contextmanager
    def _interruptible(self) -> Iterator[None]:
        """Python runs a signal's handler when the library next calls the listener, where no exception can pass."""
        is_main = threading.current_thread() is threading.main_thread()
        if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
            yield
            return
        signal.signal(signal.SIGINT, lambda *_: self._stop(KeyboardInterrupt(), _BY_KEY))
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    def _hear(self, _: object, event: int, encoded: bytes) -> None:
        try:
            text = encoded.decode(errors="replace")
            self._started += event == _native.STARTED
            if event == _native.LOG:
                _log.info("%s", text.rstrip("\n"))
            elif event == _native.REPORT:
                self._report += text
            elif event == _native.WARNING:
                warnings.warn_explicit(text, InputWarning, "seissolc", 0)
            elif self._shows_progress:
                self._show(event)
        except BaseException as cause:
            self._stop(cause, _BY_EXCEPTION)

    def _show(self, event: int) -> None:
        from tqdm import tqdm

        if self._bar is None:
            self._bar = tqdm(total=1.0, leave=False, bar_format="{l_bar}{bar}| {elapsed}, {remaining} left")
        if event == _native.STARTED:
            self._bar.reset()
            if self.number("runs") > 1:
                self._bar.set_description(f"run {self._started} of {self.number('runs'):.0f}")
        else:
            self._bar.update(self.number("share_done") - self._bar.n)
