"""Running under systemd: readiness, the watchdog, reload and the journal."""

import faulthandler
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.songs.titles import readable
from banwu.box.state.folder import Running, running_record
from banwu.box.state.settings_file import SettingsFile
from banwu.errors import BanwuError, FileError

LOOK = 0.25  # seconds between looks at the frames, and for a reload
FEEDS = 4  # in each of the watchdog's periods

log = logging.getLogger(__name__)


class Frames(Protocol):
    last_frame: float  # when it was published, on the steady clock


def start_logging() -> None:
    """Where standard error leads to the journal, each record goes there whole, with its priority."""
    stream = os.fstat(2)
    if os.environ.get("JOURNAL_STREAM") == f"{stream.st_dev}:{stream.st_ino}" and find_spec("systemd"):
        logging.basicConfig(format="%(message)s", handlers=[_Journal()])
        logging.getLogger("banwu").setLevel(logging.INFO)
    else:
        logging.basicConfig(format="%(message)s")


class _Journal(logging.Handler):
    """systemd-python's own handler fails on a file name that is not UTF-8."""

    def emit(self, record: logging.LogRecord) -> None:
        from systemd import journal

        priority = journal.JournalHandler.map_priority(record.levelno)
        with suppress(OSError):
            journal.send(readable(self.format(record)), PRIORITY=priority, SYSLOG_IDENTIFIER="banwu")


class Supervision:
    """It does nothing unless a service manager is listening."""

    def __init__(self) -> None:
        self._reload_asked = self._starting_again = False
        self._finished = threading.Event()
        if _supervised():
            faulthandler.enable(2)  # the watchdog's SIGABRT then leaves each thread's stack in the journal
            signal.signal(signal.SIGHUP, self._ask_for_reload)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGHUP])

    def ready(self, frames: Frames, settings: LiveSettings, url: str, stop: Callable[[], None]) -> None:
        """`stop` ends the serving, for a reload that needs the box put together anew."""
        if _supervised():
            _publish(url)
            _notify(f"READY=1\nSTATUS={url}")
            threading.Thread(target=self._watch, args=[frames, settings, stop], name="supervision", daemon=True).start()

    def finish(self, interrupted: bool) -> None:
        """Once the box has closed. After a reload it does not return: the same process begins again."""
        self._finished.set()
        if self._starting_again and not interrupted:
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])  # another waits for the new handler
            os.execv(sys.executable, sys.orig_argv)
        if _supervised():
            _notify("STOPPING=1")

    def _ask_for_reload(self, *_: object) -> None:
        self._reload_asked = True

    def _watch(self, frames: Frames, settings: LiveSettings, stop: Callable[[], None]) -> None:
        """Only published frames feed the watchdog. The call is made here, since it may wait and the frames may not."""
        period, fed_for = int(os.environ.get("WATCHDOG_USEC", 0)) / 1e6, 0.0
        while not self._finished.wait(LOOK):
            if period and frames.last_frame > fed_for + period / FEEDS:
                fed_for = frames.last_frame
                _notify("WATCHDOG=1")
            if self._reload_asked and not self._starting_again:
                self._reload_asked = False
                _notify("RELOADING=1")
                if self._tables_changed(settings):
                    self._starting_again = True
                    stop()
                else:
                    _notify("READY=1")

    def _tables_changed(self, settings: LiveSettings) -> bool:
        in_force = settings.file
        settings.refresh()
        try:
            changed = SettingsFile(settings.store.state, in_force.path).config != in_force.config
        except BanwuError as error:
            log.error("%s; the settings in force stay", error)
            return False
        log.info("Reloaded %s%s", in_force.path, ", and starting again with its new tables" if changed else "")
        return changed


@cache
def _supervised() -> bool:
    if "NOTIFY_SOCKET" not in os.environ:
        return False
    found = bool(find_spec("systemd"))
    if not found:
        log.warning("systemd will not hear from this box: install banwu's `systemd` extra")
    return found


def _notify(state: str) -> None:
    from systemd import daemon

    with suppress(OSError):  # systemd may be restarting itself
        daemon.notify(state)


def _publish(url: str) -> None:
    """The state folder is private. The kiosk, and `banwu status` without sudo, find the address here."""
    if folder := os.environ.get("RUNTIME_DIRECTORY"):
        with suppress(FileError, OSError):
            record = running_record(Path(folder))
            record.save(Running(url))
            record.path.chmod(0o644)
