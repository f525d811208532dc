"""UltraStar text: `#KEY:value` headers, then a note a line. Its BPM is an editing grid, and often not the tempo."""

import re

from banwu.errors import BanwuError
from banwu.music.karaoke.lines import line_of
from banwu.terms import LyricLine

_HEADER = re.compile(r"\s*#\s*(\w+)\s*:(.*)")
_NOTE = re.compile(r"\s*[:*FRG]\s*(-?\d{1,9})\s+(\d{1,9})\s+-?\d+[ \t]?(.*)", re.IGNORECASE)
_LINE_END = re.compile(r"\s*-\s*(-?\d{1,9})(?:\s+(-?\d{1,9}))?")
_SINGER = re.compile(r"\s*P\s*\d", re.IGNORECASE)


def headers(text: str) -> dict[str, str]:
    matches = map(_HEADER.match, text.splitlines())
    return {found[1].upper(): found[2].strip() for found in matches if found}


def named_files(text: str) -> list[str]:
    """The recordings that the text says it goes with."""
    head = headers(text)
    return [head[key] for key in ("MP3", "AUDIO", "VIDEO", "INSTRUMENTAL") if head.get(key)]


def parse(text: str, song_name: str = "") -> list[LyricLine]:
    """On the clock of the audio, or of the video where that is the song."""
    head = headers(text)
    if "BPM" not in head:
        return []
    bpm = _number(head, "BPM")
    if bpm <= 0:
        raise BanwuError("has a #BPM that is not above 0")
    second_version = head.get("VERSION", "").startswith("2.")
    tick, zero = (60 if second_version else 15) / bpm, _number(head, "GAP") / 1000
    video, audio = head.get("VIDEO", "").casefold(), head.get("AUDIO", head.get("MP3", "")).casefold()
    song_is_the_video = bool(video) and song_name.casefold() == video
    if song_is_the_video and video != audio:
        zero += _number(head, "VIDEOGAP") / (1000 if second_version else 1)
    relative = head.get("RELATIVE", "").lower() == "yes"
    lines: list[list[tuple[float, float, str]]] = [[]]
    origin = 0
    for row in text.splitlines():
        note, line_end = _NOTE.match(row), _LINE_END.match(row)
        if note:
            start = zero + (origin + int(note[1])) * tick
            end, word = start + int(note[2]) * tick, note[3].replace("~", "")
            if lines[-1] and not word.strip():  # the syllable before is held on a new pitch
                start, _, held = lines[-1].pop()
                word = held.rstrip() + " " if word else held
            lines[-1].append((start, end, word))
        elif line_end:
            if relative:
                origin += int(line_end[2] or line_end[1])
            lines.append([])
        elif _SINGER.match(row):
            origin = 0
            lines.append([])
        elif row.strip().upper() == "E":
            break
    return [line_of(line) for line in lines]


def _number(head: dict[str, str], key: str) -> float:
    text = (head.get(key) or "0").replace(",", ".")
    if not re.fullmatch(r"[+-]?(\d{1,9}(\.\d*)?|\.\d+)", text):
        raise BanwuError(f"has a #{key} of {text[:20]!r}, which is no number")
    return float(text)
