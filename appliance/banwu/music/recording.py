"""A recording is known by its sound alone, so that a file keeps what people decided when its tags are edited."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import av

from banwu.errors import FileError, unreadable
from banwu.music.hearing.media import open_media, span_of
from banwu.music.identity import song_id
from banwu.music.karaoke.sidecars import SCORE_SUFFIXES


class Recording(NamedTuple):
    id: str  # 32 hex digits
    seconds: float | None  # None for a score


def read_recording(path: Path) -> Recording:
    """From all the packets of the first audio track. It decodes nothing."""
    if path.suffix.lower() in SCORE_SUFFIXES:  # a score has no tags apart from its notes
        return Recording(song_id(path), None)
    digest, held_back, hashed_bytes, ticks = hashlib.blake2b(digest_size=16), b"", 0, 0
    start, end = span_of(path)
    with open_media(path) as media:
        if not media.streams.audio:
            raise FileError(path, "has no audio")
        track = media.streams.audio[0]
        for other in media.streams:
            if other.index != track.index:
                other.discard = av.stream.Discard.all  # most of a video's bytes are then never read
        try:
            # A damaged file is known by what precedes the damage. PyAV's IndexError is damage that looks like a stream.
            with suppress(av.InvalidDataError, av.EOFError, IndexError):
                if start:
                    media.seek(round(start * av.time_base))
                for packet in media.demux(track):
                    time = float((packet.pts or 0) * (track.time_base or 0))
                    if time >= end:
                        break
                    if packet.size and (not start or time >= start):
                        # The last packet is left out, since a tag at the end of an MP3 may cling to it.
                        digest.update(held_back)
                        hashed_bytes += len(held_back)
                        held_back = bytes(packet)
                        ticks += packet.duration or 0
        except OSError as error:
            raise unreadable(path, error) from error
        except av.FFmpegError as error:
            raise FileError(path, "is not audio or video that can be decoded") from error
        seconds = round(float(ticks * (track.time_base or 0)), 2) or None
    return Recording(digest.hexdigest() if hashed_bytes else song_id(path), seconds)


def recording_id(path: Path) -> str:
    return read_recording(path).id
