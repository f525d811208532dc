"""A song's title and artist from its file's name, and the forms in which people search for them."""

import re
from pathlib import Path, PurePath

from anyascii import anyascii
from msgspec import Struct

from banwu.file_names import readable
from banwu.text import plain

_HAN = re.compile(r"[\u3400-\u9fff]")
_NAMELESS = re.compile(r"song|audio|video|track|karaoke|backing|(avseq|music)\d*|mpegav", re.IGNORECASE)
_YOUTUBE_ID = re.compile(r"(---[\w-]{11}| \[[\w-]{11}\])$", re.ASCII)  # as PiKaraoke and yt-dlp name downloads
_NUMBER = re.compile(r"^([A-Z]{0,4}\d{3}[\d-]*|0\d)( - |[-_.] ?)(?=\D)")  # a disc or track number


class Song(Struct, frozen=True):
    id: str
    path: Path
    title: str
    artist: str


def loose(relative: str | PurePath) -> str:
    """A path within a song folder, as a Windows player might write it: letter case and slashes don't matter."""
    return plain(readable(relative)).replace("\\", "/").strip("/")


def title_and_artist(path: PurePath) -> tuple[str, str]:
    """From "Artist - Title", or a venue's 歌手-歌名-语种-分类. A file such as song.mp3 goes by its folder."""
    *folders, name = readable(path).split("/")
    names = [_YOUTUBE_ID.sub("", PurePath(name).stem), *reversed(folders)]
    name = next((name for name in names if name and not _NAMELESS.fullmatch(name)), names[0])
    name = _NUMBER.sub("", name)
    split = re.split(r" [-–—] ", name.replace("_", " "))
    if len(split) == 1 and _HAN.search(name):
        split = re.split(r"[-－–—_]", name)
    parts = [part.strip() for part in split if part.strip()]
    return (parts[1], parts[0]) if len(parts) > 1 else (parts[0] if parts else name, "")


def sound(text: str) -> str:
    """Pinyin with its syllables marked, which is the same for simplified and traditional characters."""
    return _HAN.sub(lambda han: f"<{anyascii(han[0]).lower()}>", text)


def search_key(title: str, artist: str, relative: str) -> str:
    """All that a song is found by: its words as written, without accents, in pinyin, and by pinyin initials."""
    names = plain(f"{title} {artist}")
    if (key := f"{names}\n{relative}").isascii():
        return key
    initials = _HAN.sub(lambda han: anyascii(han[0])[:1], names)
    return "\n".join([key, sound(names), anyascii(f"{names}\n{initials}").lower()])


def search_forms(word: str) -> tuple[str, str]:
    """A word of a query, and another form that will do. One character's sound alone would match too much."""
    return word, sound(word) if len(_HAN.findall(word)) > 1 else word
