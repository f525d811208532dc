"""How much is fuzzed, and what one case may use."""

import os
import resource
import signal
import sys
import warnings
from contextlib import contextmanager

import psutil

LONG = int(os.environ.get("FUZZ", "0"))  # fresh cases for each sample, in place of a few seeded ones
MOST_SECONDS = 20  # of CPU, so that a busy machine fails nothing
MOST_BYTES = 1 << 30


class Hang(BaseException):
    """No `except Exception` hides it."""


@contextmanager
def capped():
    def stop(*_):
        raise Hang

    limits, handler = resource.getrlimit(resource.RLIMIT_AS), signal.signal(signal.SIGPROF, stop)
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + MOST_BYTES, limits[1]))
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    try:
        with warnings.catch_warnings(action="error", category=RuntimeWarning):  # NumPy's, of overflow or NaN
            yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
        resource.setrlimit(resource.RLIMIT_AS, limits)
