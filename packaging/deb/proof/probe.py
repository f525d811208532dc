"""The proof's hands and eyes on the box, run by the package's own Python: probe.py ACTION [ARGUMENT...]."""

import ctypes
import importlib
import json
import os
import pkgutil
import sqlite3
import sys
import tempfile
import threading
import time
import urllib.request
import wave
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

PTRACE_SEIZE, PTRACE_INTERRUPT, ALL_THREADS = 0x4206, 0x4207, 0x40000000
PATIENCE = 900  # seconds; an emulated processor is slow


def call(route: str, body: object = None, method: str | None = None) -> Any:
    url = json.loads(Path("/run/banwu/running.json").read_bytes())["content"]["url"]
    request = urllib.request.Request(url + route, None if body is None else json.dumps(body).encode(), method=method)
    with urllib.request.urlopen(request, timeout=PATIENCE) as response:
        return json.load(response)


def settings(changes: str) -> None:
    print(call("/api/settings", json.loads(changes), "PATCH"))


def field(route: str, *names: str) -> None:
    value = call(route)
    for name in names:
        value = value[name]
    print(value)


def stop() -> None:
    call("/api/playback/stop", {})


def format(store: str) -> None:
    with closing(sqlite3.connect(f"/var/lib/banwu/{store}.sqlite")) as database:
        print(*database.execute("PRAGMA user_version").fetchone())


def song(path: str, seconds: str) -> None:
    """The demo song, cut or repeated to that length."""
    from banwu.music.synth.demo_song import write_demo_song

    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        wave.open(str(write_demo_song(Path(folder)))) as demo,
        wave.open(path, "wb") as out,
    ):
        out.setparams(demo.getparams())
        while left := int(seconds) * demo.getframerate() - out.tell():
            demo.rewind()
            out.writeframes(demo.readframes(left))


def modules() -> None:
    """Import all of banwu, so that a library which the package lacks shows."""
    import banwu

    for module in pkgutil.walk_packages(banwu.__path__, "banwu."):
        if module.name != "banwu.__main__":
            importlib.import_module(module.name)


def dance(path_or_id: str) -> None:
    """Play the song as a player would, and see frames of it in which the dancers move."""
    import msgspec
    import zmq

    name = {"path" if path_or_id.startswith("/") else "song": path_or_id}
    deadline = time.monotonic() + PATIENCE
    while (entry := call("/api/queue?wait=true", name))["state"] != "ready":
        assert not entry["error"], entry["error"]
        assert time.monotonic() < deadline
    call("/api/playback", {**name, "position": 5, "playing": True, "rate": 1})
    with zmq.Context().socket(zmq.SUB) as frames:
        frames.subscribe(b"")
        frames.connect(call("/api/status")["health"]["zmq"])
        poses = set[str]()
        while len(poses) < 30:
            assert frames.poll(PATIENCE * 1000)
            assert time.monotonic() < deadline
            if (message := msgspec.msgpack.decode(frames.recv())).get("beat") and message["type"] == "frame":
                poses.add(repr(message["dancers"]))


def peak(*paths: str) -> None:
    """Dance the songs in turn, and print the most memory that the service held and could not give back."""
    most = 0

    def watch() -> None:
        nonlocal most
        while True:
            most = max(most, sum(map(_anonymous_kb, Path("/proc").glob("[0-9]*"))))
            time.sleep(0.05)

    threading.Thread(target=watch, daemon=True).start()
    for path in paths:
        dance(path)
    print(most >> 10)


def _anonymous_kb(process: Path) -> int:
    with suppress(OSError, IndexError):
        if "/banwu.service" in (process / "cgroup").read_text():
            return int((process / "status").read_text().split("RssAnon:")[1].split()[0])
    return 0


def stall(pid: str) -> None:
    """Hold the frame loop's thread alone, as a debugger would, until the process is killed."""

    def wakings() -> dict[int, int]:
        tasks = Path(f"/proc/{pid}/task").iterdir()
        return {
            int(task.name): int((task / "status").read_text().split("\nvoluntary_ctxt_switches:")[1].split()[0])
            for task in tasks
        }

    before = wakings()
    time.sleep(2)
    thread = max((count - before.get(thread, count), thread) for thread, count in wakings().items())[1]
    time.sleep(0.008)
    for request in (PTRACE_SEIZE, PTRACE_INTERRUPT):
        assert ctypes.CDLL(None).ptrace(request, thread, None, None) == 0
    while os.WIFSTOPPED(os.waitpid(thread, ALL_THREADS)[1]):
        print("held", flush=True)


if __name__ == "__main__":
    actions = (settings, field, stop, format, song, modules, dance, peak, stall)
    {action.__name__: action for action in actions}[sys.argv[1]](*sys.argv[2:])
