"""Cue sheets: the texts that say where each track of an album starts within its one file."""

import re
from dataclasses import dataclass

FRAMES_PER_SECOND = 75  # of a CD
MOST_TRACKS = 999
LONGEST_NAME = 200  # characters
_START = re.compile(r"0?1\s+(\d{1,4})[:：](\d{1,2})(?:[:：](\d{1,2})|(\.\d{1,3}))?", re.ASCII)
_FILE_TYPES = ("WAVE", "MP3", "AIFF", "FLAC", "APE", "BINARY", "MOTOROLA")


@dataclass
class SheetTrack:
    title: str = ""
    artist: str = ""
    file: str = ""  # its name, without a folder
    start: float | None = None  # seconds into that file


def parse(text: str) -> list[SheetTrack]:
    """The audio tracks that have a start. The pause before a track belongs to the one before, as in players."""
    album, file = SheetTrack(), ""
    tracks: list[SheetTrack] = []
    current = album
    for line in text.splitlines():
        command, value, *_ = *line.split(maxsplit=1), "", ""
        value = value.strip()
        match command.upper():
            case "FILE":
                file = _file_name(value)
            case "TRACK":
                current = SheetTrack(artist=album.artist)
                if "MODE" not in value.upper() and len(tracks) < MOST_TRACKS:  # a data track has a mode
                    tracks.append(current)
            case "TITLE":
                current.title = _unquoted(value)[:LONGEST_NAME]
            case "PERFORMER":
                current.artist = _unquoted(value)[:LONGEST_NAME] or album.artist
            case "INDEX":
                time = _START.fullmatch(value)
                if time:
                    fraction = int(time[3] or 0) / FRAMES_PER_SECOND + float(time[4] or 0)
                    current.file, current.start = file, 60 * int(time[1]) + int(time[2]) + fraction
    return [track for track in tracks if track.start is not None]


def _file_name(value: str) -> str:
    words = value.rsplit(maxsplit=1)
    has_type = len(words) == 2 and words[1].upper() in _FILE_TYPES
    return _unquoted(words[0] if has_type else value).replace("\\", "/").rpartition("/")[2]


def _unquoted(value: str) -> str:
    if value.startswith(('"', "“")):
        value = value[1:-1] if value.endswith(('"', "”")) else value[1:]
    return value.strip()
