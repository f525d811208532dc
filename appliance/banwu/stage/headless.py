"""The stage in a headless Chromium, drawing the frames that it is asked for, however long each takes."""

import mimetypes
import os
import secrets
import shutil
import signal
import subprocess
import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from http import HTTPStatus
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import numpy as np
from websockets import ConnectionClosed, Headers, Request, Response
from websockets.sync.server import ServerConnection, serve

from banwu.choreo.dance import Dance
from banwu.errors import BanwuError
from banwu.stage.pages import BUILT, built
from banwu.stage.timeline import timeline_of
from banwu.stage.wire import Skeleton, encode, frame_at

PATIENCE = 120  # seconds for the browser to start or to draw one frame, on a busy machine with no GPU
AHEAD = 2  # frames asked for, so that the browser draws one while the last is sent and encoded
MOST_STARTS = 5  # of the browser, for one film
BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
FLAGS = (
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--enable-gpu",  # headless, it would leave one unused
    "--disable-accelerated-2d-canvas",  # the lyrics are then safe from a crash of the GPU
    "--enable-unsafe-swiftshader",  # WebGL without a GPU; only our own page is ever opened
)


def film(dance: Dance, times: Sequence[float], size: tuple[int, int]) -> Generator[np.ndarray, None, None]:
    """The stage at each time of the song, as RGBA [height, width, 4]. Hair and camera follow on from frame to frame.

    A browser that fails is replaced. That is no rare thing: one that finds no GPU restarts its GPU process while the
    page loads, and the page may lose WebGL to that.
    """
    width, height = size
    job = {"skeleton": Skeleton(), "timeline": timeline_of(dance, 0), "dancers": len(dance.dancers)}
    filmed = 0
    for _ in range(MOST_STARTS):
        cause = "it crashed or was stopped"
        with _page() as page, suppress(ConnectionClosed):
            page.send(encode(job | {"width": width, "height": height, "filmed": filmed}))
            for time in times[: filmed + AHEAD]:
                page.send(encode(frame_at(dance, time)))
            for later in range(filmed + AHEAD, len(times) + AHEAD):
                pixels = _answer(page)
                if isinstance(pixels, str):
                    cause = pixels
                    break
                if later < len(times):
                    page.send(encode(frame_at(dance, times[later])))
                yield np.frombuffer(pixels, np.uint8).reshape(height, width, 4)
                filmed += 1
        if filmed == len(times):
            return
    raise BanwuError(f"Chromium failed {MOST_STARTS} times to draw the stage: {cause}")


def _answer(page: ServerConnection) -> bytes | str:
    """A frame's pixels, or why there are none."""
    try:
        return page.recv(PATIENCE)
    except TimeoutError as error:
        raise BanwuError(f"Chromium drew no frame of the stage in {PATIENCE} s") from error


@contextmanager
def _page() -> Iterator[ServerConnection]:
    """Serve the pages on loopback, open the video page, and yield its socket."""
    page, key = built("video.html").name, secrets.token_hex(16)
    arrivals: SimpleQueue[ServerConnection] = SimpleQueue()
    done = threading.Event()

    def hold(connection: ServerConnection) -> None:
        arrivals.put(connection)
        done.wait()

    def route(connection: ServerConnection, request: Request) -> Response | None:
        return None if request.path == f"/frames?{key}" else _file(connection, request)

    with ExitStack() as stack:
        server = serve(hold, "127.0.0.1", 0, process_request=route, compression=None, max_size=None, ping_interval=None)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        stack.callback(server.shutdown)
        stack.callback(done.set)
        browser = stack.enter_context(_browser(f"http://127.0.0.1:{server.socket.getsockname()[1]}/{page}?{key}"))
        yield _first(arrivals, browser)


def _first(arrivals: SimpleQueue[ServerConnection], browser: subprocess.Popen[bytes]) -> ServerConnection:
    for _ in range(PATIENCE):
        with suppress(Empty):
            return arrivals.get(timeout=1)
        if browser.poll() is not None:
            break
    raise BanwuError("Chromium did not start: try `chromium --headless --dump-dom about:blank` to see why")


def _file(connection: ServerConnection, request: Request) -> Response:
    path = (BUILT / urlsplit(request.path).path.lstrip("/")).resolve()
    if not (path.is_relative_to(BUILT.resolve()) and path.is_file()):
        return connection.respond(HTTPStatus.NOT_FOUND, "")
    body, kind = path.read_bytes(), mimetypes.guess_type(path)[0] or "application/octet-stream"
    return Response(
        200, "OK", Headers({"Content-Type": kind, "Content-Length": str(len(body)), "Connection": "close"}), body
    )


def find_browser() -> str:
    for name in BROWSERS:
        program = shutil.which(name)
        if program:
            return program
    raise BanwuError("a video needs Chromium: run `sudo apt install chromium`, or install Google Chrome")


@contextmanager
def _browser(url: str) -> Iterator[subprocess.Popen[bytes]]:
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []  # it refuses to start as root otherwise
    with TemporaryDirectory(prefix="banwu-", ignore_cleanup_errors=True) as profile:
        command = [find_browser(), "--headless", f"--user-data-dir={profile}", *FLAGS, *sandbox, url]
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True
        ) as browser:
            try:
                yield browser
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(browser.pid, signal.SIGKILL)
