"""The title, artist and genre that a song's file states."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from banwu.errors import FileError
from banwu.file_names import readable
from banwu.music.hearing.media import open_media

LONGEST_TAG = 200  # characters


class SongTags(NamedTuple):
    title: str = ""
    artist: str = ""
    genre: str = ""


def tags_of(path: Path) -> SongTags:
    """Empty for a file that has none, or that cannot be opened."""
    with suppress(FileError), open_media(path) as media:
        on_the_stream = media.format.name == "ogg" and media.streams.audio
        stated = media.streams.audio[0].metadata if on_the_stream else media.metadata
        texts = {name.lower(): text for name, text in stated.items()}
        return SongTags(*(_decoded(texts.get(name, "")) for name in SongTags._fields))
    return SongTags()


def _decoded(text: str) -> str:
    """Chinese taggers write GBK into ID3 fields that are meant as Latin-1."""
    if re.search("[\xa1-\xfe]{4}", text):
        with suppress(UnicodeError):
            text = text.encode("latin-1").decode("gbk")
    return readable(text).strip()[:LONGEST_TAG]
