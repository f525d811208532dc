"""Keeping BLAS to one thread. Our products are small: its other threads only spin, which doubles the CPU time."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from threadpoolctl import threadpool_limits

_lock, _limit = threading.Lock(), ExitStack()
_inside = 0  # calls, in any thread


@contextmanager
def one_core() -> Iterator[None]:
    """The limit is the whole process's, so the caller's own comes back when the last call ends."""
    global _inside
    with _lock:
        if not _inside:
            _limit.enter_context(threadpool_limits(1, "blas"))
        _inside += 1
    try:
        yield
    finally:
        with _lock:
            _inside -= 1
            if not _inside:
                _limit.close()
