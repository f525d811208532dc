"""A song's picture, for a browser. It runs in a worker.

Browsers decode few of the formats that venues hold, so the picture is encoded again, a few seconds at a time. A song
then starts at once and can be sought in, and nothing is stored.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from io import BytesIO
from itertools import chain
from pathlib import Path

import av
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from banwu.box.backdrop.cdg import drawn_frames, graphics_of
from banwu.errors import FileError
from banwu.music.hearing.media import open_media, time_zero

TimedFrame = tuple[float, av.VideoFrame]  # seconds on the song's clock

PIECE_SECONDS = 4  # the stage's song-video.ts has the same number
USUAL_RATE, HIGHEST_RATE = 25, 30  # frames a second
MOST_PIXELS = 1280 * 720  # a small box encodes and decodes this while it draws the dancers
CDG_RATE, CDG_ENLARGEMENT = 15, 3  # its 300 × 216 pixels would blur if the browser stretched them
SEEK_LEADS = (1.0, 12.0)  # seconds; an MPEG stream has no index, so a seek may land after the key frame that is needed
ENCODING = {"preset": "ultrafast", "tune": "zerolatency", "crf": "21", "threads": "1"}
BT709, UNSTATED = 1, 2  # FFmpeg's numbers for a frame's colour matrix
TALLEST_SD = 576  # lines
FRAGMENTED = {"movflags": "empty_moov+default_base_moof+frag_keyframe"}  # as a browser's MediaSource takes it


def picture_piece(song: Path, number: int) -> bytes | None:
    """That piece as an MP4 whose clock starts at 0, or None where the song has no picture that can be decoded."""
    start = number * PIECE_SECONDS
    graphics = graphics_of(song)
    if graphics:
        return _encoded(_at_steady_rate(drawn_frames(graphics, start), start, CDG_RATE), CDG_RATE, pixel_art=True)
    with suppress(FileError, av.FFmpegError), open_media(song) as container:
        stream = _moving_picture(container)
        if stream:
            rate = _rate_for(stream)
            frames = _at_steady_rate(_decoded_from(container, stream, start), start, rate)
            return _encoded(frames, rate, pixel_shape=float(stream.sample_aspect_ratio or 1))
    return None


def _moving_picture(container: InputContainer) -> av.VideoStream | None:
    """An album's cover is a video stream too."""
    for stream in container.streams.video:
        if stream.codec_context is not None and not stream.disposition & av.stream.Disposition.attached_pic:
            return stream
    return None


def _rate_for(stream: av.VideoStream) -> int:
    """A whole fraction of a higher rate, so that movement stays even."""
    rate = max(1, round(float(stream.guessed_rate or USUAL_RATE)))
    return round(rate / math.ceil(rate / HIGHEST_RATE))


def _decoded_from(container: InputContainer, stream: av.VideoStream, start: float) -> Iterator[TimedFrame]:
    """Beginning no later than `start`, where the file allows."""
    origin = time_zero(container)
    for lead in SEEK_LEADS:
        if start > 0:
            container.seek(round((origin + max(start - lead, 0)) * av.time_base))
        frames = _decoded(container, stream, origin)
        first = next(frames, None)
        if first and (first[0] <= start or start <= lead or lead == SEEK_LEADS[-1]):
            return chain([first], frames)
    return iter(())


def _decoded(container: InputContainer, stream: av.VideoStream, origin: float) -> Iterator[TimedFrame]:
    with suppress(av.FFmpegError, IndexError):  # the rest is damaged
        for packet in container.demux(stream):
            with suppress(av.FFmpegError):
                yield from ((frame.time - origin, frame) for frame in stream.decode(packet) if frame.time is not None)


def _at_steady_rate(frames: Iterator[TimedFrame], start: float, rate: int) -> Iterator[av.VideoFrame]:
    """For each tick of the piece, the nearest frame. The last one is held after the picture's end."""
    coming = next(frames, None)
    if not coming:
        return
    shown = coming[1]
    for tick in range(PIECE_SECONDS * rate):
        while coming and coming[0] < start + (tick + 0.5) / rate:
            shown, coming = coming[1], next(frames, None)
        yield shown


def _encoded(
    frames: Iterator[av.VideoFrame], rate: int, pixel_shape: float = 1.0, pixel_art: bool = False
) -> bytes | None:
    first = next(frames, None)
    if not first:
        return None
    enlargement, interpolation = (CDG_ENLARGEMENT, "POINT") if pixel_art else (1, "BILINEAR")
    width, height = _fitted(first.width * pixel_shape * enlargement, first.height * enlargement)
    file, scaler = BytesIO(), VideoReformatter()
    with av.open(file, "w", format="mp4", container_options=FRAGMENTED) as output:
        stream = output.add_stream("libx264", rate, options=ENCODING | _colours_of(first), width=width, height=height)
        for tick, frame in enumerate(chain([first], frames)):
            scaled = scaler.reformat(frame, width, height, "yuv420p", interpolation=interpolation)
            scaled.pts, scaled.time_base = tick, Fraction(1, rate)
            scaled.pict_type = av.video.frame.PictureType.NONE  # or the source's key frames would be copied
            output.mux(stream.encode(scaled))
        output.mux(stream.encode(None))
    return file.getvalue()


def _colours_of(frame: av.VideoFrame) -> dict[str, str]:
    """Where the matrix is not stated, players go by the picture's size, but a browser would take it for HD."""
    is_hd = frame.colorspace == BT709 or (frame.colorspace == UNSTATED and frame.height > TALLEST_SD)
    return {"x264-params": f"colormatrix={'bt709' if is_hd else 'smpte170m'}:colorprim=bt709:transfer=bt709"}


def _fitted(width: float, height: int) -> tuple[int, int]:
    """Within `MOST_PIXELS`, in the even numbers that H.264 needs."""
    scale = min(1.0, (MOST_PIXELS / (width * height)) ** 0.5)
    return max(2, 2 * round(width * scale / 2)), max(2, 2 * round(height * scale / 2))
