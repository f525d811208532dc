"""A room's side: it takes the learnt songs that it lacks, and gives the hub those that the hub lacks.

It runs in a worker.
"""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import httpx
import msgspec

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.decisions.store import Store
from banwu.box.ear.learning.fates import fates_in
from banwu.box.ear.learning.learnt_file import LARGEST, supersedes
from banwu.box.ear.learning.learnt_files import (
    LONGEST_NAME,
    NEVER_PLAYED,
    held_songs,
    is_recording_id,
    last_played,
    put_song,
)
from banwu.box.hub.files.fetching import fetched, list_shelf
from banwu.box.hub.files.messages import ShelfFile
from banwu.box.hub.holdings import LEARNT
from banwu.box.hub.learnt.messages import MOST_PLAYED, LearntUpload, Played
from banwu.box.hub.link import HubLink, call
from banwu.box.hub.messages import Versioned
from banwu.errors import FileError
from banwu.file_names import readable
from banwu.files import Stamp, sha256_of, stamp_of
from banwu.text import read_limited

PLAYS_TOLD = "plays told"  # the note of the time of the last play that the hub has been told of
REMEMBERED_DIGESTS = 20_000  # ten times the songs that the usual size limit holds


def take_learnt(hub: HubLink, state: Path, budget: float) -> None:
    """Only as far as the room's `budget` of bytes goes, so that none is fetched only to be crowded out."""
    gone, held = fates_in(Store(state)).gone, held_songs(state)
    room = budget - sum(stamp.size for stamp in map(stamp_of, held.values()) if stamp)
    with hub.client() as client:
        for recording, file in _offered(client).items():
            own = held.get(recording)
            is_wanted = _digest_of(own) != file.sha256 if own else file.size <= room
            if recording in gone or not is_wanted:
                continue
            with fetched(client, file, state) as path:
                content = path.read_bytes()
            if supersedes(content, _content_of(own) if own else b""):
                put_song(state, recording, file.details.get("name", ""), content)
                room -= 0 if own else file.size


def give_learnt(hub: HubLink, state: Path) -> None:
    gone, held = fates_in(Store(state)).gone, held_songs(state)
    with hub.client() as client:
        _tell_plays(client, Catalogue(state), held)
        offered = {recording: file.sha256 for recording, file in _offered(client).items()}
        for recording, path in held.items():
            hub_lacks_it = recording not in gone and _digest_of(path) != offered.get(recording)
            content = _content_of(path) if hub_lacks_it else b""
            if content:
                upload = LearntUpload(recording=recording, name=readable(path.stem)[:LONGEST_NAME], content=content)
                call(client, "POST", "learnt", Versioned, content=msgspec.msgpack.encode(upload))


def _offered(client: httpx.Client) -> dict[str, ShelfFile]:
    return {
        file.name: file for file in list_shelf(client, LEARNT) if is_recording_id(file.name) and file.size <= LARGEST
    }


def _tell_plays(client: httpx.Client, catalogue: Catalogue, held: dict[str, Path]) -> None:
    told = int(catalogue.note(PLAYS_TOLD) or NEVER_PLAYED)
    times = {recording: last_played(path.parent) for recording, path in held.items()}
    recordings = sorted((recording for recording in times if times[recording] > told), key=times.__getitem__)
    if recordings:
        played = Played(recordings=recordings[-MOST_PLAYED:])
        call(client, "POST", "learnt/played", Versioned, content=msgspec.msgpack.encode(played))
        catalogue.keep_note(PLAYS_TOLD, str(times[recordings[-1]]))


def _content_of(path: Path) -> bytes:
    """Empty for a song that has just been renamed or forgotten."""
    with suppress(FileError):
        return read_limited(path, LARGEST)
    return b""


def _digest_of(path: Path) -> str:
    with suppress(OSError):
        return _remembered_digest(path, stamp_of(path))
    return ""


@lru_cache(maxsize=REMEMBERED_DIGESTS)
def _remembered_digest(path: Path, stamp: Stamp | None) -> str:
    return sha256_of(path)
