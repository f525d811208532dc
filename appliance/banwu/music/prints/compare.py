"""Whether two prints are of one recording, and at what offset. A wrong link is worse than none, so doubt means no."""

import numpy as np

from banwu.music.prints.notes import PRINTED_BANDS
from banwu.music.prints.songprint import ROW_FPS, Print, signs

SHORTEST = 20 * ROW_FPS  # rows of sound; less may be a jingle or a sample that many songs share
SHARED_PART = 0.8  # of each file's sound; the rest may be a video's titles and credits, or a longer fade
STRETCH = 4 * ROW_FPS  # rows that are judged together: an edit or another verse spoils at least one such stretch
SAME_STRETCH = 0.3  # likeness; that of strangers is about 0
SAME_MIX = 0.55  # likeness over all stretches; it is more than a backing has with its original
FEWEST_SHARED_LANDMARKS = 4


def offset_between(first: Print, second: Print) -> float | None:
    """The seconds to add to a time in `first` to get that moment in `second`. None if they are not one recording.

    Some track of each must be the same mix, in the same key and at the same tempo, with nothing cut out or put in.
    """
    offsets = (_offset(ours, theirs) for ours in first.traces for theirs in second.traces)
    return next((offset for offset in offsets if offset is not None), None)


def may_be_one_recording(first: Print, second: Print) -> bool:
    """A test that is a hundred times quicker, and that few strangers pass."""
    ours, theirs = (each.landmarks["name"] * PRINTED_BANDS + each.landmarks["band"] for each in (first, second))
    return len(np.intersect1d(ours, theirs)) >= FEWEST_SHARED_LANDMARKS


def _offset(first_trace: np.ndarray, second_trace: np.ndarray) -> float | None:
    sounding = sorted(int(trace.any(axis=1).sum()) for trace in (first_trace, second_trace))
    if sounding[0] < max(SHORTEST, SHARED_PART * sounding[1]):
        return None
    first = signs(first_trace, 0, len(first_trace))
    lag, fraction = _best_lag(first, signs(second_trace, 0, len(second_trace)))
    # The rows of two files seldom fall on the same moments, so each is compared with the two that it lies between.
    before, after = (signs(second_trace, start, start + len(first)) for start in (lag, lag + 1))
    shared = first.any(axis=1) & before.any(axis=1) & after.any(axis=1)
    if shared.sum() < SHARED_PART * sounding[1]:
        return None
    ours, theirs = first[shared], ((1 - fraction) * before + fraction * after)[shared]
    agreement = (ours * theirs).sum(axis=1) / np.sqrt(PRINTED_BANDS * np.mean((theirs**2).sum(axis=1)))
    stretches = np.convolve(agreement, np.ones(STRETCH) / STRETCH, "valid")
    inner_stretches = stretches[STRETCH:-STRETCH]  # fades differ, and one file's titles may run into the song
    if agreement.mean() < SAME_MIX or inner_stretches.min() < SAME_STRETCH:
        return None
    return round((lag + fraction) / ROW_FPS, 3)


def _best_lag(first: np.ndarray, second: np.ndarray) -> tuple[int, float]:
    """By how many whole rows, and what fraction of one, the second is later."""
    size = 1 << (len(first) + len(second)).bit_length()
    spectra = np.fft.rfft(second, size, axis=0) * np.fft.rfft(first, size, axis=0).conj()
    scores = np.roll(np.fft.irfft(spectra.sum(axis=1), size), len(first))
    peak = int(scores[1:-1].argmax()) + 1
    before, top, after = scores[peak - 1 : peak + 2]
    # Signs of a smooth signal correlate in a peak with straight sides.
    exact = peak - len(first) + (after - before) / (2 * max(top - min(before, after), 1e-9))
    return int(np.floor(exact)), float(exact % 1)
