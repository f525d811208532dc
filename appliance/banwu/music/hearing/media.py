"""Opening a song's file: that one local file and nothing that it points to."""

import math
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

import av
from av.container import InputContainer

from banwu.errors import FileError, unreadable
from banwu.music.album import album_track
from banwu.zips import ZIP_ERRORS, UnboundedMethod, unpack

ZIPPED_SUFFIXES = (".mp3", ".ogg", ".opus", ".m4a", ".wav", ".flac", ".wma")
LARGEST_ZIPPED = 512 << 20  # bytes; a two-hour MP3 at 320 kbit/s is 290 MB
READ_SIZE = 1 << 18  # bytes; large reads suit a network share
MP4_FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip")
LONGEST_LEAD_IN = 60.0  # seconds; an MP4 that starts later has kept a broadcast's time of day


@contextmanager
def open_media(path: Path) -> Iterator[InputContainer]:
    """Open an audio or video file, or the audio inside an MP3+CDG zip. An album's track opens the whole album."""
    track = album_track(path)
    file = track.album if track else path
    with ExitStack() as stack:
        try:
            if not file.stat().st_size or not file.is_file():
                raise FileError(path, "is empty" if file.is_file() else "is not a file")
            source: IO[bytes] = stack.enter_context(file.open("rb"))
            if path.suffix.lower() == ".zip":
                source = _unzip(path, source, stack.enter_context(tempfile.TemporaryFile()))
            # With no protocol allowed, a playlist dressed as a song cannot open what it lists.
            options = {"protocol_whitelist": "none"}
            if _is_mp4(source):  # its edit list only shifts its start, as in mpv, which plays what later edits cut out
                options["advanced_editlist"] = "0"
            container = av.open(source, "r", container_options=options, buffer_size=READ_SIZE)
        except av.FFmpegError as error:
            raise FileError(path, "is not audio or video that can be decoded") from error
        except OSError as error:
            raise unreadable(path, error) from error
        yield stack.enter_context(container)


def span_of(path: Path) -> tuple[float, float]:
    """The seconds at which a song starts and ends in its file: 0 and infinity, unless it is an album's track."""
    track = album_track(path)
    return (track.start, track.end) if track else (0.0, math.inf)


def start_of(container: InputContainer) -> float:
    """The earliest timestamp, in seconds."""
    return (container.start_time or 0) / av.time_base


def mpv_zero(container: InputContainer) -> float:
    """The timestamp that mpv calls 0. It does not look for the start of an MP4 or its kin."""
    return 0.0 if "mp4" in container.format.name else start_of(container)


def time_zero(container: InputContainer) -> float:
    """The timestamp at which the song's clock starts: mpv's, unless minutes or hours of nothing would follow."""
    start, zero = start_of(container), mpv_zero(container)
    return start if start - zero > LONGEST_LEAD_IN else zero


def _is_mp4(source: IO[bytes]) -> bool:
    first_box = source.read(8)[4:]
    source.seek(0)
    return first_box in MP4_FIRST_BOXES


def _unzip(path: Path, source: IO[bytes], audio: IO[bytes]) -> IO[bytes]:
    """Unpack a zip's largest audio file into `audio`."""
    try:
        with zipfile.ZipFile(source) as archive:
            members = [member for member in archive.infolist() if member.filename.lower().endswith(ZIPPED_SUFFIXES)]
            if not members:
                raise FileError(path, "is a zip with no audio in it")
            for chunk in unpack(archive, max(members, key=lambda member: member.file_size)):
                audio.write(chunk)
                if audio.tell() > LARGEST_ZIPPED:
                    raise FileError(path, f"unpacks to more than {LARGEST_ZIPPED >> 20} MB")
    except UnboundedMethod as error:
        raise FileError(path, str(error)) from error
    except ZIP_ERRORS as error:
        raise FileError(path, "is a damaged or encrypted zip") from error
    audio.seek(0)
    return audio
