"""Landmarks: three note onsets in a row, named by their intervals and their rhythm.

Neither key nor tempo changes that name, so it can be looked up among all songs at once. A song keeps only the
landmarks of its clearest notes. The listener forms many more, so that a singer's notes do not crowd out the song's.
"""

from typing import NamedTuple

import numpy as np

from banwu.music.prints.notes import FPS

PEAK_FRAMES = 2  # either way, within which an onset is the strongest
PEAK_BANDS = 1
FAINTEST = 0.05  # nepers of contrast
RIVAL_SECONDS = 0.5  # either way, within which onsets are ranked against each other
RIVAL_BANDS = 10  # likewise; a singer then outranks nothing in the bass or the treble
SHORTEST_STEP, LONGEST_STEP = 0.14, 0.9  # seconds from one onset of a landmark to the next
WIDEST_INTERVAL = 20  # semitones, either way
INTERVALS = 2 * WIDEST_INTERVAL + 1
RHYTHMS = 12  # parts of a landmark's length, so that halves, thirds and quarters lie in the middle of a class
LENGTH_RATIO = 1.35  # between classes of length; the range of tempi then spans two of them at most
LENGTHS = 7
NAMES = INTERVALS * INTERVALS * RHYTHMS * LENGTHS


class Onsets(NamedTuple):
    """In order of time."""

    time: np.ndarray  # seconds
    band: np.ndarray  # with a fraction, so that intervals hold in any tuning
    rank: np.ndarray  # how many stronger onsets are near in time and pitch

    def where(self, chosen: np.ndarray) -> "Onsets":
        return Onsets(self.time[chosen], self.band[chosen], self.rank[chosen])


class Triples(NamedTuple):
    shape: np.ndarray  # a number for the two intervals and the rhythm
    length: np.ndarray  # seconds from the first onset to the last
    time: np.ndarray  # seconds, of the last onset
    band: np.ndarray  # of the middle onset
    faintness: np.ndarray  # from the onsets' ranks: the lower, the likelier to be heard again

    def names(self, rate: float = 1.0) -> np.ndarray:
        """Numbers below NAMES, for sound that is played at `rate` times the song's own tempo."""
        length = np.log(self.length * rate / (2 * SHORTEST_STEP)) / np.log(LENGTH_RATIO)
        return self.shape * LENGTHS + np.clip(length, 0, LENGTHS - 1).astype(np.int64)


def named_triples(names: np.ndarray, times: np.ndarray, bands: np.ndarray) -> Triples:
    """Triples that would get these names."""
    shapes, length_classes = np.divmod(names.astype(np.int64), LENGTHS)
    lengths = 2 * SHORTEST_STEP * LENGTH_RATIO ** (length_classes + 0.5)
    return Triples(shapes, lengths, times, bands, np.zeros(len(names), int))


def find_onsets(contrast: np.ndarray) -> Onsets:
    """The peaks of a contrast [frames, bands], timed from its first frame."""
    inner = contrast[PEAK_FRAMES:-PEAK_FRAMES, PEAK_BANDS:-PEAK_BANDS]
    highest = _running_max(_running_max(contrast, PEAK_FRAMES).T, PEAK_BANDS).T
    frame, band = np.nonzero((inner == highest) & (inner > FAINTEST))
    frame, band = frame + PEAK_FRAMES, band + PEAK_BANDS
    strength = contrast[frame, band]
    time = (frame + _vertex(contrast[frame - 1, band], strength, contrast[frame + 1, band])) / FPS
    fine_band = band + _vertex(contrast[frame, band - 1], strength, contrast[frame, band + 1])
    order = np.argsort(time)
    time, fine_band, strength = time[order], fine_band[order], strength[order]
    onset, rival = _pairs_within(time, time, -RIVAL_SECONDS, RIVAL_SECONDS)
    outranked = (strength[rival] > strength[onset]) & (np.abs(fine_band[rival] - fine_band[onset]) < RIVAL_BANDS)
    rank = np.bincount(onset[outranked], minlength=len(time))
    return Onsets(time, fine_band, rank)


def form_triples(onsets: Onsets, ending_after: float = -np.inf) -> Triples:
    time, band, rank = onsets
    earlier, later = _pairs_within(time, time, SHORTEST_STEP, LONGEST_STEP)
    interval = np.rint(band[later] - band[earlier]).astype(np.int64)
    near = np.abs(interval) <= WIDEST_INTERVAL
    earlier, later, interval = earlier[near], later[near], interval[near] + WIDEST_INTERVAL
    closing = np.flatnonzero(time[later] > ending_after)
    first_step, second_step = _pairs_within(later, earlier[closing], 0, 0)
    second_step = closing[second_step]
    first, middle, last = earlier[first_step], later[first_step], later[second_step]
    length = time[last] - time[first]
    rhythm = np.rint(RHYTHMS * (time[middle] - time[first]) / length).astype(np.int64)
    shape = (interval[first_step] * INTERVALS + interval[second_step]) * RHYTHMS + rhythm
    return Triples(shape, length, time[last], band[middle], rank[first] + rank[middle] + rank[last])


def spread(starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The whole numbers of several ranges, one range after another."""
    return np.arange(counts.sum()) + np.repeat(starts - (np.cumsum(counts) - counts), counts)


def _pairs_within(values: np.ndarray, ordered: np.ndarray, least: float, most: float) -> tuple[np.ndarray, np.ndarray]:
    """The indices i and j of every pair for which ordered[j] - values[i] lies from `least` to `most`."""
    starts = np.searchsorted(ordered, values + least)
    counts = np.searchsorted(ordered, values + most, side="right") - starts
    return np.repeat(np.arange(len(values)), counts), spread(starts, counts)


def _running_max(values: np.ndarray, reach: int) -> np.ndarray:
    """Over `reach` rows either way, for the rows that have so many."""
    for _ in range(2 * reach):
        values = np.maximum(values[:-1], values[1:])
    return values


def _vertex(before: np.ndarray, peak: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Where the parabola through three neighbouring values is highest, from -0.5 to 0.5."""
    return 0.5 * (after - before) / np.maximum(2 * peak - before - after, 1e-6)
