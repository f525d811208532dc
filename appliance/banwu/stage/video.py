"""A dance as an MP4: the stage's own pictures, with frame n at n / fps seconds of the song, and the song's sound."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, closing
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace
from rich.console import Console
from rich.progress import track

from banwu.choreo.dance import Dance
from banwu.music.hearing.decode import open_audio
from banwu.stage.headless import film

SIZE = (1280, 720)
SAMPLE_RATE = 48_000
# Players take an untagged picture's colours from its size, and phones need 4:2:0.
H264 = {"crf": "19", "preset": "veryfast", "x264-params": "colorprim=bt709:transfer=bt709:colormatrix=bt709"}


def write_video(dance: Dance, fps: int, path: Path, song: Path | None = None, size: tuple[int, int] = SIZE) -> None:
    """Without a song the video is silent. Progress shows where standard error is a terminal."""
    times = np.arange(max(1, math.ceil(dance.duration * fps))) / fps
    with ExitStack() as stack:
        sound = _sound(stack.enter_context(open_audio(song)).blocks(SAMPLE_RATE)) if song else None
        file = stack.enter_context(av.open(path, "w", "mp4", options={"movflags": "faststart"}))
        video = file.add_stream("libx264", fps, options=H264, width=size[0], height=size[1], pix_fmt="yuv420p")
        audio = file.add_stream("aac", SAMPLE_RATE, layout="stereo", bit_rate=192_000) if sound else None
        pictures = stack.enter_context(closing(film(dance, times.tolist(), size)))
        console = Console(stderr=True)
        samples_written = 0
        shown = track(pictures, "Filming", len(times), console=console, transient=True, disable=not console.is_terminal)
        for index, pixels in enumerate(shown):
            picture = av.VideoFrame.from_ndarray(pixels, "rgba")
            picture = picture.reformat(
                format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
            )
            picture.pts, picture.time_base = index, Fraction(1, fps)
            file.mux(video.encode(picture))
            samples_due = (index + 1) * SAMPLE_RATE / fps
            while sound and audio and samples_written < samples_due:
                block = next(sound, None)
                if block is None:
                    break
                block.pts = samples_written
                samples_written += block.samples
                file.mux(audio.encode(block))
        file.mux(video.encode())
        if audio:
            file.mux(audio.encode())


def _sound(blocks: Iterator[np.ndarray]) -> Iterator[av.AudioFrame]:
    """Short blocks, so that the sound ends with the pictures."""
    for block in blocks:
        for piece in np.array_split(block, math.ceil(block.shape[1] / 512), axis=1):
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(piece), "fltp", "stereo")
            frame.sample_rate, frame.time_base = SAMPLE_RATE, Fraction(1, SAMPLE_RATE)
            yield frame
