"""UltraStar text: `#KEY:value` headers, then a note a line. Its BPM is an editing grid, and often not the tempo."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable

from banwu.errors import BanwuError
from banwu.music.karaoke.cues import Cue, cue_of

_HEADER = re.compile(r"\s*#\s*(\w+)\s*:(.*)")
_NOTE = re.compile(r"\s*[:*FRG]\s*(-?\d{1,9})\s+(\d{1,9})\s+-?\d+[ \t]?(.*)", re.IGNORECASE)
_LINE_END = re.compile(r"\s*-\s*(-?\d{1,9})(?:\s+(-?\d{1,9}))?")
_SINGER = re.compile(r"\s*P\s*(\d)", re.IGNORECASE)
_NEW_BPM = re.compile(r"\s*B\s*(\d{1,9})\s+(\d{1,9}(?:[.,]\d*)?)", re.IGNORECASE)

Line = tuple[str, list[tuple[int, int, str]]]  # a voice, and its syllables from beat to beat


def headers(text: str) -> dict[str, str]:
    matches = map(_HEADER.match, text.splitlines())
    return {found[1].upper(): found[2].strip() for found in matches if found}


def named_files(text: str) -> list[str]:
    """The recordings that the text says it goes with."""
    head = headers(text)
    return [head[key] for key in ("MP3", "AUDIO", "VIDEO", "INSTRUMENTAL") if head.get(key)]


def parse(text: str, song_name: str = "") -> list[Cue]:
    """On the clock of the audio, or of the video where that is the song."""
    head = headers(text)
    if "BPM" not in head:
        return []
    lines, changes = _read_notes(text, relative=head.get("RELATIVE", "").lower() == "yes")
    seconds = _clock(head, {0: _number(head, "BPM")} | changes, song_name)
    return [
        cue_of(((seconds(start), seconds(end), word) for start, end, word in syllables), voice)
        for voice, syllables in lines
        if syllables
    ]


def _read_notes(text: str, relative: bool) -> tuple[list[Line], dict[int, float]]:
    """The lines, and the BPM from each beat at which it changes. Relative beats are counted for each voice."""
    lines: list[Line] = [("", [])]
    changes, origins = {}, defaultdict[str, int](int)
    for row in text.splitlines():
        voice, syllables = lines[-1]
        if note := _NOTE.match(row):
            start = origins[voice] + int(note[1])
            end, word = start + int(note[2]), note[3].replace("~", "")
            if syllables and not word.strip():  # the syllable before is held on a new pitch
                start, _, held = syllables.pop()
                word = held.rstrip() + " " if word else held
            syllables.append((start, end, word))
        elif line_end := _LINE_END.match(row):
            if relative:
                origins[voice] += int(line_end[2] or line_end[1])
            lines.append((voice, []))
        elif singer := _SINGER.match(row):
            lines.append((f"p{singer[1]}", []))
        elif change := _NEW_BPM.match(row):
            changes[origins[voice] + int(change[1])] = float(change[2].replace(",", "."))
        elif row.strip().upper() == "E":
            break
    return lines, changes


def _clock(head: dict[str, str], bpm_from: dict[int, float], song_name: str) -> Callable[[int], float]:
    """From beats to seconds."""
    if min(bpm_from.values()) <= 0:
        raise BanwuError("has a #BPM that is not above 0")
    second_version = head.get("VERSION", "").startswith("2.")
    times = [_number(head, "GAP") / 1000]
    video, audio = head.get("VIDEO", "").casefold(), head.get("AUDIO", head.get("MP3", "")).casefold()
    song_is_the_video = bool(video) and song_name.casefold() == video
    if song_is_the_video and video != audio:
        times[0] += _number(head, "VIDEOGAP") / (1000 if second_version else 1)
    beats = sorted(bpm_from)
    ticks = [(60 if second_version else 15) / bpm_from[beat] for beat in beats]
    for first, following, tick in zip(beats, beats[1:], ticks, strict=False):
        times.append(times[-1] + (following - first) * tick)

    def seconds(beat: int) -> float:
        at = max(bisect_right(beats, beat) - 1, 0)
        return times[at] + (beat - beats[at]) * ticks[at]

    return seconds


def _number(head: dict[str, str], key: str) -> float:
    text = (head.get(key) or "0").replace(",", ".")
    if not re.fullmatch(r"[+-]?(\d{1,9}(\.\d*)?|\.\d+)", text):
        raise BanwuError(f"has a #{key} of {text[:20]!r}, which is no number")
    return float(text)
