"""Labelling a song's file, and analysing it with its labels."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from banwu.box.decisions.songs import Change, Decided, decide, decided_for
from banwu.box.decisions.store import Store
from banwu.box.songs.song_file import SongFile
from banwu.errors import NotStored
from banwu.music.label_words import read_changes
from banwu.music.labels import Labels

if TYPE_CHECKING:
    from banwu.music.analysis import Analysis
    from banwu.music.hearing.hear import Hearing


def analyze_labelled(path: Path, state: Path | None = None, *, hearing: "Hearing | None" = None) -> "Analysis":
    """Analyse a song with the labels stored for it in `state`, by default the user's state folder."""
    from banwu.music.song import analyze

    return analyze(path, hearing=hearing, labels=decided_for_file(SongFile(path), Store(state)).labels)


def label_song(path: Path, written: Mapping[str, str], state: Path | None = None) -> Labels:
    """Store what a person wrote about a song, such as `{"style": "摇滚", "tempo": "half"}`, and return its labels."""
    file = SongFile(path)
    change = Change(file.id, changes_for(file, written) | file.name_fact() | file.recording_facts())
    return decide(Store(state), change)[0].labels


def decided_for_file(file: SongFile, store: Store) -> Decided:
    """Also what was decided for it before its tags were edited."""
    decided = decided_for(store, file.id)
    if decided.recording or not store.exists() or not file.recording:
        return decided
    if decided.version:  # it was decided on before its recording was known
        with suppress(NotStored):
            decide(store, Change(file.id, file.recording_facts()))
    return decided_for(store, file.id, [file.recording.id])


def changes_for(file: SongFile, written: Mapping[str, str]) -> dict[str, Any]:
    """What a person wrote about a song, as values of its labels. Only "half" and "double" need the song heard."""

    def heard_tempo() -> float:
        from banwu.music.song import analyze

        return analyze(file.path).tempo

    return read_changes(written, heard_tempo, file.lasts_until)
