"""A song as it is played aloud, by the browser or the sound card."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from banwu.music.hearing.audible import audible_track
from banwu.music.hearing.decode import open_audio
from banwu.music.karaoke.sidecars import SCORE_SUFFIXES


def sound_of(path: Path, rate: int) -> Iterator[np.ndarray]:
    """Float32 blocks of [2, samples], on the song's clock. A score is played by our own small band."""
    if path.suffix.lower() in SCORE_SUFFIXES:
        yield from _score(path, rate)
        return
    with open_audio(path) as audio:
        yield from audio.blocks(rate, track=audible_track(path))


def _score(path: Path, rate: int) -> Iterator[np.ndarray]:
    import av

    from banwu.music.hearing.spectrogram import SAMPLE_RATE
    from banwu.music.karaoke.band import play
    from banwu.music.karaoke.midi import read_score

    samples, resampler = play(read_score(path)), av.AudioResampler("fltp", "stereo", rate)
    samples = samples / max(1.0, float(np.abs(samples).max()))
    for second in np.split(samples, range(SAMPLE_RATE, len(samples), SAMPLE_RATE)):
        frame = av.AudioFrame.from_ndarray(second[None].astype(np.float32), format="fltp", layout="mono")
        frame.sample_rate = SAMPLE_RATE
        yield from (block.to_ndarray() for block in resampler.resample(frame))
