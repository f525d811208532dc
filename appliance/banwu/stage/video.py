"""A dance as a video file: the stage's own pictures, and the song's sound."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import av
import numpy as np
from rich.console import Console
from rich.progress import track

from banwu.choreo.dance import Dance
from banwu.music.hearing.audible import audible_track
from banwu.music.hearing.decode import open_audio
from banwu.stage.camera import Setup, film
from banwu.stage.encoding import Codecs, Encoder

LANDSCAPE, PORTRAIT = (1280, 720), (720, 1280)
SAMPLE_RATE = 48_000
SOUND_PIECE = 512  # samples; short pieces let the sound end with the pictures
LEAD_UP = 2  # seconds before a later start in which the hair, the lights and the camera settle
_VP9 = {"crf": "24", "b": "0", "deadline": "realtime", "cpu-used": "6", "row-mt": "1"}
CODECS = {  # by the file's suffix, and by whether it is transparent; ProRes takes its profile from the pixel format
    (".mp4", False): Codecs(  # phones need 4:2:0
        "mp4", "libx264", "yuv420p", "aac", {"crf": "19", "preset": "veryfast"}, {"movflags": "faststart"}
    ),
    (".webm", False): Codecs("webm", "libvpx-vp9", "yuv420p", "libopus", _VP9),
    (".webm", True): Codecs("webm", "libvpx-vp9", "yuva420p", "libopus", _VP9),
    (".mov", False): Codecs("mov", "prores_ks", "yuv422p10le", "pcm_s16le"),
    (".mov", True): Codecs("mov", "prores_ks", "yuva444p10le", "pcm_s16le"),
}


def write_video(
    dance: Dance, fps: int, path: Path, song: Path | None, setup: Setup, start: float = 0.0, end: float | None = None
) -> None:
    """Frame n is at `start` + n / fps seconds of the song. Progress shows where standard error is a terminal."""
    codecs = CODECS[path.suffix.lower(), setup.transparent]
    seconds = (dance.duration if end is None else end) - start
    count = max(1, math.ceil(round(seconds * fps, 6)))
    unseen = int(min(start, LEAD_UP) * fps)
    times = start + np.arange(-unseen, count) / fps
    with ExitStack() as stack:
        sound: Iterator[np.ndarray] = iter(())
        if song:
            audio = stack.enter_context(open_audio(song))
            sound = _pieces(audio.blocks(SAMPLE_RATE, track=audible_track(song), start=start))
        file = stack.enter_context(av.open(path, "w", codecs.container, options=codecs.container_options))
        encoder = Encoder(file, codecs, setup.size, fps, SAMPLE_RATE if song else None)
        pictures = stack.enter_context(closing(film(dance, times.tolist(), setup, unseen)))
        console = Console(stderr=True)
        shown = track(pictures, "Filming", count, console=console, transient=True, disable=not console.is_terminal)
        for number, pixels in enumerate(shown):
            encoder.add_picture(number, pixels)
            while encoder.samples_written < (number + 1) * SAMPLE_RATE / fps:
                piece = next(sound, None)
                if piece is None:
                    break
                encoder.add_sound(piece)
        encoder.finish()


def _pieces(blocks: Iterator[np.ndarray]) -> Iterator[np.ndarray]:
    for block in blocks:
        yield from np.array_split(block, math.ceil(block.shape[1] / SOUND_PIECE), axis=1)
