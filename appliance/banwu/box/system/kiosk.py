"""The box's own screen: Chromium, and mpv where that is the backdrop. The kiosk's script runs this inside cage.

It needs the daemon only the first time. After that it shows the grabber's picture whether or not the daemon runs. It
replaces a browser that has crashed. After any other trouble it ends, and systemd starts it and cage again.
"""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import httpx
import msgspec
import psutil
from msgspec import Struct

from banwu.box.backdrop.choice import Stage, video_devices
from banwu.box.backdrop.mpv_overlay import MpvOverlay
from banwu.box.state.folder import running_record
from banwu.box.state.json_file import JsonFile
from banwu.box.system.kiosk_browser import open_browser
from banwu.errors import FileError
from banwu.stage.pages import built

LOOK_EVERY = 2.0  # seconds
TIMEOUT = 2.0  # seconds for the daemon's reply
COLD_START, LONGEST_STOP = 120.0, 20.0  # seconds without a sign of life from the page, at first and later
# It opens a window only for a video, so the full stage is seen the rest of the time.
MPV = ["mpv", "--idle", "--fullscreen", "--audio-display=no", "--hwdec=auto-safe", "--no-osc", "--no-terminal"]


class Remembered(Struct, frozen=True):
    """What the daemon said last."""

    url: str = ""
    grabber: str = ""


def picture_address(remembered: Remembered, options: str) -> str:
    """The page is read from the disk, so it opens while the daemon is down."""
    last_known = urlencode({"box": remembered.url, "grabber": remembered.grabber})
    return f"{built('picture.html').as_uri()}?{options}#{last_known}"


class KioskMpv:
    """An idle mpv on the socket that the venue's program drives."""

    def __init__(self, socket: str) -> None:
        self._socket, self._overlay = socket, MpvOverlay(socket)
        self._process: subprocess.Popen[bytes] | None = None

    def follow(self, stage: Stage | None) -> None:
        if stage is None:
            if self._process:  # the song goes on, but without a frozen dancer over it
                self._overlay.clear()
        elif stage.backdrop != "mpv" or not self._socket:
            self.close()
        elif not self._process or self._process.poll() is not None:
            with suppress(FileNotFoundError):  # mpv is not installed, and the status says that it does not answer
                self._process = subprocess.Popen([*MPV, f"--input-ipc-server={self._socket}"])
        else:
            with suppress(OSError):
                Path(self._socket).chmod(0o660)  # mpv keeps it to its own user

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
        self._process = None


@dataclass(frozen=True)
class Kiosk:
    runtime: Path  # the daemon's folder, which is there only while it runs
    memory: JsonFile[Remembered]
    browser: list[str]
    options: str  # of the stage's address
    mpv: KioskMpv

    def run(self) -> str:
        """Returns why it has ended."""
        while True:
            while not (self._box_url() or self.memory.load().url):
                time.sleep(LOOK_EVERY)
            last = self.memory.load()
            opened = Remembered(self._box_url() or last.url, last.grabber)
            with closing(self.mpv), open_browser(self.browser, picture_address(opened, self.options)) as browser:
                reason_to_end = self._watch(browser, opened.url, last)
            if reason_to_end:
                return reason_to_end
            print("Chromium or its page has crashed, so it starts again", file=sys.stderr, flush=True)

    def _watch(self, browser: "subprocess.Popen[bytes]", url: str, remembered: Remembered) -> str | None:
        """Returns why the kiosk must end, or None if the browser has crashed and a new one will do."""
        deadline, page_has_opened = time.monotonic() + COLD_START, False
        with httpx.Client(base_url=url, timeout=TIMEOUT, trust_env=False) as http:
            while browser.poll() is None:
                if self._box_url() not in ("", url):
                    return "The box has another address"
                stage = _ask(http)
                if page_has_opened:  # cage puts the latest window on top, and that must be mpv's
                    self.mpv.follow(stage)
                if stage and Remembered(url, stage.grabber) != remembered:
                    remembered = Remembered(url, stage.grabber)
                    with suppress(FileError):  # a full disk must not take the picture away
                        self.memory.save(remembered)

                has_work = stage is not None or _is_plugged_in(remembered.grabber)
                is_working = _is_working(browser.pid, url)
                page_has_opened |= is_working
                if is_working or not has_work:
                    deadline = time.monotonic() + (LONGEST_STOP if has_work else COLD_START)
                elif time.monotonic() > deadline:
                    return "The stage page has stopped"
                with suppress(subprocess.TimeoutExpired):
                    browser.wait(LOOK_EVERY)
        was_killed = browser.returncode == -signal.SIGKILL  # for its page's crash, or for memory
        return None if page_has_opened or was_killed else "Chromium has ended"

    def _box_url(self) -> str:
        with suppress(FileError, OSError):
            return running_record(self.runtime).load().url
        return ""


def _ask(http: httpx.Client) -> Stage | None:
    with suppress(httpx.HTTPError, msgspec.DecodeError):
        return msgspec.json.decode(http.get("/api/stage").content, type=Stage)
    return None


def _is_plugged_in(grabber: str) -> bool:
    return bool(grabber) and any(grabber.strip().lower() in name.lower() for name in video_devices())


def _is_working(browser: int, url: str) -> bool:
    """A live page is connected to the box, or holds the grabber open."""
    port = urlsplit(url).port
    with suppress(psutil.Error):
        for process in psutil.Process(browser).children(recursive=True):
            with suppress(psutil.Error, OSError):  # it has ended, or is one of Chromium's sandboxed processes
                sockets = process.net_connections("tcp")
                if any(each.status == psutil.CONN_ESTABLISHED and each.raddr[1:] == (port,) for each in sockets):
                    return True
                if any(os.path.realpath(file).startswith("/dev/video") for file in _open_files(process.pid)):
                    return True
    return False


def _open_files(process: int) -> list[Path]:
    """psutil leaves devices out."""
    return list(Path(f"/proc/{process}/fd").iterdir())


def main(runtime: str, state: str, *browser: str) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that mpv and Chromium are closed
    kiosk = Kiosk(
        runtime=Path(runtime),
        memory=JsonFile(Path(state) / "kiosk.json", Remembered),
        browser=list(browser),
        options=os.environ.get("STAGE_OPTIONS", ""),
        mpv=KioskMpv(os.environ.get("MPV_SOCKET", "")),
    )
    sys.exit(f"{kiosk.run()}, so the kiosk starts again")


if __name__ == "__main__":
    main(*sys.argv[1:])
