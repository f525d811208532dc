"""Precompute in the foreground, on this machine's cores or on a Dask cluster."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TYPE_CHECKING

from banwu.box.workers.precompute import dismiss_workers
from banwu.errors import BanwuError

if TYPE_CHECKING:
    from distributed import Client

CONNECT_SECONDS = 15
AHEAD = 2  # songs in hand for each worker, so that none waits for the network or the catalogue's disk


@contextmanager
def executor_for(jobs: int | None, scheduler: str | None) -> Iterator[tuple[Executor, int]]:
    """An executor, and how many songs to give it at once."""
    if scheduler:
        with _cluster(scheduler) as client:
            threads = sum(client.nthreads().values())
            try:
                yield client.get_executor(pure=False), jobs or AHEAD * max(threads, 2)
            except BanwuError:
                raise
            except Exception as error:  # Dask has no one class for a cluster that has gone
                raise BanwuError(f"the cluster failed, and what was heard is kept: {error!r}") from error
            finally:
                dismiss_workers()
        return
    jobs = jobs or _cores()
    executor = ThreadPoolExecutor(jobs)
    try:
        yield executor, AHEAD * jobs
    finally:
        executor.shutdown(wait=False, cancel_futures=True)  # first, or a song in hand would start another worker
        dismiss_workers()
        executor.shutdown()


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
