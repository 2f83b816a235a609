"""The processes that run a simulation together."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

from ._native import library

T = TypeVar("T")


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

    def on_first(self, work: Callable[[], T]) -> T:
        """Does the work on rank 0, and gives all ranks its result or its exception."""
        if self.comm is None:
            return work()
        result, failure = None, None
        try:
            result = work() if self.is_first else None
        except Exception as cause:
            failure = cause
        result, shared = self.comm.bcast((result, failure))
        if shared is not None:
            raise failure or shared
        return cast(T, result)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder for a while. The system's own may not be shared by several hosts."""
        parent = Path.cwd() if self.comm is not None and self.comm.size > 1 else None
        folder = Path(self.on_first(lambda: tempfile.mkdtemp(prefix="seissolc-", dir=parent)))
        try:
            yield folder
        finally:
            if self.is_first:
                shutil.rmtree(folder, ignore_errors=True)
