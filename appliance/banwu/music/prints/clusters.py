"""Which landmarks a song keeps, and how they are stored.

Every song's landmarks are in memory while the box listens, so a song gets about 700, however long it is. They come in
clusters, since only votes that are cast within a few seconds can agree. Songs start from the top, so the opening has
the most. The later clusters catch a song that is joined halfway, or whose opening was drowned.
"""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from banwu.errors import BanwuError
from banwu.music.prints.landmarks import (
    LONGEST_STEP,
    NAMES,
    RIVAL_SECONDS,
    SHORTEST_STEP,
    Onsets,
    find_onsets,
    form_triples,
    measure,
    three_in_a_row,
)
from banwu.music.prints.notes import FPS

OPENING_SECONDS, OPENING_DENSITY = 7, 28  # a density is in landmarks a second
SEQUEL_SECONDS, SEQUEL_DENSITY = 6, 15  # straight after the opening
LATER_SECONDS, LATER_DENSITY = 4, 14
LATER_CLUSTERS = 8  # at most
FIRST_LATER = 17  # seconds after the first sound
CLOSEST = 11  # seconds from the start of one later cluster to the next
ENDING = 20  # seconds at the end of a song, in which finding it is no longer worth a cluster
LATEST_LANDMARK = 1000  # seconds
MOST_LANDMARKS = 1000  # of a song; its other tracks add those of their openings

# What makes a landmark likely to be heard again under a singer, and in another key. The weights are in log odds, from
# a logistic regression on simulated evenings.
CLEAREST_RANK = 3  # only onsets under this rank are considered
RANK_COST = 0.17
STRENGTH_GAIN = 0.7  # for each onset, times the logarithm of its strength
VOICE_BAND = 26  # the middle of the range that singers cover
CLEAR_OF_VOICE_GAIN = 0.0007  # for each onset, times its squared distance from that band
ROUNDING_COST = 1.8  # times the square of what is rounded off an interval, the rhythm or the band
NEAR_LIMIT, NEAR_LIMIT_COST = 0.06, 0.25  # seconds; at another tempo, a step this near its limits may be past them

LANDMARK = np.dtype([("name", "<u4"), ("frame", "<u2"), ("band", "u1")])
FRAME_BITS, BAND_BITS = 14, 6
STORED_BYTES = 5  # of a landmark: its name, its frame and its band, as one little-endian number


def choose_landmarks(tracks: Sequence[np.ndarray]) -> np.ndarray:
    """From each track's contrast [frames, PRINTED_BANDS], which is zero where the track is silent.

    Each track has an opening of its own, and the tracks take the later clusters by turns.
    """
    spans = [(notes, np.flatnonzero(notes.any(axis=1)) / FPS) for notes in tracks if notes.any()]
    if not spans:
        return np.zeros(0, LANDMARK)
    openings = [_cluster(notes, sounding[0], OPENING_SECONDS, OPENING_DENSITY) for notes, sounding in spans]
    notes, sounding = spans[0]
    later = [_cluster(notes, sounding[0] + OPENING_SECONDS, SEQUEL_SECONDS, SEQUEL_DENSITY)]
    starts = sounding[0] + later_starts(min(sounding[-1], LATEST_LANDMARK) - sounding[0])
    for start, (notes, _) in zip(starts, cycle(spans[::-1])):
        later.append(_cluster(notes, start, LATER_SECONDS, LATER_DENSITY))
    return _without_repeats(np.concatenate([openings[0], *later, *openings[1:]]))[:MOST_LANDMARKS]


def later_starts(duration: float) -> np.ndarray:
    """In seconds after the first sound. The first two are close, for an opening that was drowned."""
    second = FIRST_LATER + CLOSEST
    gap = max((duration - ENDING - second) / (LATER_CLUSTERS - 2), CLOSEST)
    starts = np.array([FIRST_LATER, *(second + gap * np.arange(LATER_CLUSTERS - 1))])
    return starts[starts < duration]


def pack_landmarks(landmarks: np.ndarray) -> bytes:
    return _as_numbers(landmarks).view(np.uint8).reshape(-1, 8)[:, :STORED_BYTES].tobytes()


def read_landmarks(data: bytes) -> np.ndarray:
    try:
        packed = np.frombuffer(data, np.uint8).reshape(-1, STORED_BYTES)
    except (ValueError, TypeError) as error:
        raise BanwuError("a stored print is damaged") from error
    padded = np.zeros((len(packed), 8), np.uint8)
    padded[:, :STORED_BYTES] = packed
    numbers = padded.view("<u8").ravel()
    landmarks = np.empty(len(numbers), LANDMARK)
    landmarks["name"] = numbers >> FRAME_BITS + BAND_BITS
    landmarks["frame"] = numbers >> BAND_BITS & (1 << FRAME_BITS) - 1
    landmarks["band"] = numbers & (1 << BAND_BITS) - 1
    if len(landmarks) > MOST_LANDMARKS or landmarks["name"].max(initial=0) >= NAMES:
        raise BanwuError("a stored print is damaged")
    return landmarks


def _as_numbers(landmarks: np.ndarray) -> np.ndarray:
    return (landmarks["name"].astype("<u8") << FRAME_BITS | landmarks["frame"]) << BAND_BITS | landmarks["band"]


def _cluster(notes: np.ndarray, start: float, seconds: int, each_second: int) -> np.ndarray:
    end = start + seconds
    if end >= LATEST_LANDMARK or start * FPS >= len(notes):
        return np.zeros(0, LANDMARK)
    first_frame = max(round((start - 2 * LONGEST_STEP - RIVAL_SECONDS) * FPS), 0)
    onsets = find_onsets(notes[first_frame : round((end + RIVAL_SECONDS) * FPS)])
    onsets = onsets._replace(time=onsets.time + first_frame / FPS)
    onsets = onsets.where((onsets.rank < CLEAREST_RANK) & (onsets.time < end))
    members = three_in_a_row(onsets, ending_after=start)
    seconds_in = (onsets.time[members[2]] - start).astype(int)
    order = np.lexsort((_costs(onsets, members), seconds_in))
    place_in_second = np.arange(len(order)) - np.searchsorted(seconds_in[order], seconds_in[order])
    triples = form_triples(onsets, members[:, order[place_in_second < each_second]])
    landmarks = np.zeros(len(triples.time), LANDMARK)
    landmarks["name"] = triples.names()
    landmarks["frame"] = np.rint(triples.time * FPS)
    landmarks["band"] = np.rint(triples.band)
    return landmarks


def _costs(onsets: Onsets, members: np.ndarray) -> np.ndarray:
    """For each triple: the lower, the likelier it is to be heard again."""
    gains = STRENGTH_GAIN * np.log(onsets.strength) + CLEAR_OF_VOICE_GAIN * (onsets.band - VOICE_BAND) ** 2
    of_onsets = (RANK_COST * onsets.rank - gains)[members].sum(axis=0)
    exact = np.vstack([measure(onsets, members), onsets.band[members[1]]])
    rounded_off = ((exact - np.rint(exact)) ** 2).sum(axis=0)
    steps = np.diff(onsets.time[members], axis=0)
    near_limit = (steps < SHORTEST_STEP + NEAR_LIMIT) | (steps > LONGEST_STEP - NEAR_LIMIT)
    return of_onsets + ROUNDING_COST * rounded_off + NEAR_LIMIT_COST * near_limit.sum(axis=0)


def _without_repeats(landmarks: np.ndarray) -> np.ndarray:
    """A song's backing and its original share many, which would otherwise vote twice."""
    _, firsts = np.unique(_as_numbers(landmarks), return_index=True)
    return landmarks[np.sort(firsts)]
