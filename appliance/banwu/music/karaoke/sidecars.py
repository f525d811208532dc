"""Which files are songs, and which files beside a song may hold its lyrics or its score."""

import os
import time
import unicodedata
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

SCORE_SUFFIXES = (".kar", ".mid", ".midi")
LYRIC_SUFFIXES = (".krc", ".ksc", ".txt", ".lrc", ".ass", ".ssa", ".srt", ".vtt")  # the most finely timed first
AUDIO_SUFFIXES = (".mp3", ".mp2", ".m4a", ".aac", ".flac", ".wav", ".ogg", ".oga", ".opus", ".wma", ".ape", ".aiff")
VIDEO_SUFFIXES = (".mp4", ".m4v", ".mkv", ".webm", ".avi", ".mov", ".wmv", ".flv", ".rm", ".rmvb")
DISC_SUFFIXES = (".mpg", ".mpeg", ".vob", ".dat", ".ts", ".m2ts")
RECORDING_SUFFIXES = (*AUDIO_SUFFIXES, ".aif", ".mka", ".ac3", *VIDEO_SUFFIXES, *DISC_SUFFIXES, ".zip")
SONG_SUFFIXES = frozenset({*RECORDING_SUFFIXES, *SCORE_SUFFIXES})  # in lower case
FEW_TEXTS = 6  # UltraStar keeps each song in a folder of its own, where its text may have any name
SETTLED = 3.0  # seconds; FAT and some shares stamp a folder's changes only to two seconds

_RANKS = {suffix: rank for rank, suffix in enumerate((*LYRIC_SUFFIXES, *SCORE_SUFFIXES))}


def name_key(name: str) -> str:
    """Names that differ only in case, or in how macOS spells accents, are one name."""
    return unicodedata.normalize("NFC", name).casefold()


def sidecars(song: Path) -> list[Path]:
    """`song.lrc` or `song.mp3.lrc`, in any case, the best kind first; then the texts that might name the song."""
    try:
        changed = song.parent.stat().st_mtime_ns
        settled = abs(time.time() - changed / 1e9) > SETTLED
        by_stem, texts = _remembered(song.parent.absolute(), changed) if settled else _listing(song.parent)
    except OSError:
        return []
    names = [*by_stem.get(name_key(song.stem), ()), *by_stem.get(name_key(song.name), ())]
    names.sort(key=lambda name: (_RANKS[Path(name).suffix.lower()], name))
    return [song.with_name(name) for name in dict.fromkeys([*names, *texts]) if name != song.name]


def evidence_stamp(path: str | Path) -> str:
    """Changes when the lyrics or the score beside a song change. Empty where it has none."""
    stamps = []
    for sidecar in sidecars(Path(path)):
        with suppress(OSError):
            status = sidecar.stat()
            stamps.append(f"{sidecar.suffix.lower()} {status.st_size} {status.st_mtime_ns}")
    return ", ".join(stamps)


def _listing(folder: Path) -> tuple[dict[str, list[str]], list[str]]:
    by_stem, texts = defaultdict(list), []
    with os.scandir(folder) as entries:
        for entry in entries:
            stem, dot, suffix = entry.name.rpartition(".")
            suffix = dot + suffix.lower()
            if suffix in _RANKS and not stem.startswith("._") and entry.is_file():
                by_stem[name_key(stem)].append(entry.name)
                if suffix == ".txt":
                    texts.append(entry.name)
    return by_stem, sorted(texts) if len(texts) <= FEW_TEXTS else []


@lru_cache(maxsize=8)
def _remembered(folder: Path, changed: int) -> tuple[dict[str, list[str]], list[str]]:
    """A folder of 30,000 songs is listed once, and not once a song."""
    return _listing(folder)
