"""A process that does the heavy work, and that may hang or crash at no cost but that one call."""

import importlib
import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from typing import Any, ParamSpec, TypeVar

from banwu.errors import BanwuError

P = ParamSpec("P")
T = TypeVar("T")

FOREGROUND, BACKGROUND = 3, 10  # steps of niceness below the frame loop; Linux orders disk reads by them too
ONE_THREAD = {f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL")}
# The search path is handed on, and the working folder is kept off it: that may be somebody's song folder.
_START = (
    "import sys; sys.path[:] = sys.argv[3:]; from banwu.box.workers.process import work; work(*map(int, sys.argv[1:3]))"
)


class WorkerLost(BanwuError):
    """It crashed, or hung and was killed."""


class WorkerClosed(BanwuError):
    """The box is stopping."""


class Worker:
    """Calls come from one thread at a time. The process starts on the first, and dies with its parent."""

    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._lock = threading.Lock()

    def call(self, seconds: float | None, task: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self._lock:
            if self._closed:
                raise WorkerClosed("the box is stopping")
            if not self._process or self._process.poll() is not None:
                self._release()
                self._process, self._line = self._start()
            process, line = self._process, self._line
        try:
            line.settimeout(seconds)
            _send(line, (task, args, kwargs))
            result, error = _receive(line)
        except TimeoutError as lost:
            self.retire()
            raise WorkerLost(f"hung the worker for {seconds:.0f} s") from lost
        except (EOFError, OSError, pickle.UnpicklingError) as lost:
            self.retire()
            if self._closed:
                raise WorkerClosed("the box is stopping") from lost
            code = process.returncode or 0
            raise WorkerLost(f"crashed the worker ({signal.strsignal(-code) if code < 0 else code})") from lost
        if error:
            raise error
        return result

    def retire(self) -> None:
        """Give the process's memory back. The next call starts another."""
        with self._lock:
            self._release()

    def close(self) -> None:
        """From any thread."""
        self._closed = True
        self.retire()

    def _release(self) -> None:
        process = self._process
        if process:
            self._process = None
            process.kill()
            with suppress(subprocess.TimeoutExpired):  # one that waits on a dead share may not die for long
                process.communicate(timeout=2)
            self._line.close()

    def _start(self) -> tuple[subprocess.Popen[bytes], socket.socket]:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            try:
                process = subprocess.Popen(
                    [sys.executable, "-P", "-c", _START, str(theirs.fileno()), str(self._niceness), *sys.path],
                    stdin=subprocess.PIPE,
                    pass_fds=[theirs.fileno()],
                    env=os.environ | ONE_THREAD,
                    process_group=0,  # Ctrl-C is the parent's to handle
                )
            except OSError as error:
                raise BanwuError(f"a worker cannot be started: {error.strerror}") from error
            return process, ours.dup()


def once(seconds: float | None, task: Callable[..., T], *args: object) -> T:
    """One call, in a process that then ends and takes its memory with it."""
    with closing(Worker(0)) as worker:
        return worker.call(seconds, task, *args)


class TasksOf:
    """Stands for a heavy module, which is then imported only in the worker that runs one of its functions."""

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return partial(_call_by_name, self._module, name)


def _call_by_name(module: str, name: str, /, *args: object, **kwargs: object) -> object:
    return getattr(importlib.import_module(module), name)(*args, **kwargs)


def work(descriptor: int, niceness: int) -> None:
    os.nice(niceness)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    line = socket.socket(fileno=descriptor)
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            _send(line, _outcome(*_receive(line)))


def _send(line: socket.socket, value: object) -> None:
    """Streamed, so that a dance's arrays are never copied on their way."""
    with line.makefile("wb") as stream:
        pickle.dump(value, stream, protocol=5)


def _receive(line: socket.socket) -> Any:
    with line.makefile("rb") as stream:
        return pickle.load(stream)


def _outcome(
    task: Callable[..., T], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[T | None, Exception | None]:
    try:
        return task(*args, **kwargs), None
    except BanwuError as error:
        return None, error
    except Exception as error:
        traceback.print_exc()
        return None, WorkerLost(f"met a fault in banwu: {type(error).__name__}: {error}")


def _die_with_parent() -> None:
    os.read(0, 1)
    os._exit(0)
