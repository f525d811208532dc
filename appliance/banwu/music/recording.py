"""A recording is known by its sound alone, so that a file keeps what people decided when its tags are edited."""

import hashlib
from contextlib import suppress
from pathlib import Path

import av

from banwu.errors import FileError, unreadable
from banwu.music.identity import song_id
from banwu.music.karaoke.sidecars import SCORE_SUFFIXES
from banwu.music.media import open_media


def recording_id(path: Path) -> str:
    """32 hex digits, from all the packets of the first audio track. It reads the whole file, and decodes nothing."""
    if path.suffix.lower() in SCORE_SUFFIXES:  # a score has no tags apart from its notes
        return song_id(path)
    digest, held_back, hashed_bytes = hashlib.blake2b(digest_size=16), b"", 0
    with open_media(path) as media:
        if not media.streams.audio:
            raise FileError(path, "has no audio")
        try:
            with suppress(av.InvalidDataError, av.EOFError):  # a damaged file is known by what comes before the damage
                for packet in media.demux(media.streams.audio[0]):
                    if packet.size:
                        # The last packet is left out, since a tag at the end of an MP3 may cling to it.
                        digest.update(held_back)
                        hashed_bytes += len(held_back)
                        held_back = bytes(packet)
        except OSError as error:
            raise unreadable(path, error) from error
        except av.FFmpegError as error:
            raise FileError(path, "is not audio or video that can be decoded") from error
    return digest.hexdigest() if hashed_bytes else song_id(path)
