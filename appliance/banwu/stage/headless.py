"""One of our pages in a headless Chromium, with a socket to it."""

import mimetypes
import os
import secrets
import shutil
import signal
import subprocess
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from http import HTTPStatus
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from websockets import Headers, Request, Response
from websockets.sync.server import ServerConnection, serve

from banwu.errors import BanwuError
from banwu.stage.pages import BUILT, built

PATIENCE = 120  # seconds for the browser to start or to draw one frame, on a busy machine with no GPU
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


@contextmanager
def open_page(name: str, files: Mapping[str, bytes]) -> Iterator[ServerConnection]:
    """Serve the pages on loopback, with `files` by their paths. Open one page, and yield its socket."""
    page, key = built(name).name, secrets.token_hex(16)
    arrivals: SimpleQueue[ServerConnection] = SimpleQueue()
    done = threading.Event()

    def hold(connection: ServerConnection) -> None:
        arrivals.put(connection)
        done.wait()

    def route(connection: ServerConnection, request: Request) -> Response | None:
        if request.path == f"/frames?{key}":
            return None
        return _reply(request.path, files[request.path]) if request.path in files else _built_file(connection, request)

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


def _built_file(connection: ServerConnection, request: Request) -> Response:
    path = (BUILT / urlsplit(request.path).path.lstrip("/")).resolve()
    if not (path.is_relative_to(BUILT.resolve()) and path.is_file()):
        return connection.respond(HTTPStatus.NOT_FOUND, "")
    return _reply(path.name, path.read_bytes())


def _reply(name: str, body: bytes) -> Response:
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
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
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as browser:
            try:
                yield browser
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(browser.pid, signal.SIGKILL)
