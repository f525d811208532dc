"""Lyrics inside a song's own file: in its tags, in a subtitle track, or zipped with it."""

import io
import re
import zipfile
from contextlib import suppress
from pathlib import Path

import av
from av.container import InputContainer
from av.subtitles.subtitle import AssSubtitle

from banwu.music.hearing.media import open_media
from banwu.music.karaoke.lines import LARGEST, MOST_LINES
from banwu.music.karaoke.sidecars import LYRIC_SUFFIXES, SCORE_SUFFIXES
from banwu.music.timestamps import clock
from banwu.zips import ZIP_ERRORS, read_member

MOST_FILES = 8  # taken from one song
TEXT_CODECS = ("ass", "ssa", "subrip", "srt", "webvtt", "mov_text", "text")  # a DVD's subtitles are pictures


def enclosed_in(path: Path) -> tuple[bytes, ...]:
    """The content of each lyric file inside a song that can be played. Subtitles come as LRC."""
    found = _zipped(path) if path.suffix.lower() == ".zip" else []
    with open_media(path) as container:
        for tags in (container.metadata, *(stream.metadata for stream in container.streams.audio)):
            found += [text.encode(errors="replace") for key, text in tags.items() if "lyric" in key.lower()]
        found += [text.encode(errors="replace") for text in _subtitle_tracks(container)]
    return tuple(content for content in dict.fromkeys(found) if 0 < len(content) <= LARGEST)[:MOST_FILES]


def subtitles_as_lrc(text: str) -> str:
    """From the text of an ASS, SubRip or WebVTT file; empty from any other."""
    kind = _subtitle_format(text)
    if kind:
        with suppress(av.FFmpegError), av.open(io.BytesIO(text.encode(errors="replace")), "r", kind) as container:
            return "".join(_subtitle_tracks(container, origin=0))
    return ""


def _subtitle_format(text: str) -> str | None:
    """By FFmpeg's name for it."""
    if "[events]" in text.lower():
        return "ass"
    if "-->" in text:
        return "webvtt" if "WEBVTT" in text[:20] else "srt"
    return None


def _subtitle_tracks(container: InputContainer, origin: float | None = None) -> list[str]:
    streams = [each for each in container.streams.subtitles if each.codec_context and each.name in TEXT_CODECS]
    if not streams:
        return []
    origin = (container.start_time or 0) / av.time_base if origin is None else origin
    rows: dict[int, list[str]] = {stream.index: [] for stream in streams}
    for other in container.streams:
        if other.index not in rows:
            other.discard = av.stream.Discard.all
    with suppress(av.FFmpegError, IndexError, OSError):  # as with the sound, what comes before any damage is kept
        for packet in container.demux(*streams):
            if packet.pts is None or not packet.time_base or len(rows[packet.stream_index]) > MOST_LINES:
                continue
            start = float(packet.pts * packet.time_base) - origin
            end = start + float((packet.duration or 0) * packet.time_base)
            cues = [cue.ass for cue in packet.decode() if isinstance(cue, AssSubtitle)]
            rows[packet.stream_index] += [_row(start, end, cue.decode(errors="replace")) for cue in cues]
    return ["\n".join(track) for track in rows.values()]


def _row(start: float, end: float, event: str) -> str:
    """FFmpeg gives each kind of subtitle as an ASS event, where `{\\k25}` starts a syllable of 25 centiseconds."""
    text = re.sub(r"\\[Nnh]|\s", " ", event.split(",", 8)[-1])
    row, time = [f"[{_stamp(start)}]"], start
    for override, words in re.findall(r"(\{[^{}]*\})?([^{]*)", text):
        for length in re.findall(r"\\(?:K|k[fo]?)(\d{1,6})", override):
            row.append(f"<{_stamp(time)}>")
            time += int(length) / 100
        row.append(words)
    return f"{''.join(row)}<{_stamp(time if time > start else end)}>"


def _stamp(seconds: float) -> str:
    return clock(max(seconds, 0), 3)


def _zipped(path: Path) -> list[bytes]:
    found = []
    with suppress(*ZIP_ERRORS, OSError), zipfile.ZipFile(path) as archive:
        for suffix in (*LYRIC_SUFFIXES, *SCORE_SUFFIXES):
            for member in archive.infolist():
                if member.filename.lower().endswith(suffix) and "__MACOSX" not in member.filename:
                    found.append(read_member(archive, member, LARGEST))
                    if len(found) == MOST_FILES:
                        return found
    return found
