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
    strength: np.ndarray  # nepers of contrast

    def where(self, chosen: np.ndarray) -> "Onsets":
        return Onsets(*(field[chosen] for field in self))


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
    return Onsets(time, fine_band, rank, strength)


def three_in_a_row(onsets: Onsets, ending_after: float) -> np.ndarray:
    """The indices [3, triples] of the first, middle and last onset of each possible landmark."""
    earlier, later = _pairs_within(onsets.time, onsets.time, SHORTEST_STEP, LONGEST_STEP)
    near = np.abs(np.rint(onsets.band[later] - onsets.band[earlier])) <= WIDEST_INTERVAL
    earlier, later = earlier[near], later[near]
    closing = np.flatnonzero(onsets.time[later] > ending_after)
    first_step, second_step = _pairs_within(later, earlier[closing], 0, 0)
    return np.stack([earlier[first_step], later[first_step], later[closing[second_step]]])


def measure(onsets: Onsets, members: np.ndarray) -> np.ndarray:
    """The two intervals and the rhythm [3, triples] of those onsets. Rounded, they make a landmark's shape."""
    (first, middle, last), bands = onsets.time[members], onsets.band[members]
    return np.vstack([np.diff(bands, axis=0), RHYTHMS * (middle - first) / (last - first)])


def form_triples(onsets: Onsets, members: np.ndarray) -> Triples:
    """`members` are as `three_in_a_row` gives them."""
    first, middle, last = members
    rise, second_rise, rhythm = np.rint(measure(onsets, members)).astype(np.int64)
    shape = ((rise + WIDEST_INTERVAL) * INTERVALS + second_rise + WIDEST_INTERVAL) * RHYTHMS + rhythm
    length = onsets.time[last] - onsets.time[first]
    return Triples(shape, length, onsets.time[last], onsets.band[middle], onsets.rank[members].sum(axis=0))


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
