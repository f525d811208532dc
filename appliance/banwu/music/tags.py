"""The title, artist and genre that a song's file states."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from banwu.errors import FileError
from banwu.music.album import album_track
from banwu.music.hearing.media import open_media
from banwu.text import decode_text

LONGEST_TAG = 200  # characters
# Runs that two-byte characters give, and European words do not.
_PAIRS_OF_BYTES = re.compile(r"[\x80-\x9f]|[\xa1-\xfe]{3}|\xa1[\xa0-\xbf]|^(?:[\xa1-\xfe][@-\xfe])+$")


class SongTags(NamedTuple):
    title: str = ""
    artist: str = ""
    genre: str = ""


def tags_of(path: Path) -> SongTags:
    """Empty for a file that has none, or that cannot be opened. An album's track has its sheet's names."""
    track = album_track(path)
    if track:
        return SongTags(track.title, track.artist, tags_of(track.album).genre)
    with suppress(FileError), open_media(path) as media:
        on_the_stream = media.format.name == "ogg" and media.streams.audio
        stated = media.streams.audio[0].metadata if on_the_stream else media.metadata
        texts = {name.lower(): text for name, text in stated.items()}
        return SongTags(*(_decoded(texts.get(name, "")) for name in SongTags._fields))
    return SongTags()


def tag_bytes(text: str) -> bytes:
    """As the file has them. Taggers write their own system's encoding into ID3 fields that are meant as Latin-1."""
    if _PAIRS_OF_BYTES.search(text):
        with suppress(UnicodeError):
            return text.encode("latin-1")
    return text.encode(errors="surrogateescape")


def _decoded(text: str) -> str:
    return decode_text(tag_bytes(text)).strip()[:LONGEST_TAG]
