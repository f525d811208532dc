"""Turning the stage's pictures and a song's sound into a video's streams."""

from dataclasses import dataclass, field
from fractions import Fraction

import av
import numpy as np
from av.container import OutputContainer
from av.video.frame import PictureType
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

SOUND_BIT_RATE = 192_000
BT709 = 1  # FFmpeg's number for it, as primaries, transfer and matrix alike


@dataclass(frozen=True)
class Codecs:
    container: str
    video: str
    pixel_format: str
    audio: str
    video_options: dict[str, str] = field(default_factory=dict)
    container_options: dict[str, str] = field(default_factory=dict)


class Encoder:
    """Picture n is shown at n / fps seconds, and the sound runs on from 0 with no gaps."""

    def __init__(
        self, file: OutputContainer, codecs: Codecs, size: tuple[int, int], fps: int, sample_rate: int | None
    ) -> None:
        """With no sample rate there is no sound."""
        self._file, self._fps = file, fps
        self._reformatter = VideoReformatter()  # one for all the frames, since each sets up tables and threads
        self.samples_written = 0
        video = file.add_stream(codecs.video, fps, options=codecs.video_options)
        assert isinstance(video, av.VideoStream)
        context = video.codec_context
        context.width, context.height = size
        context.pix_fmt = codecs.pixel_format
        # Players take an untagged picture's colours from its size.
        context.color_primaries = context.color_trc = context.colorspace = BT709
        context.color_range = ColorRange.MPEG
        self._video = video
        self._audio: av.AudioStream | None = None
        if sample_rate:
            audio = file.add_stream(codecs.audio, sample_rate, layout="stereo", bit_rate=SOUND_BIT_RATE)
            assert isinstance(audio, av.AudioStream)
            self._audio = audio

    def add_picture(self, number: int, pixels: np.ndarray, key: bool = False) -> None:
        """`pixels` is RGBA [height, width, 4]. A player can start at a `key` picture."""
        picture = self._reformatter.reformat(
            av.VideoFrame.from_numpy_buffer(pixels, "rgba"),
            format=self._video.codec_context.pix_fmt,
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
        )
        picture.pts, picture.time_base = number, Fraction(1, self._fps)
        if key:
            picture.pict_type = PictureType.I
        self._file.mux(self._video.encode(picture))

    def add_sound(self, samples: np.ndarray) -> None:
        """`samples` is float32 [2, count]."""
        if not (self._audio and samples.size):
            return
        block = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", "stereo")
        block.sample_rate = self._audio.codec_context.sample_rate
        block.time_base = Fraction(1, block.sample_rate)
        block.pts = self.samples_written
        self.samples_written += block.samples
        self._file.mux(self._audio.encode(block))

    def finish(self) -> None:
        self._file.mux(self._video.encode())
        if self._audio:
            self._file.mux(self._audio.encode())
