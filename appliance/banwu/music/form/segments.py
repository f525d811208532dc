"""Cutting one song into segments, and telling which of them are choruses."""

from dataclasses import dataclass, replace

import numpy as np

from banwu.music.form.chorus import chorus_likelihood
from banwu.music.form.chorus_candidates import LARGEST_CHORUS_SHARE
from banwu.music.form.measurements import Measurements
from banwu.music.form.network import Network
from banwu.music.form.odds import bar_odds
from banwu.music.form.singing import Singing
from banwu.music.form.weights import Weights

# A way of cutting the song is worth the log odds of its boundaries, with these bonuses and costs.
CHORUS_EDGE_BONUS = 2.0  # a chorus's start or end is worth finding, where a change within a verse is often no boundary
WORDS_EDGE_BONUS = 4.0  # where the lyrics start or stop
PHRASE_BONUS = 0.5  # for a section of a multiple of four bars
CHORUS_WORTH = 0.7  # for each second of a chorus, times its likelihood above a half
USUAL_SECONDS = 22.0  # of a section
LENGTH_COST = 1.2  # times the square of the logarithm of a section's length over the usual one
SHORT_END_COST = 0.18  # in its place, since an intro or an outro may be of any shortness
LONG_CHORUS_COST = 0.6  # in its place, since a chorus is often sung twice running
SHORTEST_SECONDS = 3.0  # of a section
TOO_SHORT_COST = 1e6  # finite, since a whole song may be that short

TAG_SECONDS = 10.0  # words that follow a chorus for less than this are its tag, and no verse
SAME_WORDS = 0.6  # share of a segment's words that are the chorus's, at which it is the chorus
CHORUS_AGAIN = 0.8  # similarity to the chorus at which a segment is more of it


@dataclass(frozen=True)
class Segment:
    """A run of bars that has no name yet."""

    first: int  # bar
    last: int  # the bar after it
    chorus: bool


def find_segments(song: Measurements, weights: Weights, network: Network) -> list[Segment]:
    """Segments that cover all the bars, in order."""
    odds = bar_odds(song, weights.boundary, network)
    boundary, likelihood = odds.boundary, chorus_likelihood(song, odds, weights.chorus)
    if song.singing:
        likelihood = np.where(song.singing.sung, likelihood, 0)
        boundary = boundary + np.pad(np.where(np.diff(song.singing.sung), WORDS_EDGE_BONUS, 0), 1)
    segments = best_segments(song.grid.times, boundary, likelihood)
    is_chorus = np.repeat([each.chorus for each in segments], [each.last - each.first for each in segments])
    return _with_choruses_extended(song, segments, is_chorus)


def best_segments(times: np.ndarray, boundary: np.ndarray, likelihood: np.ndarray) -> list[Segment]:
    """The segments that are worth the most together, by dynamic programming. A chorus never follows a chorus.

    `times` and the log odds of a `boundary` are [bars + 1]. The `likelihood` of a chorus is [bars].
    """
    as_other, as_chorus = _segment_worths(times, boundary, likelihood)
    # For each bar line, the best way to reach it that ends with a chorus, and the best that does not.
    best_chorus, best_other = np.full(len(times), -np.inf), np.zeros(len(times))
    chorus_from, other_from = np.zeros((2, len(times)), int)
    for line in range(1, len(times)):
        choruses = best_other[:line] + as_chorus[:line, line]
        others = np.maximum(best_other[:line], best_chorus[:line]) + as_other[:line, line]
        chorus_from[line], best_chorus[line] = choruses.argmax(), choruses.max()
        other_from[line], best_other[line] = others.argmax(), others.max()

    segments, last, chorus = [], len(times) - 1, False
    while last > 0:
        chorus = not chorus and bool(best_chorus[last] > best_other[last])
        first = int(chorus_from[last] if chorus else other_from[last])
        segments.append(Segment(first, last, chorus))
        last = first
    return segments[::-1]


def _segment_worths(times: np.ndarray, boundary: np.ndarray, likelihood: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """[from, to] what the segment between two bar lines is worth: as anything but a chorus, and as a chorus."""
    lines, seconds = np.arange(len(times)), times - times[:, None]
    whole_phrases = (lines - lines[:, None]) % 4 == 0
    worth = (
        boundary + np.where(whole_phrases, PHRASE_BONUS, 0) - np.where(seconds < SHORTEST_SECONDS, TOO_SHORT_COST, 0)
    )

    is_short = seconds < USUAL_SECONDS
    unusual_length = np.log(np.maximum(seconds, 0.1) / USUAL_SECONDS) ** 2
    is_inner = (lines > 0) & (lines < lines[-1])
    at_an_end = ~(is_inner & is_inner[:, None])
    as_other = worth - np.where(at_an_end & is_short, SHORT_END_COST, LENGTH_COST) * unusual_length

    running = np.append(0, np.cumsum(CHORUS_WORTH * (likelihood - 0.5) * np.diff(times)))
    evidence = running - running[:, None]
    edge_bonus = np.where(is_inner, CHORUS_EDGE_BONUS, 0)
    as_chorus = worth - np.where(is_short, LENGTH_COST, LONG_CHORUS_COST) * unusual_length
    as_chorus += evidence + edge_bonus + edge_bonus[:, None]
    return as_other, np.where(evidence > 0, as_chorus, -np.inf)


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
