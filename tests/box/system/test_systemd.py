"""A real box speaks to a real notify socket. packaging/deb/prove runs it under systemd itself."""

import faulthandler
import os
import secrets
import signal
import socket
import threading
from types import SimpleNamespace

import httpx
import pytest

from banwu.box.state.folder import running_record
from banwu.box.system.systemd import LOOK, Supervision, _supervised
from tests.running_box import PATIENCE, running_box, until

pytest.importorskip("systemd.daemon", reason="needs the `systemd` extra")


class Manager(socket.socket):
    def __init__(self):
        super().__init__(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.bind("\0" + (name := secrets.token_hex(8)))
        self.settimeout(PATIENCE)
        self.environment = {"NOTIFY_SOCKET": f"@{name}", "WATCHDOG_USEC": "400000"}

    def next(self):
        return self.recv(4096).decode()

    def next_news(self):
        while (message := self.next()) == "WATCHDOG=1":
            pass
        return message


@pytest.fixture
def manager():
    with Manager() as manager:
        yield manager


def test_a_box_tells_of_its_start_its_frames_its_reloads_and_its_stop(manager, songs, tmp_path):
    (runtime := tmp_path / "run").mkdir()
    environment = os.environ | manager.environment | {"RUNTIME_DIRECTORY": str(runtime)}
    with running_box(tmp_path, env=environment) as box:

        def reload(settings):
            (box.state / "banwu.toml").write_text(settings)
            box.process.send_signal(signal.SIGHUP)
            assert manager.next_news() == "RELOADING=1"
            return manager.next_news()

        assert manager.next() == f"READY=1\nSTATUS={box.url}"
        assert running_record(runtime).load().url == box.url
        assert [manager.next() for _ in range(3)] == ["WATCHDOG=1"] * 3

        assert reload("dancers = 3") == "READY=1"
        assert box.get("/api/settings")["dancers"] == 3

        assert reload("[rooom]") == "READY=1"
        assert "the settings in force stay" in box.log.read_text()

        url = reload('[room]\nname = "208"').removeprefix("READY=1\nSTATUS=")
        assert httpx.get(f"{url}/api/status", trust_env=False, timeout=PATIENCE).json()["room"] == "208"
        assert manager.next() == "WATCHDOG=1"

        box.process.terminate()
        assert manager.next_news() == "STOPPING=1"
        assert box.process.wait(PATIENCE) == 0


def test_the_watchdog_is_fed_only_while_frames_are_published(manager, monkeypatch):
    for name, value in manager.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("RUNTIME_DIRECTORY", raising=False)
    for module, name in ((signal, "signal"), (faulthandler, "enable")):  # these would outlast the test
        monkeypatch.setattr(module, name, lambda *_: None)
    _supervised.cache_clear()
    frames, supervision = SimpleNamespace(last_frame=1.0), Supervision()
    try:
        supervision.ready(frames, None, "here", stop=pytest.fail)
        assert [manager.next(), manager.next()] == ["READY=1\nSTATUS=here", "WATCHDOG=1"]
        manager.settimeout(4 * LOOK)
        with pytest.raises(TimeoutError):
            manager.next()
        manager.settimeout(PATIENCE)
        frames.last_frame += 1
        assert manager.next() == "WATCHDOG=1"
    finally:
        supervision.finish(interrupted=True)
        until(lambda: all(thread.name != "supervision" for thread in threading.enumerate()))
        _supervised.cache_clear()
