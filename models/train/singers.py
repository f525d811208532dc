"""Putting a singer into a clip, and taking one out."""

import numpy as np

from banwu.music.hearing.spectrogram import BAND_HZ, compress

from .clips import CLIP_FPS, Clip, clip_of, read_sound
from .places import Places
from .recordings import list_recordings

LEAK = 0.25  # against the singer's level: what the codec leaves of the band, once the backing track is subtracted
LOWEST_VOICE_HZ = 120
REPEATS = 4
SHORTEST_REPEAT, LONGEST_REPEAT = 1.5, 11.0  # seconds: from one bar to four
RISE_FRAMES, BAND_STEP = 4, 4  # repeats are sought in the attacks of every fourth band
SAME_REPEAT = 0.3  # seconds


def solo_singers(places: Places) -> list[Clip]:
    """The singers of the training split who have a backing track, each with that track taken away."""
    singers = []
    for recording in list_recordings(places.data, "train"):
        if recording.collection == "mir1k/backing":
            backing, both = read_sound(recording.path), read_sound(recording.path.parents[1] / recording.path.name)
            samples = min(len(backing), len(both))
            backing, both = backing[:samples], both[:samples]
            bands = clip_of(both - backing * (backing @ both) / (backing @ backing)).bands.astype(np.float32)
            singing = np.linalg.norm(bands, axis=1) > LEAK
            floor = 2 * bands[~singing].mean(axis=0)
            voice = np.maximum(bands - floor, 0) * (BAND_HZ > LOWEST_VOICE_HZ)
            singers.append(Clip(voice.astype(np.float16), voice=singing))
    return singers


def repeats_of(clip: Clip) -> np.ndarray:
    """[REPEATS] frames after which a clip sounds most like itself."""
    spectrum = compress(clip.bands.astype(np.float32), 1)[:, ::BAND_STEP]
    rises = np.maximum(spectrum[RISE_FRAMES:] - spectrum[:-RISE_FRAMES], 0)
    transform = np.fft.rfft(rises - rises.mean(axis=0), 2 * len(rises), axis=0)
    likeness = np.fft.irfft((np.abs(transform) ** 2).sum(axis=1))[: int(LONGEST_REPEAT * CLIP_FPS)]
    lags = np.arange(len(likeness))
    likeness[lags < SHORTEST_REPEAT * CLIP_FPS] = -np.inf
    repeats = []
    for _ in range(REPEATS):
        repeats.append(likeness.argmax())
        likeness[np.abs(lags - repeats[-1]) < SAME_REPEAT * CLIP_FPS] = -np.inf
    return np.array(repeats)


def without_singer(clip: Clip, rows: np.ndarray, repeats: np.ndarray) -> np.ndarray:
    """Amplitudes [rows, BANDS] of what repeats, which is mostly the band (after Rafii and Pardo's REPET, 2013)."""
    later = rows + repeats[:, None]
    others = np.where(later < len(clip.bands), later, np.abs(rows - repeats[:, None])).clip(0, len(clip.bands) - 1)
    own = clip.bands[rows].astype(np.float32)
    repeating = np.sort(clip.bands[others].astype(np.float32), axis=0)[1]
    return np.where(BAND_HZ > LOWEST_VOICE_HZ, np.minimum(own, 1.2 * repeating), own)
