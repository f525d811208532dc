"""Where `banwu precompute` runs its jobs: in this machine's pool of workers, or in those of a Dask cluster's."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import TYPE_CHECKING, TypeVar

from banwu.box.workers.pool import Priority, WorkerPool
from banwu.box.workers.precompute import Submit
from banwu.box.workers.process import Worker
from banwu.errors import BanwuError

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")
CONNECT_SECONDS = 15
AHEAD = 2  # songs in hand for each worker, so that none waits for the network or the catalogue's disk


@contextmanager
def workers_for(jobs: int | None, scheduler: str | None) -> Iterator[tuple[WorkerPool, Submit, int]]:
    """This machine's pool, how to submit a song's job, and how many to submit at once."""
    workers = jobs or _cores()
    with WorkerPool(workers) as pool:
        if not scheduler:
            yield pool, partial(pool.submit, Priority.PRECOMPUTE), AHEAD * workers
            return
        with _cluster(scheduler) as client:
            threads = sum(client.nthreads().values())
            submit = partial(client.get_executor(pure=False).submit, _run_on_cluster_machine)
            try:
                yield pool, submit, jobs or AHEAD * max(threads, 2)
            except BanwuError:
                raise
            except Exception as error:  # Dask has no one class for a cluster that has gone
                raise BanwuError(f"the cluster failed, and what was heard is kept: {error!r}") from error


def _run_on_cluster_machine(work: Callable[[Worker], T]) -> T:
    """In a worker of ours, so that a song that hangs or crashes takes no Dask worker with it."""
    return _cluster_machine_pool().submit(Priority.PRECOMPUTE, work).result()


@cache
def _cluster_machine_pool() -> WorkerPool:
    return WorkerPool(_cores())


def _cores() -> int:
    """Those that this process may use, which in a container can be few of the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _cluster(scheduler: str) -> "Client":
    try:
        from distributed import Client
    except ImportError as error:
        raise BanwuError("--scheduler needs Dask: pip install 'banwu[dask]'") from error
    try:
        return Client(scheduler, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise BanwuError(f"no Dask scheduler answers at {scheduler}") from error
