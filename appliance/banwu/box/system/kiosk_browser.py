"""The kiosk's Chromium. Left to itself it would show a crashed page for good, so here it ends with its page."""

import json
import os
import signal
import subprocess
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory
from typing import IO

# The pages are the box's own, so Chromium may draw them with SwiftShader where there is no GPU, and need not ban them
# from WebGL after a driver's reset. They open no camera but the one that the settings name.
CHROMIUM = [
    "--kiosk",
    "--no-first-run",
    "--noerrdialogs",
    "--password-store=basic",
    "--autoplay-policy=no-user-gesture-required",
    "--disable-features=Translate",
    "--enable-unsafe-swiftshader",
    "--disable-domain-blocking-for-3d-apis",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-breakpad",
    "--allow-file-access-from-files",
    "--use-fake-ui-for-media-stream",
]
# Chromium's DevTools protocol reads descriptor 3 and writes descriptor 4, in JSON that ends with a zero byte. No other
# program can reach these pipes, and Chromium ends when they close, so it never outlives the kiosk.
WITH_DEVTOOLS_PIPES = ["sh", "-c", 'exec "$@" --remote-debugging-pipe 3<&0 4>&1 </dev/null >&2', "sh"]
# Frames are left out: when only the stage's frame crashes, the picture under it goes on, and its page reloads it.
REPORT_PAGES = {
    "id": 1,
    "method": "Target.setDiscoverTargets",
    "params": {"discover": True, "filter": [{"type": "page"}]},
}


@contextmanager
def open_browser(command: Sequence[str], address: str) -> Iterator["subprocess.Popen[bytes]"]:
    """Each start has a new profile, since one that has seen a crash offers to restore its pages."""
    with (
        TemporaryDirectory(dir=os.environ.get("XDG_RUNTIME_DIR"), ignore_cleanup_errors=True) as profile,
        subprocess.Popen(
            [*WITH_DEVTOOLS_PIPES, *command, *CHROMIUM, f"--user-data-dir={profile}", address],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            env=os.environ | {"TMPDIR": profile},
            start_new_session=True,
        ) as browser,
    ):
        try:
            assert browser.stdin
            assert browser.stdout
            with suppress(BrokenPipeError):  # it has ended already, which the caller sees
                browser.stdin.write(json.dumps(REPORT_PAGES).encode() + b"\0")
            threading.Thread(target=_end_at_crash, args=[browser, browser.stdout], daemon=True).start()
            yield browser
        finally:
            with suppress(ProcessLookupError):
                os.killpg(browser.pid, signal.SIGKILL)  # one of its children may still hold the grabber


def _end_at_crash(browser: "subprocess.Popen[bytes]", pipe: IO[bytes]) -> None:
    unfinished = b""
    with suppress(ValueError):  # the pipe has been closed
        for chunk in iter(lambda: pipe.read(4096), b""):
            *messages, unfinished = (unfinished + chunk).split(b"\0")
            if any(json.loads(message).get("method") == "Target.targetCrashed" for message in messages):
                browser.kill()
