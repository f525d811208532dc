"""A real `banwu serve` in a process of its own, on free ports.

    with running_box(tmp_path, "--demo") as box:
        box.get("/api/status")

Its songs are in `tmp_path / "songs"`, where that folder exists, and its state is in `tmp_path / "state"`.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx
import msgpack
import zmq

BANWU = [sys.executable, "-c", "from banwu.cli import main; main()"]
PATIENCE = 90  # seconds; only a failing test waits this long


def until(condition: Callable[[], Any]) -> Any:
    """Wait for something to be true, and return it."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


class Subscriber:
    """A renderer that shares no code with the box."""

    def __init__(self, endpoint: str, **options: Any) -> None:
        self.socket = zmq.Context.instance().socket(zmq.SUB)
        for name, value in {"rcvtimeo": PATIENCE * 1000, "linger": 0, "subscribe": b"", **options}.items():
            setattr(self.socket, name, value)
        self.socket.connect(endpoint)

    def __enter__(self) -> "Subscriber":
        return self

    def __exit__(self, *_: object) -> None:
        self.socket.close()

    def receive(self) -> dict:
        return msgpack.unpackb(self.socket.recv())

    def next(self, kind: str, where: Callable[[dict], Any] = bool, **fields: Any) -> dict:
        """The next message of that type that fits."""
        deadline = time.monotonic() + PATIENCE
        while True:
            message = self.receive()
            if message["type"] == kind and fields.items() <= message.items() and where(message):
                return message
            assert time.monotonic() < deadline, f"no such {kind} came"


@dataclass
class RunningBox:
    process: subprocess.Popen
    url: str
    zmq: str
    songs: Path
    state: Path
    log: Path
    http: httpx.Client

    def call(self, method: str, route: str, body: Any = None) -> Any:
        response = self.http.request(method, route, json=body)
        assert response.is_success, response.text
        return response.json()

    def get(self, route: str) -> Any:
        return self.call("GET", route)

    def post(self, route: str, **body: Any) -> Any:
        return self.call("POST", route, body)

    def patch(self, route: str, **body: Any) -> Any:
        return self.call("PATCH", route, body)

    def subscribe(self, **options: Any) -> Subscriber:
        return Subscriber(self.zmq, **options)

    def playback(self) -> dict:
        return self.get("/api/status")["playback"]

    def timeline(self) -> dict:
        return self.get("/api/now")["timeline"]

    def dance(self, path: Path | str, position: float = 0.0) -> dict:
        """Start a song and wait until it is danced. Returns the song."""
        entry = self.post("/api/queue?wait=true", path=str(path))
        assert entry["state"] == "ready", entry["error"]
        song = entry["song"]
        self.post("/api/playback", song=song["id"], position=position, playing=False)
        until(lambda: self.playback()["mode"] == "paused")
        self.post("/api/playback", position=position, playing=True, rate=1)
        return song

    def problems(self) -> dict[str, str]:
        return {problem["code"]: problem["what"] for problem in self.get("/api/status")["problems"]}


@contextmanager
def running_box(folder: Path, *options: str | Path, settings: str | None = None, **popen: Any) -> Iterator[RunningBox]:
    """`settings` is written to the settings file first."""
    songs, state, log = folder / "songs", folder / "state", folder / "box.log"
    state.mkdir(parents=True, exist_ok=True)
    if settings is not None:
        (state / "banwu.toml").write_text(settings, encoding="utf-8")
    arguments = ["serve", "--state", state, "--port", "0", "--zmq", "tcp://127.0.0.1:*", *options]
    arguments += ["--songs", songs] if songs.exists() else []
    with log.open("a") as errors:
        process = subprocess.Popen([*BANWU, *arguments], stdout=subprocess.PIPE, stderr=errors, text=True, **popen)
    with process:
        try:
            lines = [process.stdout.readline() for _ in range(3)]  # type: ignore[union-attr]
            assert all(lines), log.read_text()
            url, _, endpoint = (line.split()[1].rstrip("/") for line in lines)
            with httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False) as http:
                yield RunningBox(process, url, endpoint, songs, state, log, http)
            assert "Traceback" not in log.read_text(errors="replace")
        finally:
            process.terminate()
            try:
                process.wait(20)
            finally:
                process.kill()
