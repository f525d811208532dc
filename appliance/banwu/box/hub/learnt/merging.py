"""The hub's side: it keeps what a room has learnt, and only one of each song. It runs in a worker."""

import errno
import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.decisions.songs import Change, decide, decided_for
from banwu.box.decisions.store import Store
from banwu.box.decisions.twins import hand_on_labels
from banwu.box.decisions.venue_settings import record_for_venue
from banwu.box.ear.barred.copies import sounds_like_any
from banwu.box.ear.learning.fates import GONE, fates_in, record_fate
from banwu.box.ear.learning.learnt_file import FULLER_BY, LARGEST, load_learnt, parse_learnt, supersedes
from banwu.box.ear.learning.learnt_files import delete_song, held_songs, mark_played, put_song
from banwu.box.hub.learnt.messages import LearntUpload
from banwu.box.state.disk import RESERVE, free_space
from banwu.box.workers.stored_hearings import read_hearing
from banwu.errors import BanwuError, NotStored
from banwu.files import Stamp, stamp_of
from banwu.music.identity import song_id
from banwu.music.prints.clusters import read_landmarks
from banwu.music.prints.compare import offset_between
from banwu.music.prints.index import LandmarkIndex
from banwu.music.prints.songprint import NO_PRINT, Print
from banwu.text import read_limited

LEADS = 6  # songs that share the most landmarks with a new one, and are compared with it closely
REMEMBERED_SONGS = 20_000  # ten times those that the usual size limit holds


class _Learnt(NamedTuple):
    path: Path
    printed: Print

    @property
    def recording(self) -> str:
        return self.path.parent.name


def keep_upload(state: Path, upload: LearntUpload, never_dance: Collection[str]) -> None:
    """One that cannot be read here, as from a later release, is passed over, and stays its own room's."""
    store, held = Store(state), held_songs(state)
    printed = _print_in(upload.content)
    if not printed or upload.recording in fates_in(store).gone:
        return
    if free_space(state) < RESERVE:
        raise NotStored(state, f"cannot be written: {os.strerror(errno.ENOSPC)}")
    earlier = held.get(upload.recording)
    if earlier:
        if supersedes(upload.content, read_limited(earlier, LARGEST)):
            put_song(state, upload.recording, upload.name, upload.content)
        return
    same = next(_same_songs(printed, held.values()), None)
    put_song(state, upload.recording, upload.name, upload.content)
    new = _Learnt(held_songs(state)[upload.recording], printed)
    mark_played(new.path.parent)
    if same and printed.duration > same.printed.duration + FULLER_BY:
        _merge(store, same, new, never_dance)
    elif same:
        _merge(store, new, same, never_dance)


def _print_in(content: bytes) -> Print | None:
    with suppress(BanwuError):
        song = parse_learnt(content)
        read_hearing(song.hearing)
        printed = Print.from_stored(song.printed)
        return printed if printed.traces else None
    return None


def _same_songs(printed: Print, paths: Iterable[Path]) -> Iterator[_Learnt]:
    """Those that a room would have taken this one for, had it known them. The key and the singer may differ."""
    landmarks = {str(path): _landmarks_of(path, stamp_of(path)) for path in paths}
    index = LandmarkIndex()
    index.add([(path, each) for path, each in landmarks.items() if len(each)])
    for path in map(Path, dict.fromkeys(index.songs_like(printed.landmarks, LEADS, any_key=True))):
        with suppress(BanwuError):
            other = Print.from_stored(load_learnt(path).printed)
            shorter, longer = sorted((printed, other), key=lambda each: each.duration)
            if other.traces and sounds_like_any(shorter.traces[0], {"": longer}):
                yield _Learnt(path, other)


@lru_cache(maxsize=REMEMBERED_SONGS)
def _landmarks_of(path: Path, stamp: Stamp | None) -> np.ndarray:
    with suppress(BanwuError):
        return read_landmarks(load_learnt(path).printed.landmarks)
    return NO_PRINT.landmarks


def _merge(store: Store, spare: _Learnt, kept: _Learnt, never_dance: Collection[str]) -> None:
    """The one that is kept inherits the other's bar, its name, and those of its labels that fit."""
    spare_id, kept_id = song_id(spare.path), song_id(kept.path)
    earlier_ids = Catalogue(store.state).songs_of(spare.recording)
    ids = {spare_id, *decided_for(store, spare_id, [spare.recording, *earlier_ids]).aliases}
    decide(store, Change(spare_id, {"recording": spare.recording}), Change(kept_id, {"recording": kept.recording}))
    if not ids.isdisjoint(never_dance):
        record_for_venue(store, {("never_dance", kept_id): True})
    offset = offset_between(spare.printed, kept.printed)
    if offset is not None:
        hand_on_labels(store, spare_id, kept_id, offset)
    record_fate(store, spare.recording, GONE, kept.recording)
    delete_song(spare.path)
