"""The processes that run a simulation together."""

import pickle
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

from ._native import Error, library

T = TypeVar("T")


def _portable(failure: BaseException | None) -> BaseException | None:
    """Not every exception can be sent to another process."""
    try:
        pickle.loads(pickle.dumps(failure))
    except Exception:
        return Error(f"another rank raised {failure!r}")
    return failure


class Ranks:
    """An mpi4py communicator. Without one it is all that a launcher has started, or else this process alone."""

    def __init__(self, comm: Any) -> None:
        if comm is None and library.seissolc_is_launched():
            try:
                from mpi4py import MPI
            except ModuleNotFoundError:
                raise ImportError("under mpirun or srun, seissolc needs mpi4py; run `pip install mpi4py`") from None
            comm = MPI.COMM_WORLD
        self.comm = comm
        self.is_first: bool = comm is None or comm.rank == 0
        self.is_alone: bool = comm is None or comm.size == 1

    def agree(self, failure: BaseException | None) -> BaseException | None:
        """This rank's own exception, or else the first of the others'."""
        failures = [] if self.is_alone else self.comm.allgather(_portable(failure))
        return next((one for one in (failure, *failures) if one is not None), None)

    def on_first(self, work: Callable[[], T]) -> T:
        """Does the work on rank 0, and gives all ranks its result or its exception."""
        if self.is_alone:
            return work()
        result, failure = None, None
        try:
            result = work() if self.is_first else None
        except BaseException as cause:
            failure = cause
        if (failure := self.agree(failure)) is not None:
            raise failure
        return cast(T, self.comm.bcast(result))

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder for a while. The system's own may not be shared by several hosts."""
        parent = None if self.is_alone else Path.cwd()
        folder = Path(self.on_first(lambda: tempfile.mkdtemp(prefix="seissolc-", dir=parent)))
        try:
            yield folder
            self.agree(None)  # Another rank may still be reading.
        finally:
            if self.is_first:
                shutil.rmtree(folder, ignore_errors=True)
