"""A song is known by its content, so that a renamed file keeps its analysis and labels."""

import hashlib
import os
import stat
from pathlib import Path

from banwu.errors import FileError, unreadable
from banwu.music.album import album_track

# Libraries are terabytes of video on a share: a song costs a few seeks and half a megabyte.
BLOCKS = 8
BLOCK_BYTES = 64 * 1024


def song_id(path: Path) -> str:
    """32 hex digits, from the file's size and from blocks spread evenly between its first byte and its last.

    An album's track is known by its album and its place in that.
    """
    track = album_track(path)
    if track:
        place = f"{song_id(track.album)} {track.start:.3f} {track.end:.3f}"
        return hashlib.blake2b(place.encode(), digest_size=16).hexdigest()
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise FileError(path, "is a folder" if stat.S_ISDIR(status.st_mode) else "is not a file")
        digest = hashlib.blake2b(status.st_size.to_bytes(8, "big"), digest_size=16)
        last = max(status.st_size - BLOCK_BYTES, 0)
        with path.open("rb", buffering=0) as file:
            for offset in sorted({last * block // (BLOCKS - 1) for block in range(BLOCKS)}):
                digest.update(os.pread(file.fileno(), BLOCK_BYTES, offset))
    except OSError as error:
        raise unreadable(path, error) from error
    return digest.hexdigest()
