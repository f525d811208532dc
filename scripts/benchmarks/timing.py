"""Timers, and the tables that they fill."""

import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
BANWU = Path(sys.executable).with_name("banwu")
NAME_WIDTH, CELL_WIDTH = 56, 16

# A child's peak memory starts at its parent's, so commands are started by this small process.
_LAUNCH = """
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, used = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print([time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024])
sys.exit(bool(status))
"""


class Cost(NamedTuple):
    wall: float  # seconds
    cpu: float  # seconds
    peak: float  # MB

    def __str__(self) -> str:
        return f"{span(self.wall)}, {self.peak:.0f} MB"


def wall_seconds(work: Callable[[], object], runs: int = 1) -> float:
    return _best(time.perf_counter, work, runs)


def cpu_seconds(work: Callable[[], object], runs: int = 3) -> float:
    return _best(time.process_time, work, runs)


def _best(clock: Callable[[], float], work: Callable[[], object], runs: int) -> float:
    """Of several runs, so that warming up does not count."""
    times = []
    for _ in range(runs):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def command(*words: object, runs: int = 1, cwd: Path | None = None, **variables: str) -> Cost:
    """The quickest run of a new process, started as a user would: with no settings for threads."""
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")} | variables
    launch, costs = [sys.executable, "-S", "-c", _LAUNCH, *map(str, words)], []
    for _ in range(runs):
        done = subprocess.run(launch, cwd=cwd, env=environment, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{' '.join(map(str, words))} failed: {done.stderr}")
        costs.append(Cost(*json.loads(done.stdout)))
    return min(costs)


def apart(work: Callable[..., T], *arguments: Any) -> T:
    """In a process of its own, which takes its imports and its memory with it."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        return fresh.submit(work, *arguments).result()


@contextmanager
def on_cores(count: int) -> Iterator[None]:
    """For the processes that are started meanwhile too."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[-count:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="banwu-bench-") as folder:
        yield Path(folder)


def span(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 0.095 else f"{seconds:.{2 if seconds < 9.95 else 1}f} s"


def against_limit(figure: float, most: float, unit: str = "") -> str:
    """The figure as text, which names its limit only when it exceeds it."""
    shown = f"{figure:.0f}{unit}" if figure >= 100 else f"{figure:.3g}{unit}"
    return shown if figure <= most else f"{shown}, over the limit of {most:g}{unit}"


def heading(title: str, *columns: str) -> None:
    """Tables are Markdown, ready for docs/speed.md."""
    print()
    row(title, *columns)
    row("-" * NAME_WIDTH, *["-" * CELL_WIDTH] * len(columns))


def row(name: str, *cells: object) -> None:
    print(f"| {name:{NAME_WIDTH}} |", *(f"{cell!s:>{CELL_WIDTH}} |" for cell in cells), flush=True)


def table(title: str, columns: dict[str, dict[str, object]]) -> None:
    """From each column's cells by their rows' names."""
    heading(title, *columns)
    for name in dict.fromkeys(name for cells in columns.values() for name in cells):
        row(name, *(cells.get(name, "") for cells in columns.values()))


def limited_row(name: str, figure: float, most: float, unit: str) -> None:
    row(name, against_limit(figure, most, unit))
