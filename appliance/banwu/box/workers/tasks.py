"""The work that runs in a worker process: hearing a song, and making its dance."""

import logging
import math
import wave
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import cast

import msgspec
import numpy as np

from banwu.box.catalogue.catalogue import Catalogue, Outcome
from banwu.box.catalogue.database import CatalogueError
from banwu.box.catalogue.hub_songs import HubLists
from banwu.box.ear.learning.learnt_file import is_learnt, learnt_outcome
from banwu.box.packs.current import Pack, moves_of
from banwu.box.songs.audio import sound_of
from banwu.box.songs.file_stamp import FileStamp, file_stamp
from banwu.box.songs.hub_lyrics import beside_its_lyrics
from banwu.box.songs.hub_paths import is_on_hub
from banwu.box.songs.titles import Song, readable
from banwu.box.workers.cache import Cache
from banwu.box.workers.long_dances import SUFFIXES, compress_if_long, load_cached, save_cached, suffix_for
from banwu.box.workers.requests import DanceRequest, Findings, Heard, OutOfReach, PreparedDance
from banwu.box.workers.stored_hearings import read_hearing, stored_hearing
from banwu.choreo.choreographer import choreograph, dance_version
from banwu.choreo.control_file import save_dance
from banwu.choreo.dance import Dance
from banwu.choreo.fallback import plain_dance
from banwu.choreo.planning.pinned_prints import pins_by_print
from banwu.errors import BanwuError, FileError, Unreadable
from banwu.files import replacing
from banwu.library.move import Pin
from banwu.music.genres import genres_in_path
from banwu.music.hearing.decode import open_audio
from banwu.music.hearing.hear import Hearing, hearing_version
from banwu.music.identity import song_id
from banwu.music.karaoke.evidence import Evidence, gather
from banwu.music.karaoke.sidecars import sidecars
from banwu.music.prints.song_files import listen_and_print, print_song
from banwu.music.prints.songprint import NO_PRINT, Print, StoredPrint
from banwu.music.recording import recording_id
from banwu.music.song import analysis_version, analyze, evidence_stamp
from banwu.music.tags import tags_of
from banwu.music.timeline import FileTimeline
from banwu.stage import wire
from banwu.stage.timeline import Timeline, timeline_of
from banwu.terms import Style

AUDIO_RATE = 44100

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Material:
    """All that a song itself gives to its dance."""

    hearing: Hearing
    key: tuple[object, ...]  # changes with the hearing, and with what was read of the lyrics and the score
    findings: Findings
    pins: tuple[Pin, ...]  # that were made for other files of its recording
    hubs_lyrics: bytes  # packed; empty for a song whose file is here


def version() -> str:
    """Of the hearing. Asking also has the worker do its imports before the first song comes."""
    dance_version()
    return hearing_version()


def hear(song: Song) -> Outcome:
    """It needs nothing but the song's file, so it can run on another machine."""
    try:
        outcome = _recall(song) if is_learnt(song.path) else _hear_file(song)
    except Unreadable as error:
        raise OutOfReach(error.path, error.cause) from error
    except FileError as error:
        outcome = Outcome(song.id, hearing_version(), error.cause, None)
    confirm(song)
    return outcome


def examine(song: Song) -> Heard:
    """Hear a song, and try the lyrics and scores that go with it."""
    outcome = hear(song)
    if not outcome.data:
        return Heard(outcome)
    return Heard(outcome, _lyric_warnings(_evidence(song.path, Hearing.from_bytes(outcome.data))))


def outcome_of(song: Song, state: Path) -> Outcome:
    """For a room that has asked for the song. It is heard only if it has not been."""
    try:
        return _hearing(song, file_stamp(song.path), Catalogue(state))[0]
    except OutOfReach:
        raise
    except FileError as error:
        return Outcome(song.id, hearing_version(), error.cause, None)


def keep_from_hub(catalogue: Catalogue, outcome: Outcome) -> None:
    catalogue.keep_from_hub([outcome], hearing_version())


def identify(song: Song) -> tuple[str, StoredPrint]:
    """The id of a song's recording, and its print."""
    try:
        recording, printed = _recording(song.path), _print(song.path)
    except FileError as error:
        raise OutOfReach(error.path, error.cause) from error
    confirm(song)
    return recording, printed.to_stored()


def confirm(song: Song) -> None:
    """A verdict on a file holds for its song only if the file is still there, and still the same."""
    if is_on_hub(song.path):
        return
    try:
        same = song_id(song.path) == song.id
    except FileError as error:
        raise OutOfReach(error.path, error.cause) from error
    if not same:
        raise OutOfReach(song.path, "changed while it was being read")


def prepare_dance(request: DanceRequest, deliver: bool) -> PreparedDance:
    material = _material(request)
    versions = analysis_version(), dance_version(moves_of(request.pack))
    pinned = {id for pin in moves_of(request.pack).pins for id in (pin.song, pin.recording)}
    brief = msgspec.structs.replace(request.brief, aliases=tuple(id for id in request.brief.aliases if id in pinned))
    genres = [*request.genres, *genres_in_path(request.song.path)]
    inputs = material.key, material.pins, request.labels, genres, brief, versions
    for suffix in SUFFIXES:
        file = request.cache.place(suffix, *inputs)
        with suppress(FileError):  # not made yet, or damaged
            dance = load_cached(file)
            return PreparedDance(file, dance if deliver else None, material.findings)
    dance, findings = _make_dance(request, material)
    # A plain dance lies where the look above does not find it, so the song's own is tried again next time.
    file = request.cache.place(suffix_for(dance), *inputs, *(["plain"] if findings.fault else []))
    try:
        save_cached(dance, file)
    except FileError:
        return PreparedDance(None, dance if deliver else None, findings)
    finally:
        request.cache.trim(spare=file)
    return PreparedDance(file, dance if deliver else None, findings)


def prepare_plain_dance(request: DanceRequest, fault: str) -> PreparedDance:
    """For a song whose own dance has cost a worker its life."""
    material = _material(request)
    return PreparedDance(None, *_plain(request, material, fault))


def replan(request: DanceRequest, dance: Dance, after: float) -> PreparedDance:
    """A dance that is on stage, changed from the first bar after a time. It is one night's, and is not kept."""
    return PreparedDance(None, *_make_dance(request, _material(request), keep=(dance, after)))


def timeline(request: DanceRequest) -> Timeline:
    return timeline_of(_dance(request), request.brief.seed)


def preview(request: DanceRequest, start: float, seconds: float) -> bytes:
    """A list of the wire's frames."""
    dance = _dance(request)
    first, end = (math.ceil(min(time, dance.duration) * dance.fps) for time in (start, start + seconds))
    return wire.encode([wire.frame_at(dance, frame / dance.fps, request.song.id) for frame in range(first, end)])


def move_styles(pack: Pack | None) -> dict[str, tuple[Style, ...]]:
    return {move.name: tuple(move.styles) for move in moves_of(pack).moves}


def file_timeline(song: Song) -> FileTimeline:
    with open_audio(song.path) as audio:
        return audio.timeline()


def write_audio(song: Song, cache: Cache) -> Path:
    """Plain samples: a browser seeks in them exactly, and no second decoder shifts time 0."""
    file = cache.audio_of(song)
    if not file.exists():
        with replacing(file) as scratch, wave.open(str(scratch), "wb") as sound:
            sound.setparams((2, 2, AUDIO_RATE, 0, "NONE", ""))
            for block in sound_of(song.path, AUDIO_RATE):
                sound.writeframesraw((np.clip(block.T, -1, 1) * 32767).astype("<i2").tobytes())
        cache.trim(spare=file)
    return file


def trial(folder: Path) -> None:
    """Everything that a song needs, end to end."""
    from banwu.music.synth.demo_song import write_demo_song

    save_dance(choreograph(analyze(write_demo_song(folder))), folder / "trial.dance")


def _hear_file(song: Song) -> Outcome:
    hearing, printed = listen_and_print(song.path)
    tags = tags_of(song.path)
    return Outcome(
        song.id,
        hearing_version(),
        None,
        hearing.to_bytes(),
        tags.title,
        tags.artist,
        recording=_recording(song.path),
        warnings=hearing.warnings,
        printed=printed.to_stored(),
    )


def _recall(song: Song) -> Outcome:
    """The file of a song that was learnt by ear holds its hearing, and no sound."""
    outcome = learnt_outcome(song.id, song.path, hearing_version())
    try:
        read_hearing(outcome.data or b"")
    except BanwuError as error:
        raise FileError(song.path, "is damaged") from error
    return outcome


def _recording(path: Path) -> str:
    """A song that can be heard is never lost for the want of this id: its file's own stands in."""
    if is_learnt(path):
        return path.parent.name
    try:
        return recording_id(path)
    except Unreadable:
        raise
    except FileError:
        return song_id(path)


def _print(path: Path) -> Print:
    """A song that was heard once, and cannot be decoded now, is not tried for ever."""
    try:
        return print_song(path)
    except Unreadable:
        raise
    except FileError:
        return NO_PRINT


def _dance(request: DanceRequest) -> Dance:
    return cast(Dance, prepare_dance(request, deliver=True).dance)


def _make_dance(
    request: DanceRequest, material: _Material, keep: tuple[Dance, float] | None = None
) -> tuple[Dance, Findings]:
    """Every song that can be heard is danced: if not as it should be, then plainly on the beat."""
    try:
        with beside_its_lyrics(request.song.path, material.hubs_lyrics) as path:
            analysis = analyze(path, hearing=material.hearing, labels=request.labels, genres=request.genres)
        moves = moves_of(request.pack)
        if material.pins:
            moves = replace(moves, pins=(*moves.pins, *material.pins))
        return compress_if_long(choreograph(analysis, request.brief, moves, keep=keep)), material.findings
    except Exception as error:
        log.exception("%s: its own dance has failed, and a plain one stands in", request.song.path)
        fault = f"{type(error).__name__}: {error}"
    return _plain(request, material, fault)


def _plain(request: DanceRequest, material: _Material, fault: str) -> tuple[Dance, Findings]:
    dance = plain_dance(material.hearing, request.brief, request.labels)
    return compress_if_long(dance), replace(material.findings, fault=fault)


def _material(request: DanceRequest) -> _Material:
    song, catalogue = request.song, Catalogue(request.state)
    file = file_stamp(song.path)
    beside = filter(None, map(file_stamp, [song.path.parent, *sidecars(song.path)]))
    sources, sidecar_stamp = (*([file] if file else []), *beside), evidence_stamp(song.path)
    outcome, hearing = _hearing(song, file, catalogue)
    hubs_lyrics = HubLists(catalogue.file).lyrics_of(song.path) if is_on_hub(song.path) else b""
    with beside_its_lyrics(song.path, hubs_lyrics) as path:
        evidence = _evidence(path, hearing)
    lyric_warnings = _lyric_warnings(evidence)
    with suppress(CatalogueError):
        catalogue.keep_lyric_warnings(song, lyric_warnings)
    key = outcome.digest, sidecar_stamp, hubs_lyrics, evidence.lyrics, lyric_warnings
    findings = Findings((outcome.title, outcome.artist), (*hearing.warnings, *lyric_warnings), sources=sources)
    return _Material(hearing, key, findings, _pins_by_print(request, outcome), hubs_lyrics)


def _pins_by_print(request: DanceRequest, outcome: Outcome) -> tuple[Pin, ...]:
    with suppress(BanwuError):  # a print that cannot be used costs only this
        if request.pack and outcome.printed:
            printed = Print.from_stored(outcome.printed)
            return pins_by_print(moves_of(request.pack), request.song.id, request.brief.aliases, printed)
    return ()


def _evidence(song: Path, hearing: Hearing) -> Evidence:
    try:
        return gather(song, hearing)
    except Exception:  # the analysis will meet the same fault, and reports it
        return Evidence()


def _lyric_warnings(evidence: Evidence) -> tuple[str, ...]:
    """They quote the names of files, which need not be UTF-8."""
    return tuple(map(readable, evidence.warnings))


def _hearing(song: Song, file: FileStamp | None, catalogue: Catalogue) -> tuple[Outcome, Hearing]:
    """From the catalogue where it can be trusted for this file, or where the file is out of reach."""
    if is_on_hub(song.path):
        return _hubs_hearing(song, catalogue)
    outcome = None
    with suppress(CatalogueError):
        if file:
            outcome = catalogue.outcome_for(song.id, file, hearing_version())
            outcome = outcome or catalogue.earlier_hearing_for(song.id, file)
        elif stored := stored_hearing(catalogue, song.id):
            return stored
    if outcome and outcome.data:
        with suppress(BanwuError):  # stored bytes that are garbled are heard again
            return outcome, read_hearing(outcome.data)
    if not outcome or not outcome.error:
        outcome = _heard_lately(song, file) if file else hear(song)
        with suppress(CatalogueError):
            catalogue.keep(outcome, heard_from=file)
    if not outcome.data:
        raise FileError(song.path, outcome.error or "")
    return outcome, read_hearing(outcome.data)


def _hubs_hearing(song: Song, catalogue: Catalogue) -> tuple[Outcome, Hearing]:
    stored = stored_hearing(catalogue, song.id)
    if stored:
        return stored
    outcomes = catalogue.stored_outcomes(song.id, hearing_version())
    if not outcomes:
        raise OutOfReach(song.path, "has not come from the hub yet")
    raise FileError(song.path, outcomes[0].error or "was heard by a release whose hearings this box cannot read")


@lru_cache(maxsize=16)
def _heard_lately(song: Song, file: FileStamp) -> Outcome:
    """For when a full disk can keep nothing. The stamp is there to make a changed file another key."""
    return hear(song)
