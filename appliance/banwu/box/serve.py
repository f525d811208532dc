"""Starting a box, and running it until it is told to stop."""

import ctypes
import gc
import os
import platform
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from banwu.box.daemon import Box, open_box
from banwu.box.live.fades import INTO_IDLE
from banwu.box.songs.locator import Name
from banwu.box.state.config import Config
from banwu.box.state.folder import Running, make_state_dir, running_record, song_folders
from banwu.box.state.settings_file import SettingsFile
from banwu.box.system.ports import http_url, open_http
from banwu.box.system.systemd import Supervision
from banwu.box.workers.process import TasksOf, once
from banwu.errors import FileError

if TYPE_CHECKING:
    import uvicorn

    from banwu.music.synth import demo_song
else:
    demo_song = TasksOf("banwu.music.synth.demo_song")

SEND_BUFFER = 1 << 17  # bytes; left to itself, TCP holds many seconds of stale frames for a stalled page
MALLOC = {-3: 1 << 18, -8: 2}  # M_MMAP_THRESHOLD in bytes, and M_ARENA_MAX
MOST_CONNECTIONS = 500
LONGEST_MESSAGE = 4096  # bytes from a WebSocket, which has nothing to say


def overridden(config: Config, songs: Sequence[Path] = (), port: int | None = None, zmq: str | None = None) -> Config:
    """The settings file's, with what the command line says in its place."""
    library, network = config.library, config.network
    return replace(
        config,
        library=replace(library, folders=tuple(map(str, songs)) or library.folders),
        network=replace(network, port=network.port if port is None else port, zmq=zmq or network.zmq),
    )


def demo_songs(state: Path) -> Path:
    """A folder with the demo song. Making it takes more memory than the daemon should ever hold."""
    make_state_dir(state)
    folder = state / "demo"
    if not any(folder.glob("[!.]*.wav")):
        once(None, demo_song.write_demo_song, folder)
    return folder


def run_box(state: Path, settings: SettingsFile, config: Config, demo: bool, say: Callable[[str], None]) -> None:
    """The frames start first, then the API, and only then any look at the library."""
    supervision, interrupted = Supervision(), True
    with suppress(KeyboardInterrupt), _running(state, settings, config, demo, move_on=demo) as (box, listener):
        server = _server(box)
        with suppress(FileError):
            folders = [os.fsencode(folder) for folder in song_folders(config.folders)]
            running_record(state).save(Running(_url(listener), os.fsencode(settings.path), folders))
        stop = partial(setattr, server, "should_exit", True)
        supervision.ready(box.parts.frame_loop, box.parts.settings, _url(listener), stop)
        box.start_upkeep()
        say(_addresses(box, listener))
        with _serving_guests(box):
            server.run([listener])
        interrupted = False
    supervision.finish(interrupted)


def play(
    path: Path,
    device: str | None,
    state: Path,
    settings: SettingsFile,
    config: Config,
    move_on: bool,
    say: Callable[[str], None],
) -> None:
    """A box for the length of one song, which it plays itself."""
    from banwu.box.players.speaker import play_aloud
    from banwu.box.songs.audio import sound_of

    running = _running(state, settings, config, demo=False, move_on=move_on, plays_aloud=True)
    with suppress(KeyboardInterrupt), running as (box, listener):
        show, song = box.parts.show, box.parts.locator.locate(Name(path=str(path.absolute())))
        preparation = show.enqueue(song)
        server = _server(box)
        threading.Thread(target=server.run, args=[[listener]], daemon=True).start()
        say(_addresses(box, listener))
        preparation.future.result()
        play_aloud(partial(sound_of, song.path), lambda now, at: show.report(now, song, at, True), device)
        show.stop()
        time.sleep(INTO_IDLE)


@contextmanager
def _running(
    state: Path, settings: SettingsFile, config: Config, demo: bool, move_on: bool, plays_aloud: bool = False
) -> Iterator[tuple[Box, socket.socket]]:
    _return_freed_memory()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with open_http(config.network, move_on) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER)
        with open_box(state, settings, config, demo, move_on, plays_aloud) as box:
            yield box, listener


def _return_freed_memory() -> None:
    """Left to itself, glibc learns to keep blocks as large as a dance, and keeps them for each thread."""
    if platform.libc_ver()[0] == "glibc":
        for option, value in MALLOC.items():
            ctypes.CDLL(None).mallopt(option, value)


def _server(box: Box) -> "uvicorn.Server":
    import uvicorn

    from banwu.box.api.app import make_app
    from banwu.box.api.server import QUIET_AND_PROMPT, Server

    app, rooms_port = make_app(box.parts)
    config = uvicorn.Config(
        app,
        limit_concurrency=MOST_CONNECTIONS,
        ws_max_size=LONGEST_MESSAGE,
        ws_per_message_deflate=False,
        **QUIET_AND_PROMPT,
    )
    config.load()
    gc.freeze()  # or each full collection would walk every module, and hold up a frame or two
    return Server(config, rooms_port.serve if rooms_port else None)


def _serving_guests(box: Box) -> AbstractContextManager[None]:
    from banwu.box.api.guests.server import serving_guests

    return serving_guests(box.parts.entrance) if box.parts.entrance else nullcontext()


def _addresses(box: Box, listener: socket.socket) -> str:
    return f"Stage:   {_url(listener)}/\nConsole: {_url(listener)}/console\nFrames:  {box.zeromq_endpoint}"


def _url(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return http_url({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port)
