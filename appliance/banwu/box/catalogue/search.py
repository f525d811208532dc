"""Finding songs by what people type, in one pass over an index that is in the order of their titles."""

from sqlite_utils import Database

from banwu.box.songs.search_keys import BETWEEN_FORMS, by_sound, query_words
from banwu.text import plain

SHORTEST_PART = 2  # Latin letters of an artist or a title that is run together with the other
LONGEST_RUN = 60  # characters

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
    found = _with_words(database, source, words)
    sounds = list(map(by_sound, words))
    return found if found or sounds == words else _with_words(database, source, sounds)


def _with_words(database: Database, source: str, words: list[str]) -> list[str]:
    is_whole_name = _holds(BETWEEN_FORMS + "".join(words) + BETWEEN_FORMS)
    matching = " AND ".join([source, *map(_matches, words)])
    found = _row_ids(database, f"iif({is_whole_name}, -f.rowid, f.rowid)", matching)
    return [each[1:] for each in found if each[0] == "-"] + [each for each in found if each[0] != "-"]


def _matches(word: str) -> str:
    """The word's start is looked for first, which spares most songs the rest."""
    cuts = _cuts(word)
    if not cuts:
        return _holds(word)
    run_together = (f"{_holds(word[:cut] + BETWEEN_FORMS)} AND {_holds(BETWEEN_FORMS + word[cut:])}" for cut in cuts)
    return f"{_holds(word[: cuts[0]])} AND ({' OR '.join([_holds(word), *run_together])})"


def _holds(letters: str) -> str:
    """Words have only letters and digits, which mean nothing to SQL or to GLOB. GLOB is quicker, but only for ASCII."""
    return f"f.found_by GLOB '*{letters}*'" if letters.isascii() else f"instr(f.found_by, '{letters}')"


def _cuts(word: str) -> range:
    """Where the word might be one name run into another."""
    shortest = SHORTEST_PART if word.isascii() else 1
    return range(shortest, len(word) - shortest + 1) if SHORTEST_PART < len(word) <= LONGEST_RUN else range(0)


def _row_ids(database: Database, column: str, source: str, *values: str) -> list[str]:
    """As one text, since a row for each of 300,000 songs would take longer than finding them."""
    (listed,) = database.execute(f"SELECT group_concat({column}) {source}", values).fetchone()
    return listed.split(",") if listed else []
