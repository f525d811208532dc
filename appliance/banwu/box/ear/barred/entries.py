"""What each entry of `never_dance` gives the ear to go by. A song that is only heard has no title."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.catalogue.whole_library import all_tags
from banwu.box.ear.barred.references import known_references
from banwu.box.ear.learning.learnt_file import learnt_folder
from banwu.box.ear.learning.learnt_songs import EVERY_SONG
from banwu.box.live.never_dance import entries_in_names, is_id
from banwu.box.problems import Problem, problem_of
from banwu.box.songs.titles import Song
from banwu.box.state.config import PlayerConfig
from banwu.box.state.folder import song_folders
from banwu.music.karaoke.sidecars import SONG_SUFFIXES


def named_file(entry: str) -> Path | None:
    """The reference recording of an entry that is the whole path of a song's file, which may not be there."""
    path = Path(entry)
    return path if path.is_absolute() and path.suffix.lower() in SONG_SUFFIXES else None


def songs_named(catalogue: Catalogue, entries: Iterable[str]) -> dict[str, list[Song]]:
    """For each entry of text, the library's songs that it bars. Those that cannot be heard are left out."""
    named: dict[str, list[Song]] = {entry: [] for entry in entries if not is_id(entry)}
    if named and catalogue.file.stamp():  # a look must not make a catalogue where there is none
        texts, tags = tuple(named), all_tags(catalogue.file)
        for song in catalogue.search(limit=EVERY_SONG)[1]:
            if song.state != "failed":
                for entry in entries_in_names(song, texts, tags.get(song.id, ())):
                    named[entry].append(song)
    return named


def entries_without_recording(
    state: Path, folders: Sequence[Path], entries: Sequence[str], coming: Collection[str] = ()
) -> list[str]:
    """From names alone, so no file is decoded. `coming` are files that are about to be copied onto the box."""
    catalogue = Catalogue(state, [*song_folders(folders), learnt_folder(state)], with_hub=True)
    known = {*coming, *(reference.entry for reference in known_references(state))}
    files = [entry for entry in entries if named_file(entry) and (entry in known or os.path.isfile(entry))]  # noqa: PTH113
    return unmet_entries(songs_named(catalogue, entries), files)


def unmet_entries(named: Mapping[str, list[Song]], files: Collection[str]) -> list[str]:
    """Text that names neither a song of the library nor one of the reference `files`."""
    references = [Song("", Path(file), "", "") for file in files]
    met_by_files = {entry for reference in references for entry in entries_in_names(reference, tuple(named), ())}
    return [entry for entry, songs in named.items() if not songs and entry not in met_by_files]


def entry_problems(without_recording: Sequence[str], player: PlayerConfig) -> Iterator[Problem]:
    """Beside a player that reports its songs' names, text needs no recording."""
    for entry in without_recording:
        if named_file(entry) or not (player.mpv or player.pikaraoke):
            yield problem_of("barred_without_recording", entry=entry)
