"""The work that runs in a worker process: hearing a song, and making its dance."""

import math
import wave
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import cast

import numpy as np

from banwu.box.cache import Cache
from banwu.box.catalogue import Catalogue, Outcome
from banwu.box.database import CatalogueError
from banwu.box.file_stamp import file_stamp
from banwu.box.folded import SUFFIXES, fold_if_long, load_cached, save_cached, suffix_for
from banwu.box.installed_pack import Pack, moves_of
from banwu.box.naming import Song, from_tag
from banwu.box.orders import Order, OutOfReach, Rehearsed
from banwu.box.sound import sound_of
from banwu.choreo.choreographer import choreograph, dance_version
from banwu.choreo.control_file import save_dance
from banwu.choreo.dance import Dance
from banwu.errors import BanwuError, FileError, Unreadable
from banwu.files import replacing
from banwu.music.analysis import Analysis
from banwu.music.hearing import Hearing, hearing_version
from banwu.music.identity import song_id
from banwu.music.media import open_media
from banwu.music.recording import recording_id
from banwu.music.song import analysis_version, analyze, evidence_stamp, listen
from banwu.stage import wire
from banwu.stage.timeline import Timeline, timeline_of
from banwu.terms import Style

AUDIO_RATE = 44100


def version() -> str:
    """Of the hearing. Asking also has the worker do its imports before the first song comes."""
    dance_version()
    return hearing_version()


def hear(song: Song) -> Outcome:
    """It needs nothing but the song's file, so it can run on another machine."""
    try:
        hearing, recording = listen(song.path), _recording(song.path)
        outcome = Outcome(
            song.id, hearing_version(), None, hearing.to_bytes(), *_tags(song.path), recording, hearing.warnings
        )
    except Unreadable as error:
        raise OutOfReach(error.path, error.cause) from error
    except FileError as error:
        outcome = Outcome(song.id, hearing_version(), error.cause, None)
    confirm(song)
    return outcome


def confirm(song: Song) -> None:
    """A verdict on a file holds for its song only if the file is still there, and still the same."""
    try:
        same = song_id(song.path) == song.id
    except FileError as error:
        raise OutOfReach(error.path, error.cause) from error
    if not same:
        raise OutOfReach(song.path, "changed while it was being read")


def rehearse(order: Order, deliver: bool) -> Rehearsed:
    song, moves = order.song, moves_of(order.pack)
    versions = hearing_version(), analysis_version(), dance_version(moves)
    inputs = song.id, evidence_stamp(song.path), order.labels, order.brief, versions
    for suffix in SUFFIXES:
        with suppress(FileError):  # not made yet, or damaged
            dance = load_cached(file := order.cache.place(suffix, *inputs))
            return Rehearsed(file, dance if deliver else None)
    dance = fold_if_long(choreograph(_analysis(order), order.brief, moves))
    file = order.cache.place(suffix_for(dance), *inputs)
    try:
        save_cached(dance, file)
    except FileError:
        return Rehearsed(None, dance if deliver else None)
    finally:
        order.cache.trim(spare=file)
    return Rehearsed(file, dance if deliver else None)


def replan(order: Order, dance: Dance, after: float) -> Rehearsed:
    """A dance that is on stage, changed from the first bar after a time. It is one night's, and is not kept."""
    changed = choreograph(_analysis(order), order.brief, moves_of(order.pack), keep=(dance, after))
    return Rehearsed(None, fold_if_long(changed))


def timeline(order: Order) -> Timeline:
    return timeline_of(_dance(order), order.brief.seed)


def preview(order: Order, start: float, seconds: float) -> bytes:
    """A list of the wire's frames."""
    dance = _dance(order)
    first, end = (math.ceil(min(time, dance.duration) * dance.fps) for time in (start, start + seconds))
    return wire.encode([wire.frame_at(dance, frame / dance.fps, order.song.id) for frame in range(first, end)])


def move_styles(pack: Pack | None) -> dict[str, tuple[Style, ...]]:
    return {move.name: tuple(move.styles) for move in moves_of(pack).moves}


def write_audio(song: Song, cache: Cache) -> Path:
    """Plain samples: a browser seeks in them exactly, and no second decoder shifts time 0."""
    file = cache.place(".wav", song.id)
    if not file.exists():
        with replacing(file) as scratch, wave.open(str(scratch), "wb") as sound:
            sound.setparams((2, 2, AUDIO_RATE, 0, "NONE", ""))
            for block in sound_of(song.path, AUDIO_RATE):
                sound.writeframesraw((np.clip(block.T, -1, 1) * 32767).astype("<i2").tobytes())
        cache.trim(spare=file)
    return file


def trial(folder: Path) -> None:
    """Everything that a song needs, end to end."""
    from banwu.music.demo_song import write_demo_song

    save_dance(choreograph(analyze(write_demo_song(folder))), folder / "trial.dance")


def _recording(path: Path) -> str:
    """A song that can be heard is never lost for the want of this id: its file's own stands in."""
    try:
        return recording_id(path)
    except Unreadable:
        raise
    except (FileError, IndexError):  # PyAV raises IndexError when damage looks like a new stream
        return song_id(path)


def _tags(path: Path) -> tuple[str, str]:
    """Title and artist. Ogg keeps them on its stream."""
    with suppress(FileError), open_media(path) as media:
        own = media.streams.audio[0].metadata if media.format.name == "ogg" else media.metadata
        tags = {name.lower(): from_tag(text) for name, text in own.items() if name.lower() in ("title", "artist")}
        return tags.get("title", ""), tags.get("artist", "")
    return "", ""


def _dance(order: Order) -> Dance:
    return cast(Dance, rehearse(order, deliver=True).dance)


def _analysis(order: Order) -> Analysis:
    return analyze(order.song.path, hearing=_hearing(order.song, order.state), labels=order.labels)


def _hearing(song: Song, state: Path) -> Hearing:
    catalogue, outcome = Catalogue(state), None
    with suppress(CatalogueError):
        outcome = catalogue.outcome(song.id, hearing_version())
    if outcome and outcome.data:
        with suppress(BanwuError):  # a damaged hearing is heard again
            return Hearing.from_bytes(outcome.data)
    if not (outcome and outcome.error):
        file, outcome = file_stamp(song.path), _heard_lately(song)
        with suppress(CatalogueError):
            catalogue.keep(outcome, heard_from=file)
    if not outcome.data:
        raise FileError(song.path, outcome.error or "")
    return Hearing.from_bytes(outcome.data)


_heard_lately = lru_cache(maxsize=16)(hear)  # for when a full disk can keep nothing
