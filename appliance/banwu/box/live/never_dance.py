"""Which songs the setting `never_dance` names."""

import re
from collections.abc import Sequence
from functools import lru_cache

from banwu.box.songs.naming import title_and_artist
from banwu.box.songs.titles import Song, readable
from banwu.box.state.config import Settings
from banwu.chinese import simplified
from banwu.text import plain


def never_danced(song: Song, settings: Settings, aliases: Sequence[str] = (), tags: Sequence[str] = ()) -> bool:
    """`aliases` are the song's other ids, and `tags` the title and artist inside its file."""
    if not settings.never_dance:
        return False
    is_named_by_id = not {song.id, *aliases}.isdisjoint(_comparable_forms(settings.never_dance).values())
    return is_named_by_id or bool(entries_in_names(song, settings.never_dance, tags))


def entries_in_names(song: Song, entries: tuple[str, ...], tags: Sequence[str]) -> list[str]:
    """Those that occur in the song's names, or with a slash also in its path."""
    texts = [readable(song.path.name), *title_and_artist(song.path), song.title, song.artist, *tags]
    names, path = _comparable("\n".join(texts)), _comparable(readable(song.path))
    forms = _comparable_forms(entries)
    return [entry for entry, form in forms.items() if form in names or ("/" in form and form in path)]


def is_id(entry: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{32}", entry))


@lru_cache(maxsize=1)
def _comparable_forms(entries: tuple[str, ...]) -> dict[str, str]:
    return {entry: _comparable(entry) for entry in entries}


def _comparable(text: str) -> str:
    return simplified(plain(text))
