"""A clip: the spectrogram of some sound, with whatever is known about it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from banwu.files import replacing
from banwu.music.hearing.decode import open_audio
from banwu.music.hearing.networks import STYLE_STRIDE
from banwu.music.hearing.spectrogram import FPS, SAMPLE_RATE, compress, level, spectrogram

CLIP_FPS = 100  # twice the networks' rate, so that a change of tempo can pick frames rather than blur them


def unknown() -> np.ndarray:
    return np.zeros(0)


@dataclass(frozen=True, eq=False)
class Clip:
    """What is not known is empty, or NaN."""

    bands: np.ndarray  # [frames, BANDS] float16 amplitudes, scaled to a level of 1
    beats: np.ndarray = field(default_factory=unknown)  # seconds
    beats_known: bool = True  # if so, a clip without beats has none to be heard
    positions: np.ndarray = field(default_factory=unknown)  # [beats] 1 on a downbeat
    voice: np.ndarray = field(default_factory=unknown)  # [frames] 0 or 1
    compound: float = np.nan
    music: float = 1.0
    tags: np.ndarray = field(default_factory=unknown)  # [patches of 3 s, 50] musicnn's likelihoods
    embeddings: np.ndarray = field(default_factory=unknown)  # [patches, 200] musicnn's


def clip_of(sound: np.ndarray, **known: Any) -> Clip:
    """A clip of mono samples at SAMPLE_RATE."""
    bands = spectrogram([sound.astype(np.float32)], CLIP_FPS)
    return Clip((bands / level(bands)).astype(np.float16), **known)


def bands_of(clip: Clip) -> np.ndarray:
    """A clip's amplitudes as `hear` would have made them."""
    return clip.bands[:: CLIP_FPS // FPS].astype(np.float32)


def spectrum_of(clip: Clip, gain: float = 1) -> np.ndarray:
    """A clip as the networks see it, cut to their stride."""
    bands = bands_of(clip)
    return compress(gain * bands[: len(bands) // STYLE_STRIDE * STYLE_STRIDE], 1)


def read_sound(path: Path, rate: int = SAMPLE_RATE, start: float = 0.0, seconds: float = np.inf) -> np.ndarray:
    blocks, samples = [], 0
    with open_audio(path) as audio:
        for block in audio.blocks(rate, mono=True, start=start):
            blocks.append(block[0])
            if (samples := samples + block.size) >= seconds * rate:
                break
    return np.concatenate(blocks)[: int(min(samples, seconds * rate))]


def keep(path: Path, make: Callable[..., Clip], *arguments: Any) -> None:
    """Make and save a clip, unless an earlier run has."""
    if path.exists():
        return
    clip = make(*arguments)
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch:
        np.savez(scratch, **vars(clip))


def kept_array(path: Path, make: Callable[..., np.ndarray], *arguments: Any) -> np.ndarray:
    """Make and save an array, or read what an earlier run saved."""
    if not path.exists():
        array = make(*arguments)
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            np.save(scratch, array)
    return np.load(path)


def clip_paths(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.npz"))


def load_clip(path: Path) -> Clip:
    return Clip(**np.load(path))


def load_clips(folder: Path) -> dict[str, Clip]:
    return {path.stem: load_clip(path) for path in clip_paths(folder)}
