"""Finding the file that PiKaraoke plays, which it names only by a title made from the file's name."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import PurePath
from typing import NamedTuple

from banwu.box.songs.titles import Song
from banwu.chinese import HAN
from banwu.file_names import readable
from banwu.text import plain

REMEMBERED = 100  # entries that have left its queue
_UNSPACED = rf"\u3040-\u30ff{HAN}\uac00-\ud7af"  # kana, Chinese and hangul, which its tidying cuts anywhere
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_DOWNLOAD_ID = re.compile(r"(?:---[\w-]{11}| ?\[[\w-]{11}\])$", re.ASCII)


class Entry(NamedTuple):
    file: str
    title: str


class Titles:
    """A song leaves the queue just before it starts, so of several with one title it is the last to have left."""

    def __init__(self, search: Callable[[str], list[Song]]) -> None:
        self._search = search
        self._queue: Sequence[Entry] = ()
        self._left: list[Entry] = []  # the latest first

    def note_queue(self, queue: Sequence[Entry]) -> None:
        left = Counter(self._queue) - Counter(queue)
        self._left = [*left, *self._left][:REMEMBERED]
        self._queue = queue

    def file_called(self, title: str) -> str:
        """The title itself where no file fits, or where two songs of the library fit alike."""
        same_title = [entry.file for entry in self._left if entry.title == title]
        if same_title:
            return same_title[0]
        # It was queued before this connection, or its title has been tidied since.
        songs = {str(song.path): song.id for song in self._search(" ".join(_words(title)))}
        fitting = _closest(title, [*(entry.file for entry in self._left), *songs])
        was_queued = [entry.file for entry in self._left if entry.file in fitting]
        if was_queued:
            return was_queued[0]
        return fitting[0] if len({songs[path] for path in fitting}) == 1 else title


def _words(text: str) -> list[str]:
    return _WORD.findall(plain(text))


def _closest(title: str, paths: Iterable[str]) -> list[str]:
    """Of the files whose names have all of a title's words, those with the fewest others."""
    words, spare = set(_words(title)), {}
    for path in paths:
        in_name = set(_words(_DOWNLOAD_ID.sub("", PurePath(readable(path)).stem)))
        if words and words <= in_name:
            spare[path] = len(in_name - words)
    fewest = min(spare.values(), default=0)
    return [path for path, count in spare.items() if count == fewest]
