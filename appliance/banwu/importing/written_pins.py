"""Pinning written moves to a song."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from banwu.choreo.planning.pinned_prints import with_print
from banwu.errors import BanwuError, FileError
from banwu.importing.music import music_of
from banwu.library import pin_file
from banwu.library.move import Move, Pin
from banwu.library.pack import load_pack, pack_files
from banwu.library.starter import starter_moves
from banwu.music.analysis import Analysis
from banwu.music.identity import song_id
from banwu.music.labels import Labels
from banwu.music.prints.song_files import listen_and_print
from banwu.music.recording import recording_id
from banwu.music.song import analyze

PINNABLE_ROLES = ("dance", "build", "routine")


def pin_written_moves(
    pack: Path, names: Sequence[str], song: Path, labels: Labels, choruses: bool, start: float
) -> tuple[Pin, Path]:
    """Write the pin into the pack. Unless it is for `choruses`, it begins on the bar line nearest to `start`."""
    own = {move.name: move for move in load_pack(pack).moves} if _has_files(pack) else {}
    moves = [own.get(name) or starter_moves()[name] for name in names]
    hearing, printed = listen_and_print(song)
    analysis = analyze(song, hearing=hearing, labels=labels)
    _check_fit(moves, analysis, song, choruses, start)
    beats = _beats_from(analysis, start)
    tempo = 60 / float(np.median(np.diff(beats)))
    if tempo > min(move.tempo[1] for move in moves):
        beats, tempo = beats[::2], tempo / 2
    pin = Pin(
        song=song_id(song),
        recording=recording_id(song),
        move=names[0],
        sequence=tuple(names),
        choruses=choruses,
        tempo=round(tempo, 2),
        counts=() if choruses else tuple(round(beat, 4) for beat in beats),
    )
    path = pack / "pins" / f"{pin.song}-{'chorus' if choruses else 'song'}{pin_file.SUFFIX}"
    pin_file.save_pin(with_print(pin, printed), path)
    return pin, path


def _has_files(pack: Path) -> bool:
    try:
        return bool(pack_files(pack))
    except FileError:
        return False


def _check_fit(moves: Sequence[Move], analysis: Analysis, song: Path, choruses: bool, start: float) -> None:
    if not analysis.tempo:
        raise FileError(song, "has no steady beat to count moves by")
    if start >= analysis.duration:
        raise FileError(song, f"ends at {analysis.duration:.1f} s, before the moves would start")
    if choruses and not any(section.label == "chorus" for section in analysis.sections):
        raise FileError(song, "has no chorus that banwu hears: mark one with `banwu label`")
    for move in moves:
        if move.role not in PINNABLE_ROLES:
            raise BanwuError(f"{move.name} has the role {move.role}; a pin takes {', '.join(PINNABLE_ROLES)}")
        if analysis.meter not in move.meters:
            raise BanwuError(f"{move.name} is not danced in {analysis.meter}, which is the song's meter")


def _beats_from(analysis: Analysis, start: float) -> list[float]:
    """Counted as for a capture, so that an odd bar or a silence does not put the moves out of step with the bars."""
    bars = music_of(analysis, song="").measures
    if not bars:
        raise BanwuError("the song has no whole bar")
    first = min(range(len(bars)), key=lambda number: abs(bars[number].counts[0] - start))
    return [float(beat) for bar in bars[first:] for beat in bar.counts]
