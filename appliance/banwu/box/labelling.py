"""Labelling a song's file, and analysing it with its labels."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from banwu.box.label_store import LabelStore
from banwu.music.identity import song_id
from banwu.music.label_words import read_changes
from banwu.music.labels import Labels

if TYPE_CHECKING:
    from banwu.music.analysis import Analysis
    from banwu.music.hearing import Hearing


def analyze_labelled(path: Path, state: Path | None = None, *, hearing: "Hearing | None" = None) -> "Analysis":
    """Analyse a song with the labels stored for it in `state`, by default the user's state folder."""
    from banwu.music.song import analyze

    return analyze(path, hearing=hearing, labels=LabelStore(state).get(song_id(path)))


def label_song(path: Path, written: Mapping[str, str], state: Path | None = None) -> Labels:
    """Store what a person wrote about a song, such as `{"style": "摇滚", "tempo": "half"}`, and return its labels."""
    return LabelStore(state).update(song_id(path), changes_for(path, written), str(path.absolute()))


def changes_for(path: Path, written: Mapping[str, str], hearing: "Hearing | None" = None) -> dict[str, Any]:
    """What a person wrote about a song, for `LabelStore.update`. Only "half" and "double" need the song heard."""

    def heard_tempo() -> float:
        from banwu.music.song import analyze

        return analyze(path, hearing=hearing).tempo

    return read_changes(written, heard_tempo)
