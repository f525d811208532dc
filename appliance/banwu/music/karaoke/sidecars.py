"""Which files are songs, and which files beside a song may hold its lyrics or its score."""

import os
import re
import time
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from banwu.music.karaoke.cues import script_of

SCORE_SUFFIXES = (".kar", ".mid", ".midi")
WORD_TIMED_SUFFIXES = (".krc", ".yrc", ".qrc", ".ksc", ".txt", ".elrc")
LYRIC_SUFFIXES = (*WORD_TIMED_SUFFIXES, ".lrc", ".ttml", ".ass", ".ssa", ".srt", ".vtt")  # the most finely timed first
AUDIO_SUFFIXES = (".mp3", ".mp2", ".m4a", ".aac", ".flac", ".wav", ".ogg", ".oga", ".opus", ".wma", ".ape", ".aiff")
VIDEO_SUFFIXES = (".mp4", ".m4v", ".mkv", ".webm", ".avi", ".mov", ".wmv", ".flv", ".rm", ".rmvb")
DISC_SUFFIXES = (".mpg", ".mpeg", ".vob", ".dat", ".ts", ".m2ts")
RECORDING_SUFFIXES = (*AUDIO_SUFFIXES, ".aif", ".mka", ".ac3", *VIDEO_SUFFIXES, *DISC_SUFFIXES, ".zip")
SONG_SUFFIXES = frozenset({*RECORDING_SUFFIXES, *SCORE_SUFFIXES})  # in lower case
FEW_TEXTS = 6  # UltraStar keeps each song in a folder of its own, where its text may have any name
SETTLED = 3.0  # seconds; FAT and some shares stamp a folder's changes only to two seconds
LYRIC_FOLDERS = ("lyrics", "lyric", "lrc", "subs", "subtitles", "歌词", "歌詞", "字幕")  # in a song's folder

_LANGUAGE = r"(?:[a-z]{2}|eng|chi|zho|chs|cht|yue|jpn|kor|und)(?:[-_&][\w-]{2,24})?|default|forced|lyrics?|karaoke|orig"
_ADDED_TO_NAME = re.compile(
    rf"(?:\.(?:{_LANGUAGE})){{1,3}}$"  # by yt-dlp and media servers
    r"|(?: - \d{2,4} - .*)?_qm$"  # by QQ Music: the length and the album
    r"|-[0-9a-f]{32}(?:-\d+){0,2}$"  # by Kugou
    r"|[ _-]+[(\[（]?(?:lyrics?|歌[词詞])[)\]）]?$"
)
_LANGUAGES_OF_SCRIPT = {"chinese": "zh|ch|yue|sc|tc", "japanese": "ja|jp", "korean": "ko", "latin": "en"}
_RANKS = {suffix: rank for rank, suffix in enumerate((*LYRIC_SUFFIXES, *SCORE_SUFFIXES))}


def name_key(name: str) -> str:
    """Names that differ only in case, or in how macOS spells accents, are one name."""
    return unicodedata.normalize("NFC", name).casefold()


def sidecars(song: Path) -> list[Path]:
    """The files that are named for the song, the best first; then the texts that might name the song."""
    listing = _listing_of(song.parent)
    found = []
    for folder in (song.parent, *(song.parent / name for name in listing.lyric_folders)):
        by_stem = _listing_of(folder).by_stem
        named = [*by_stem.get(name_key(song.stem), ()), *by_stem.get(name_key(song.name), ())]
        found += [folder / name for name in sorted(named, key=lambda name: _preference(Path(name), song))]
    return [path for path in dict.fromkeys([*found, *map(song.with_name, listing.texts)]) if path != song]


def is_named_for(sidecar: Path, song: Path) -> bool:
    """As `song.lrc` and `song.mp3.lrc` are, in any case, and with what downloaders add, as in `song.zh-Hans.vtt`."""
    stem = name_key(sidecar.stem)
    return not {stem, _ADDED_TO_NAME.sub("", stem)}.isdisjoint({name_key(song.stem), name_key(song.name)})


def _preference(sidecar: Path, song: Path) -> tuple[bool, bool, bool, int, str]:
    """Of several languages, the original is the one so marked, or else the one that the song's name is in."""
    added = name_key(sidecar.stem).removeprefix(name_key(song.stem)).removeprefix(name_key(song.suffix))
    languages = _LANGUAGES_OF_SCRIPT.get(script_of(song.stem))
    is_in_its_language = bool(languages and re.match(rf"\.(?:{languages})", added))
    return bool(added), "orig" not in added, not is_in_its_language, _RANKS[sidecar.suffix.lower()], sidecar.name


def evidence_stamp(path: str | Path) -> str:
    """Changes when the lyrics or the score beside a song change. Empty where it has none."""
    stamps = []
    for sidecar in sidecars(Path(path)):
        with suppress(OSError):
            status = sidecar.stat()
            stamps.append(f"{sidecar.suffix.lower()} {status.st_size} {status.st_mtime_ns}")
    return ", ".join(stamps)


@dataclass
class _Listing:
    by_stem: dict[str, list[str]] = field(default_factory=dict)
    texts: list[str] = field(default_factory=list)
    lyric_folders: list[str] = field(default_factory=list)


def _listing_of(folder: Path) -> _Listing:
    try:
        changed = folder.stat().st_mtime_ns
        settled = abs(time.time() - changed / 1e9) > SETTLED
        return _remembered(folder.absolute(), changed) if settled else _list(folder)
    except OSError:
        return _Listing()


def _list(folder: Path) -> _Listing:
    listing, stems_of_songs, stems_of_sidecars = _Listing(), set(), {}
    with os.scandir(folder) as entries:
        for entry in entries:
            stem, dot, suffix = entry.name.rpartition(".")
            suffix = dot + suffix.lower()
            if suffix in RECORDING_SUFFIXES:
                stems_of_songs.add(name_key(stem))
            elif suffix in _RANKS and not stem.startswith("._") and entry.is_file():
                stems_of_sidecars[entry.name] = name_key(stem)
            elif entry.name.lower() in LYRIC_FOLDERS and entry.is_dir():
                listing.lyric_folders.append(entry.name)
    for name, stem in stems_of_sidecars.items():
        is_its_own = stem in stems_of_songs or name.lower().endswith(SCORE_SUFFIXES)
        for key in {stem} if is_its_own else {stem, _ADDED_TO_NAME.sub("", stem)}:
            listing.by_stem.setdefault(key, []).append(name)
    texts = sorted(name for name in stems_of_sidecars if name.lower().endswith(".txt"))
    listing.texts = texts if len(texts) <= FEW_TEXTS else []
    return listing


@lru_cache(maxsize=8)
def _remembered(folder: Path, changed: int) -> _Listing:
    """A folder of 30,000 songs is listed once, and not once a song."""
    return _list(folder)
