"""Gathering the prints of all that `never_dance` bars. It runs in a worker."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import filterfalse, zip_longest
from pathlib import Path

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.catalogue.prints import read_prints
from banwu.box.decisions.store import Store
from banwu.box.ear.barred.entries import entry_problems, named_file, songs_named, unmet_entries
from banwu.box.ear.barred.references import Reference, known_references, save_references
from banwu.box.live.dance_requests import decided_by_any_id
from banwu.box.live.never_dance import is_id
from banwu.box.problems import Problem, problem_of
from banwu.box.songs.hub_paths import is_on_hub
from banwu.box.state.config import PlayerConfig
from banwu.errors import FileError, message_of
from banwu.music.identity import song_id
from banwu.music.prints.songprint import ROW_FPS, Print

MOST_MINUTES = 60  # of all the references' tracks together; the listener's work grows with them
TOO_MANY = problem_of("barred_too_many", minutes=MOST_MINUTES)


def gather_references(
    catalogue: Catalogue, store: Store, entries: Sequence[str], player: PlayerConfig
) -> list[Problem]:
    """Bring the state folder's references up to date, and say what cannot work."""
    gatherer = _Gatherer(catalogue, store)
    named = songs_named(catalogue, entries)
    files = {entry: gatherer.of_file(entry) for entry in entries if named_file(entry)}
    references = {reference.song: reference for reference in files.values() if reference}
    minutes = sum(map(_minutes, references.values()))
    without_recording = unmet_entries(named, [entry for entry, reference in files.items() if reference])
    problems = [*gatherer.problems, *entry_problems(without_recording, player)]

    songs_by_entry = [[song.id for song in songs] for songs in named.values()]
    songs_by_entry += [gatherer.latest_song(entry) for entry in entries if is_id(entry)]
    for song in _by_turns(songs_by_entry):
        reference = None if song in references else gatherer.of_song(song)
        if reference and minutes >= MOST_MINUTES:
            problems.append(TOO_MANY)
            break
        if reference:
            references[song] = reference
            minutes += _minutes(reference)
    save_references(store.state, list(references.values()))
    return problems


class _Gatherer:
    """A file is decoded only where neither the catalogue, the hub nor the last gathering has its print."""

    def __init__(self, catalogue: Catalogue, store: Store) -> None:
        self.problems: list[Problem] = []
        self._catalogue, self._store = catalogue, store
        self._earlier = known_references(store.state)

    def of_file(self, entry: str) -> Reference | None:
        """A file that has gone, as with its USB stick, bars what it did before. So does one on the hub."""
        try:
            song = song_id(Path(entry))
        except FileError:
            return next((reference for reference in self._earlier if reference.entry == entry), None)
        try:
            printed = self._known_print(song) or _print_of(Path(entry))
        except FileError as error:
            self.problems.append(problem_of("barred_recording_unusable", message_of(error)))
            return None
        return Reference(song, printed.to_stored(), entry)

    def of_song(self, song: str) -> Reference | None:
        """It does not wait for precompute, which may be switched off, or days away from this song."""
        printed = self._known_print(song)
        for path in filterfalse(is_on_hub, self._catalogue.paths_of(song)):
            with suppress(FileError):
                printed = printed or _print_of(path)
        return Reference(song, printed.to_stored()) if printed else None

    def latest_song(self, id: str) -> list[str]:
        """The id that a barred song has now, since its tags may have been edited or it may have been learnt anew."""
        ids = [id, *decided_by_any_id(self._catalogue, self._store, id).aliases]
        ids += [song for recording in ids for song in self._catalogue.songs_of(recording)]
        return [next(filter(self._catalogue.paths_of, ids), id)]

    def _known_print(self, song: str) -> Print | None:
        printed = read_prints(self._catalogue.file, [song]).get(song)
        if printed:
            return printed if printed.traces else None  # that of a forgotten song is empty
        return next((reference.to_print() for reference in self._earlier if reference.song == song), None)


def _print_of(path: Path) -> Print:
    from banwu.music.prints.song_files import print_song  # the decoder, which most gatherings do not need

    printed = print_song(path)
    if not printed.traces:
        raise FileError(path, "is silent")
    return printed


def _by_turns(songs_by_entry: list[list[str]]) -> Iterator[str]:
    """So that an entry which bars a whole folder does not crowd out the others."""
    return (song for turn in zip_longest(*songs_by_entry) for song in turn if song)


def _minutes(reference: Reference) -> float:
    return sum(map(len, reference.to_print().traces)) / ROW_FPS / 60
