"""Finding songs by what people type, in one pass over an index that is in the order of their titles."""

from collections.abc import Sequence
from typing import NamedTuple

from anyascii import anyascii
from sqlite_utils import Database

from banwu.box.songs.search_keys import BETWEEN_FORMS, by_sound, query_words
from banwu.text import letters, plain

SHORTEST_PART = 2  # Latin letters of an artist or a title that is run together with the other
LONGEST_RUN = 60  # characters
BY_SOUND = "~"  # marks a file that matches only by sound, which is listed only if none matches as written

_TAGS_FIT = """h.artist != '' AND h.title != '' AND (f.artist = '' OR (
    instr(f.name, lower(h.title)) AND instr(f.name, lower(h.artist)) AND NOT instr(h.title, h.artist)
    AND (lower(f.artist) != lower(h.artist) OR instr(f.title, ' - ' || h.title))))"""
# A player's list outranks the rest. A song's own tags are shown where the file's name has no artist, or was misread.
_SHOW = f"""UPDATE files SET (shown_title, shown_artist, found_by) = (
    SELECT coalesce(n.title, iif({_TAGS_FIT}, h.title, f.title)),
        coalesce(n.artist, iif({_TAGS_FIT} OR (f.artist = '' AND h.artist != ''), h.artist, f.artist)),
        f.key || iif(instr(f.key, h.key), '', coalesce(h.key, '')) || coalesce(n.key, '')
    FROM files f LEFT JOIN hearings h ON h.song = f.song LEFT JOIN numbers n
        ON n.rowid = (SELECT rowid FROM numbers WHERE name = f.name AND folder IN (x'', f.folder) LIMIT 1)
    WHERE f.rowid = files.rowid)"""
SHOW_ALL, SHOW_SONG, SHOW_FILE = _SHOW, f"{_SHOW} WHERE song = ?", f"{_SHOW} WHERE path = ?"


def matching_files(database: Database, query: str, source: str) -> list[str]:
    """The row ids of the files that match, with those first that have a word as a whole title or artist.

    `source` is a FROM and WHERE clause on files `f`, by the index `files_by_title`.
    """
    words = query_words(query)
    if not plain(query):
        return _row_ids(database, "f.rowid", source)
    if not words:  # signs alone, as in the band !!!
        return _row_ids(database, "f.rowid", f"{source} AND instr(f.shown_title || f.shown_artist, ?)", plain(query))
    written = _Spelling(words, list(map(_cuts, words)))
    spoken = _Spelling(list(map(by_sound, words)), list(map(_cuts_between_syllables, words)))
    if spoken.words == words:
        return _whole_names_first(_row_ids(database, written.row_id(), f"{source} AND {written.matches()}"))
    # Both in one pass, since reading the index is half of the cost.
    either = f"""CASE WHEN {written.matches()} THEN {written.row_id()}
        WHEN {spoken.matches()} THEN '{BY_SOUND}' || {spoken.row_id()} END"""
    found = _row_ids(database, either, source)
    return _whole_names_first([each for each in found if each[0] != BY_SOUND] or [each[1:] for each in found])


def _whole_names_first(found: list[str]) -> list[str]:
    whole = [each[1:] for each in found if each[0] == "-"]
    return whole + [each for each in found if each[0] != "-"] if whole else found


class _Spelling(NamedTuple):
    """A query as it is written, or as it sounds. Its methods give SQL."""

    words: list[str]
    cuts: list[Sequence[int]]  # for each word, where it might be one name run into another

    def matches(self) -> str:
        return " AND ".join(map(_matches, self.words, self.cuts))

    def row_id(self) -> str:
        """Negative where the query is a whole title or artist."""
        return f"iif({_holds(BETWEEN_FORMS + ''.join(self.words) + BETWEEN_FORMS)}, -f.rowid, f.rowid)"


def _matches(word: str, cuts: Sequence[int]) -> str:
    """Wherever it is cut, its start and one of its halves stay whole. Looking for those spares most songs the rest."""
    if not cuts:
        return _holds(word)
    middle = cuts[len(cuts) // 2]
    has_a_half = f"{_holds(word[:middle])} OR {_holds(word[middle:])}"
    run_together = (f"{_holds(word[:cut] + BETWEEN_FORMS)} AND {_holds(BETWEEN_FORMS + word[cut:])}" for cut in cuts)
    return f"{_holds(word[: cuts[0]])} AND ({has_a_half}) AND ({' OR '.join([_holds(word), *run_together])})"


def _holds(part: str) -> str:
    """Words have only letters and digits, which mean nothing to SQL or to GLOB. GLOB is quicker, but only for ASCII."""
    return f"f.found_by GLOB '*{part}*'" if part.isascii() else f"instr(f.found_by, '{part}')"


def _cuts(word: str) -> range:
    shortest = SHORTEST_PART if word.isascii() else 1
    return range(shortest, len(word) - shortest + 1) if SHORTEST_PART < len(word) <= LONGEST_RUN else range(0)


def _cuts_between_syllables(word: str) -> Sequence[int]:
    """The cuts of a word, as places in its sound."""
    if by_sound(word) == word:
        return _cuts(word)
    return [len(letters(anyascii(word[:cut]))) for cut in _cuts(word)]


def _row_ids(database: Database, column: str, source: str, *values: str) -> list[str]:
    """As one text, since a row for each of 300,000 songs would take longer than finding them."""
    (listed,) = database.execute(f"SELECT group_concat({column}) {source}", values).fetchone()
    return listed.split(",") if listed else []
