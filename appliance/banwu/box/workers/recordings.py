"""Learning the recordings of the songs that people have decided on, before anybody edits their tags."""

import re
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.decisions.songs import Change, decide
from banwu.box.decisions.store import Store
from banwu.box.decisions.table import RecordTable
from banwu.box.packs.current import Pack, moves_of
from banwu.box.songs.song_file import SongFile
from banwu.box.workers.read_limits import ReadCap
from banwu.errors import FileError


def unmeasured_songs(store: Store, also: Iterable[str]) -> set[str]:
    """Those with records but no length, which is learnt with the recording; and those of `also` that are song ids."""
    named = [id for id in also if re.fullmatch("[0-9a-f]{32}", id)]

    def work(table: RecordTable) -> set[str]:
        measured = {row.subject for row in table.of_songs(named) if row.field == "seconds"}
        return {*table.songs(lacking="seconds"), *named} - measured

    return store.read(work, set(named))


def pinned_songs(pack: Pack | None) -> list[str]:
    return [pin.song for pin in moves_of(pack).pins]


def learn_recordings(store: Store, catalogue: Catalogue, songs: Iterable[str], read_mb_per_second: float) -> set[str]:
    """This runs in a worker. Return the songs whose file was read, whatever it held."""
    cap, read = ReadCap(read_mb_per_second), set()
    for song in songs:
        if file := _file_of(song, catalogue.paths_of(song)):
            with suppress(OSError):
                time.sleep(cap.wait_for(file.path.stat().st_size))
            if facts := file.recording_facts():
                decide(store, Change(song, facts))
            read.add(song)
    return read


def _file_of(song: str, paths: Iterable[Path]) -> SongFile | None:
    for file in map(SongFile, paths):
        with suppress(FileError):
            if file.id == song:
                return file
    return None
