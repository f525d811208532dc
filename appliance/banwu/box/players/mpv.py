"""Following mpv through its JSON IPC socket."""

import os
import time
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

import psutil

from banwu.box.players.follower import Follower
from banwu.box.players.mpv_position import SongPosition
from banwu.box.players.mpv_socket import MUGEN_SOCKET, Mpv
from banwu.box.songs.player_paths import is_url
from banwu.errors import BanwuError
from banwu.messages import Message, recognised

POLL = 0.1  # seconds between looks at the position; any event brings the next one forward
TIMEOUT = 10.0  # seconds for a reply
OBSERVED = ("path", "core-idle", "speed", "playlist-count")
# The path is asked last as well, to tell a position that belongs to the next file.
ASKED = ("path", "audio-pts", "time-pos", "core-idle", "seeking", "speed", "path")
PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".gif", ".webp", ".bmp", ".avif", ".tif", ".tiff")
MUGEN_INTERLUDES = (
    "jingles",
    "sponsors",
    "intros",
    "outros",
    "encores",
)  # folders of its clips between songs


def follow_mpv(address: str, follower: Follower) -> None:
    """Until the connection is lost."""
    try:
        with closing(Mpv(address, TIMEOUT)) as mpv:
            mpv.get("pid")  # the package's relay takes the call even when mpv is away
            with follower:
                _follow(mpv, follower)
    except ConnectionError as error:  # in the same words however it shows, since each new trouble is logged
        raise BanwuError(Message("not_running")) from error
    except (OSError, ValueError) as error:
        cause = recognised(getattr(error, "strerror", None) or str(error))
        raise BanwuError(Message("no_answer_thus", cause)) from error


def _follow(mpv: Mpv, follower: Follower) -> None:
    mpv.run(*(("observe_property", number, name) for number, name in enumerate(OBSERVED, 1)))
    stated, pid, address = mpv.get("working-directory", "pid", "input-ipc-server")
    interludes = MUGEN_INTERLUDES if MUGEN_SOCKET in (address or "") else ()
    folders = [stated]
    with suppress(psutil.Error):  # mpv states $PWD, which a launcher that is no shell leaves stale
        folders.append(psutil.Process(pid).cwd())

    @lru_cache(maxsize=64)
    def whole(path: str) -> str:  # before 0.40, mpv gives a path as it was given it
        if is_url(path):
            return unquote(path.removeprefix("file://"), errors="surrogateescape")
        places = [Path(folder, path) for folder in folders]
        return path if Path(path).is_absolute() else str(next(filter(os.path.exists, places), places[0]))

    def is_song(path: str) -> bool:
        """A picture is none, even with music laid under it."""
        return not path.lower().endswith(PICTURE_SUFFIXES) and Path(path).parent.name.lower() not in interludes

    song: SongPosition | None = None
    while True:
        asked = time.monotonic()
        path, audio, video, idle, seeking, speed, still = mpv.get(*ASKED)
        now, position = (asked + time.monotonic()) / 2, video if audio is None else audio
        answered_promptly = now - asked < POLL / 4  # otherwise it is unknown when the position held
        if not path or not is_song(path):
            song = None
            follower.between_songs()
        elif path == still and position is not None and not seeking and answered_promptly:
            if not song or song.path != whole(path):
                song = SongPosition(mpv, whole(path), follower.timeline_of)
            follower.playing(now, song.path, song.at(now, position, 0.0 if idle else speed), not idle, speed)
        if mpv.take_news():
            playlist = mpv.get("playlist")[0] or []
            current = next((index for index, entry in enumerate(playlist) if entry.get("current")), len(playlist))
            if position is not None or not path:  # a song leaves the queue by starting, and keeps what was prepared
                coming = (entry["filename"] for entry in playlist[current + 1 :])
                follower.coming([whole(each) for each in coming if is_song(each)])
        else:
            mpv.wait(POLL)
