"""Lyrics inside a song's own file: in its tags, in a subtitle track, or zipped with it."""

import zipfile
from contextlib import suppress
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition, Stream
from av.subtitles.subtitle import AssSubtitle

from banwu.music.hearing.media import open_media, time_zero
from banwu.music.karaoke.cues import LARGEST, MOST_LINES
from banwu.music.karaoke.sidecars import LYRIC_SUFFIXES, SCORE_SUFFIXES
from banwu.music.tags import tag_bytes
from banwu.music.timestamps import clock
from banwu.zips import ZIP_ERRORS, read_member

MOST_FILES = 8  # taken from one song
TEXT_CODECS = ("ass", "ssa", "subrip", "srt", "webvtt", "mov_text", "text")  # a DVD's subtitles are pictures


def enclosed_in(path: Path) -> tuple[bytes, ...]:
    """The content of each lyric file inside a song that can be played. Subtitles come as ASS."""
    found = _zipped(path) if path.suffix.lower() == ".zip" else []
    with open_media(path) as container:
        for tags in (container.metadata, *(stream.metadata for stream in container.streams.audio)):
            found += [tag_bytes(text) for key, text in tags.items() if "lyric" in key.lower()]
        found += [text.encode(errors="replace") for text in _subtitle_tracks(container)]
    return tuple(content for content in dict.fromkeys(found) if 0 < len(content) <= LARGEST)[:MOST_FILES]


def _subtitle_tracks(container: InputContainer) -> list[str]:
    """The track that a player would show comes first."""
    streams = [each for each in container.streams.subtitles if each.codec_context and each.name in TEXT_CODECS]
    if not streams:
        return []
    streams.sort(key=lambda stream: Disposition.default not in stream.disposition)
    origin = time_zero(container)
    events: dict[int, list[str]] = {stream.index: [] for stream in streams}
    for other in container.streams:
        if other.index not in events:
            other.discard = av.stream.Discard.all
    with suppress(av.FFmpegError, IndexError, OSError):  # as with the sound, what comes before any damage is kept
        for packet in container.demux(*streams):
            if packet.pts is None or not packet.time_base or len(events[packet.stream_index]) > MOST_LINES:
                continue
            start = float(packet.pts * packet.time_base) - origin
            end = start + float((packet.duration or 0) * packet.time_base)
            cues = [cue.ass for cue in packet.decode() if isinstance(cue, AssSubtitle)]
            events[packet.stream_index] += [_dialogue(start, end, cue.decode(errors="replace")) for cue in cues]
    return ["\n".join(["[Events]", *_comments(stream), *events[stream.index]]) for stream in streams]


def _comments(stream: Stream) -> list[str]:
    """Matroska keeps a script's comments, and so the templater's original lines, in the track's header."""
    header = stream.codec_context.extradata if stream.codec_context else None
    return [row for row in (header or b"").decode(errors="replace").splitlines() if row.startswith("Comment:")]


def _dialogue(start: float, end: float, event: str) -> str:
    """FFmpeg gives each kind of subtitle as an ASS event, with its order and its layer in place of its times."""
    fields = " ".join(event.split(",", 2)[-1].splitlines())
    return f"Dialogue: 0,{_stamp(start)},{_stamp(end)},{fields}"


def _stamp(seconds: float) -> str:
    hours, rest = divmod(round(max(seconds, 0), 3), 3600)
    return f"{hours:.0f}:{clock(rest, 3):0>9}"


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
