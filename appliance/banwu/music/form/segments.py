"""Cutting one song into segments: the choruses first, then what lies between them."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from banwu.music.form.boundary_features import boundary_odds
from banwu.music.form.chorus import chorus_bars
from banwu.music.form.chorus_candidates import LARGEST_CHORUS_SHARE
from banwu.music.form.measurements import Measurements
from banwu.music.form.singing import Singing
from banwu.music.form.weights import Weights

CUT_BONUS = 1.0  # log odds; a boundary is worth finding even when it is less likely than not
USUAL_SECONDS = 20.0  # of a section
LENGTH_COST = 1.2  # log odds, times the square of the logarithm of a section's length over the usual one
LENGTH_COST_AT_ENDS = 0.18  # since an intro or an outro may be of any shortness
PHRASE_BONUS = 0.5  # log odds, for a section of a multiple of four bars
SHORTEST_SECONDS = 3.0  # anything shorter joins its neighbour
TAG_SECONDS = 10.0  # words that follow a chorus for less than this are its tag, and no verse
SAME_WORDS = 0.6  # share of a segment's words that are the chorus's, at which it is the chorus
CHORUS_AGAIN = 0.8  # similarity to the chorus at which a segment is more of it


@dataclass(frozen=True)
class Segment:
    """A run of bars that has no name yet."""

    first: int  # bar
    last: int  # the bar after it
    chorus: bool


def find_segments(song: Measurements, weights: Weights) -> list[Segment]:
    """Segments that cover all the bars, in order."""
    odds, times = boundary_odds(song, weights.boundary), song.grid.times
    is_chorus = chorus_bars(song, odds, weights.chorus)
    changes = np.diff(is_chorus)
    if song.singing:
        changes |= np.diff(song.singing.sung)
    certain_lines = [0, *(np.flatnonzero(changes) + 1).tolist(), song.grid.bars]

    segments = []
    for first, last in pairwise(_spaced_out(certain_lines, times, odds)):
        if is_chorus[first:last].mean() >= 0.5:
            segments.append(Segment(first, last, chorus=True))
        else:
            segments += [Segment(start, end, chorus=False) for start, end in pairwise(_cut(first, last, times, odds))]
    return _with_choruses_extended(song, segments, is_chorus)


def _spaced_out(lines: list[int], times: np.ndarray, odds: np.ndarray) -> list[int]:
    """Of two bar lines that are too close together, the likelier stays. The song's ends always do."""
    while len(lines) > 2:
        seconds = np.diff(times[lines])
        if seconds.min() >= SHORTEST_SECONDS:
            break
        pair = [index for index in (seconds.argmin(), seconds.argmin() + 1) if 0 < index < len(lines) - 1]
        del lines[min(pair, key=lambda index: odds[lines[index]])]
    return lines


def _cut(first: int, last: int, times: np.ndarray, odds: np.ndarray) -> list[int]:
    """The bar lines from `first` to `last` that best make sections, by dynamic programming."""
    lines = np.arange(first, last + 1)
    # Each table is [from, to], for the section between those two lines.
    seconds = times[lines] - times[lines, None]
    log_length = np.log(np.maximum(seconds, 0.1) / USUAL_SECONDS)
    at_an_end = (lines[:, None] == 0) | (lines == len(times) - 1)
    whole_phrases = (lines - lines[:, None]) % 4 == 0
    worth = -np.where(at_an_end & (log_length < 0), LENGTH_COST_AT_ENDS, LENGTH_COST) * log_length**2
    worth += np.where(whole_phrases, PHRASE_BONUS, 0) + odds[lines] + CUT_BONUS
    worth[seconds < SHORTEST_SECONDS] = -1e6

    best, previous = np.zeros(len(lines)), np.zeros(len(lines), int)
    for to in range(1, len(lines)):
        options = best[:to] + worth[:to, to]
        previous[to], best[to] = options.argmax(), options.max()
    cuts = [len(lines) - 1]
    while cuts[-1] > 0:
        cuts.append(previous[cuts[-1]])
    return lines[cuts[::-1]].tolist()


def _with_choruses_extended(song: Measurements, segments: list[Segment], is_chorus: np.ndarray) -> list[Segment]:
    """Segments that are more of the chorus become part of it, unless the song is one loop and all of them are."""
    times = song.grid.times
    extended = _joined(
        [replace(each, chorus=each.chorus or _is_more_chorus(song, each, is_chorus)) for each in segments]
    )
    chorus_seconds = [times[each.last] - times[each.first] for each in extended if each.chorus]
    merges_all_choruses = len(chorus_seconds) < min(2, sum(each.chorus for each in segments))
    covers_too_much = sum(chorus_seconds) > LARGEST_CHORUS_SHARE * (times[-1] - times[0])
    return _joined(segments) if merges_all_choruses or covers_too_much else extended


def _is_more_chorus(song: Measurements, segment: Segment, is_chorus: np.ndarray) -> bool:
    """A chorus often has a tag, is drawn out by a part sung again, or opens the song in a bare arrangement."""
    grid, singing, first, last = song.grid, song.singing, segment.first, segment.last
    if not is_chorus.any() or (singing and not singing.is_mostly_sung(first, last)):
        return False
    own_beats = slice(grid.lines[first], grid.lines[last])
    chorus_beats = np.repeat(is_chorus, np.diff(grid.lines))
    if singing and _has_chorus_words(singing, own_beats, chorus_beats):
        return True
    follows_chorus = first > 0 and is_chorus[first - 1]
    if not follows_chorus:
        return False
    precedes_chorus = last < grid.bars and is_chorus[last]
    if singing and grid.times[last] - grid.times[first] < TAG_SECONDS and not precedes_chorus:
        return True
    beats = own_beats.stop - own_beats.start
    lies_in_chorus = np.convolve(chorus_beats, np.ones(beats))[beats - 1 :] > 0.9 * beats
    similarity = song.similarity.after(grid.lines[[first]], beats)[0]
    return bool(similarity[lies_in_chorus].max(initial=0) > CHORUS_AGAIN)


def _has_chorus_words(singing: Singing, own_beats: slice, chorus_beats: np.ndarray) -> bool:
    same = singing.same_words[own_beats] > SAME_WORDS
    often_in_chorus = (same & chorus_beats).sum(axis=1) > same.sum(axis=1) / 3
    return bool(often_in_chorus.mean() > SAME_WORDS)


def _joined(segments: list[Segment]) -> list[Segment]:
    """Choruses that follow on are one."""
    joined = segments[:1]
    for segment in segments[1:]:
        if segment.chorus and joined[-1].chorus:
            joined[-1] = replace(joined[-1], last=segment.last)
        else:
            joined.append(segment)
    return joined
