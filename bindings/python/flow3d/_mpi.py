"""What flow3d needs of an mpi4py communicator. None stands for this process alone."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

from . import _core
from ._errors import InputError, MachineError

T = TypeVar("T")
Comm = Any


def handle_of(comm: Comm) -> int | None:
    if comm is None:
        return None
    mpi = sys.modules.get("mpi4py.MPI")
    if mpi is None or not isinstance(comm, mpi.Intracomm) or comm == mpi.COMM_NULL:
        raise InputError(f"comm is {comm!r}; give a communicator of mpi4py's that holds this rank")
    theirs = mpi.Get_library_version()
    if not " ".join(theirs.split()).startswith(" ".join(_core.mpi_version().split())):
        raise MachineError(f"mpi4py runs on {theirs.splitlines()[0]}, and flow3d on "
                           f"{_core.mpi_version()}; build both with the same mpicc")
    return int(comm.py2f())


def total(comm: Comm, count: int) -> int:
    return count if comm is None else int(comm.allreduce(count))


def collectively(comm: Comm, work: Callable[[], T]) -> T:
    """If the work fails on one rank, it fails on all, so that none is left waiting."""
    if comm is None:
        return work()
    try:
        outcome = work()
    except Exception as error:
        comm.allgather(f"on rank {comm.rank}, {error}")
        raise
    for message in filter(None, comm.allgather("")):
        raise InputError(message)
    return outcome
