"""Cutting one song into passages: the choruses first, then what lies between them."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from banwu.music.form.boundaries import boundary_signs
from banwu.music.form.chorus import MOST_COVER, Candidates, chorus_candidates
from banwu.music.form.chorus_signs import chorus_signs
from banwu.music.form.cues import Cues
from banwu.music.form.weights import Weights, weigh

OWN_WORTH = 5.0  # seconds of expected rightness that a point of a candidate's own score is worth
ONCE_ONLY = 6.0  # of score, by which a chorus sung once must beat any that comes back
SNAP_SECONDS = 5.0  # by which a chorus may move to start with its phrase
SNAP_COST = 0.4  # log odds for each second of that
CUT_BONUS = 1.0  # log odds; a boundary is worth finding even when it is less likely than not
USUAL_SECONDS = 20.0  # of a section
LENGTH_COST = 1.2  # log odds, times the square of the logarithm of a section's length over the usual one
LENGTH_COST_AT_ENDS = 0.18  # since an intro or an outro may be of any shortness
PHRASE_BONUS = 0.5  # log odds, for a section of a multiple of four bars
SHORTEST = 3.0  # seconds; anything shorter joins its neighbour
TAG_SECONDS = 10.0  # words that follow a chorus for less than this are its tag, and no verse
SAME_WORDS = 0.6  # share of a passage's words that are the chorus's, at which it is the chorus
CHORUS_AGAIN = 0.8  # likeness to the chorus at which a passage is more of it


@dataclass(frozen=True)
class Passage:
    first: int  # bar
    last: int  # the bar after it
    chorus: bool


def boundary_odds(cues: Cues, weights: Weights) -> np.ndarray:
    """[bars + 1] log odds. The song's own ends are even."""
    return np.concatenate([[0], weigh(boundary_signs(cues), weights.boundary)[1:], [0]])


def outline(cues: Cues, weights: Weights) -> list[Passage]:
    """Passages that tile the bars."""
    odds, times = boundary_odds(cues, weights), cues.grid.times
    is_chorus = np.zeros(cues.grid.bars, bool)
    candidates = chorus_candidates(cues, odds)
    if candidates:
        best = _safest(candidates, weigh(chorus_signs(cues, candidates, odds), weights.chorus), times)
        for first, last in zip(candidates.firsts[best], candidates.lasts[best], strict=True):
            is_chorus[first:last] = True
        is_chorus = _snapped(is_chorus, odds, times)
    if cues.singing:
        is_chorus &= cues.singing.sung
    kinds = np.where(is_chorus, 2, cues.singing.sung if cues.singing else 1)
    fixed = _without_slivers([0, *(np.flatnonzero(np.diff(kinds)) + 1).tolist(), len(kinds)], times, odds)
    passages = []
    for first, last in pairwise(fixed):
        chorus = bool(is_chorus[first:last].mean() >= 0.5)
        cuts = [first, last] if chorus else _cut(first, last, times, odds)
        passages += [Passage(start, end, chorus) for start, end in pairwise(cuts)]
    fuller = _joined([replace(each, chorus=each.chorus or _is_more_chorus(cues, each, is_chorus)) for each in passages])
    # In a song that is one loop, everything would be more of the chorus.
    choruses = [times[each.last] - times[each.first] for each in fuller if each.chorus]
    swallowed = len(choruses) < min(2, sum(each.chorus for each in passages))
    return _joined(passages) if swallowed or sum(choruses) > MOST_COVER * (times[-1] - times[0]) else fuller


def _safest(candidates: Candidates, scores: np.ndarray, times: np.ndarray) -> int:
    """The candidate that is expected to be right for the most time, when all are believed as their scores say."""
    belief = np.exp(scores - scores.max())
    weights = np.repeat(belief / belief.sum(), candidates.firsts.shape[1])
    opened, closed = (np.bincount(bars.ravel(), weights, len(times)) for bars in (candidates.firsts, candidates.lasts))
    worth = candidates.total((2 * np.cumsum(opened - closed)[:-1] - 1) * np.diff(times))
    allowed = (candidates.unjoined()[0].sum(axis=1) > 1) & (scores > scores.max() - ONCE_ONLY)
    return int(np.where(allowed if allowed.any() else True, worth + OWN_WORTH * scores, -np.inf).argmax())


def _snapped(is_chorus: np.ndarray, odds: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Move all the choruses' starts together, and all their ends, to the clearest bar lines near them."""
    reach = max(1, round(SNAP_SECONDS / np.median(np.diff(times))))
    shifts, steps = np.arange(-reach, reach + 1), np.diff(is_chorus.astype(int), prepend=0, append=0)
    edges = []
    for lines in (np.flatnonzero(steps > 0), np.flatnonzero(steps < 0)):
        moved = np.clip(lines + shifts[:, None], 0, len(is_chorus))
        worth = odds[moved].mean(axis=1) - SNAP_COST * np.abs(times[moved] - times[lines]).mean(axis=1)
        edges.append(moved[worth.argmax()])
    bars = np.arange(len(is_chorus))[:, None]
    snapped = ((edges[0] <= bars) & (bars < edges[1])).any(axis=1)
    runs = np.count_nonzero(np.diff(snapped, prepend=False) & snapped)
    return snapped if runs == len(edges[0]) and not snapped.all() else is_chorus


def _without_slivers(lines: list[int], times: np.ndarray, odds: np.ndarray) -> list[int]:
    """Of two lines too close together, the likelier stays; the song's ends always do."""
    while len(lines) > 2:
        seconds = np.diff(times[lines])
        if seconds.min() >= SHORTEST:
            break
        pair = [index for index in (seconds.argmin(), seconds.argmin() + 1) if 0 < index < len(lines) - 1]
        del lines[min(pair, key=lambda index: odds[lines[index]])]
    return lines


def _cut(first: int, last: int, times: np.ndarray, odds: np.ndarray) -> list[int]:
    """The bar lines from `first` to `last` that best make sections, by dynamic programming."""
    lines = np.arange(first, last + 1)
    seconds = times[lines] - times[lines, None]
    length = np.log(np.maximum(seconds, 0.1) / USUAL_SECONDS)
    at_an_end = (lines[:, None] == 0) | (lines == len(times) - 1)
    worth = -np.where(at_an_end & (length < 0), LENGTH_COST_AT_ENDS, LENGTH_COST) * length**2
    worth += PHRASE_BONUS * ((lines - lines[:, None]) % 4 == 0) + odds[lines] + CUT_BONUS
    worth[seconds < SHORTEST] = -1e6
    best, source = np.zeros(len(lines)), np.zeros(len(lines), int)
    for to in range(1, len(lines)):
        options = best[:to] + worth[:to, to]
        source[to], best[to] = options.argmax(), options.max()
    cuts = [len(lines) - 1]
    while cuts[-1]:
        cuts.append(source[cuts[-1]])
    return lines[cuts[::-1]].tolist()


def _is_more_chorus(cues: Cues, passage: Passage, is_chorus: np.ndarray) -> bool:
    """A chorus often has a tag, is drawn out by a part sung again, or opens the song in a bare arrangement."""
    grid, singing, first, last = cues.grid, cues.singing, passage.first, passage.last
    own, chorus = slice(grid.lines[first], grid.lines[last]), np.repeat(is_chorus, np.diff(grid.lines))
    if not chorus.any() or (singing and singing.sung[first:last].mean() < 0.5):
        return False
    if singing:
        same = singing.same[own] > SAME_WORDS
        in_chorus = (same & chorus).sum(axis=1) > same.sum(axis=1) / 3
        if in_chorus.mean() > SAME_WORDS:
            return True
    if not (first and is_chorus[first - 1]):
        return False
    is_tag = singing and grid.times[last] - grid.times[first] < TAG_SECONDS and not is_chorus[last:][:1].any()
    beats = own.stop - own.start
    inside = np.convolve(chorus, np.ones(beats))[beats - 1 :] > 0.9 * beats
    return bool(is_tag or cues.likeness.along(grid.lines[[first]], beats)[0, inside].max(initial=0) > CHORUS_AGAIN)


def _joined(passages: list[Passage]) -> list[Passage]:
    joined = passages[:1]
    for passage in passages[1:]:
        if passage.chorus and joined[-1].chorus:
            passage = Passage(joined.pop().first, passage.last, True)
        joined.append(passage)
    return joined
