"""Which songs the setting `never_dance` names."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from banwu.box.songs.titles import Song, readable, title_and_artist
from banwu.box.state.config import Settings
from banwu.text import plain

if TYPE_CHECKING:
    from opencc import OpenCC

FIRST_HAN = "\u3400"  # no Chinese character comes before it in Unicode
REMEMBERED_CHARACTERS = 8192  # more than a library's titles have between them


class _Entries(NamedTuple):
    words: frozenset[str]  # ids among them
    parts_of_paths: frozenset[str]


def never_danced(song: Song, settings: Settings, aliases: Sequence[str] = (), tags: Sequence[str] = ()) -> bool:
    """`aliases` are the song's other ids, and `tags` the title and artist inside its file."""
    if not settings.never_dance:
        return False
    entries = _entries(settings.never_dance)
    if not entries.words.isdisjoint([song.id, *aliases]):
        return True
    texts = [readable(song.path.name), *title_and_artist(song.path), song.title, song.artist, *tags]
    names, path = _comparable("\n".join(texts)), _comparable(readable(song.path))
    return any(entry in names for entry in entries.words) or any(
        entry in path or entry in names for entry in entries.parts_of_paths
    )


@lru_cache(maxsize=1)
def _entries(never_dance: tuple[str, ...]) -> _Entries:
    entries = frozenset(map(_comparable, never_dance))
    with_slash = frozenset(entry for entry in entries if "/" in entry)
    return _Entries(entries - with_slash, with_slash)


def _comparable(text: str) -> str:
    """Each character is simplified alone: by phrases, an entry could differ from a title that holds it."""
    return "".join(_simplified(sign) if sign >= FIRST_HAN else sign for sign in plain(text))


@lru_cache(maxsize=REMEMBERED_CHARACTERS)
def _simplified(character: str) -> str:
    """Twice, since a few simplified characters are also traditional ones: 麼 gives 么, and 么 gives 幺."""
    return _converter().convert(_converter().convert(character))


@cache
def _converter() -> "OpenCC":
    from opencc import OpenCC  # 6 MB, which a box with no entries need not pay

    return OpenCC("tw2s")  # unlike t2s, it also knows Taiwan's 著 for 着
