"""Signs that a section starts at a bar line. Each is [bars], and higher where one does."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from banwu.music.form.cues import Cues
from banwu.music.form.likeness import CONTEXT, MATCH, standard
from banwu.music.pulse.bars import means_between

NEAR, FAR = 4.0, 12.0  # seconds either side of a line that are compared
RETURN = 10.0  # seconds of music that must match for a passage to have returned
PHRASES = (6.0, 12.0)  # seconds; about two and four lines of words
PEAK_BARS = 2  # either side, among which a sign may be a peak


def boundary_signs(cues: Cues) -> dict[str, np.ndarray]:
    lines, reach = cues.grid.lines[:-1], cues.beats_in(RETURN)
    far = cues.likeness.far[lines]
    after = np.maximum(cues.likeness.along(lines, reach) - MATCH, 0) * far
    before = np.maximum(cues.likeness.before(lines, reach) - MATCH, 0) * far
    signs = _changes(cues) | _returns(cues, before, after) | _pairs(cues) | _words(cues)
    # What marks the start of one chorus marks the start of them all.
    twins = (after + before)[:, lines] ** 2
    twins /= 0.1 + twins.sum(axis=1, keepdims=True)
    for name in ("timbre", "timbre peak", "company peak", "louder", "sharp start", "sharp end"):
        signs[f"{name} elsewhere"] = twins @ (signs[name] - signs[name].mean())
    return {name: sign - sign.mean() for name, sign in signs.items()} | {"any line": -np.ones(len(lines))}


def _changes(cues: Cues) -> dict[str, np.ndarray]:
    """The sound changes; or the company does, which is the set of bars that the music here is like."""
    lines, timbre = cues.grid.lines, standard(cues.timbre)
    matches = np.maximum.reduceat(cues.likeness.along(lines[:-1], CONTEXT), lines[:-1], axis=1)
    matches = sliding_window_view(np.pad(np.clip(matches - MATCH, 0, 0.5), ((0, 0), (1, 1))), 3, axis=1).max(axis=2)
    company = _contrast(cues, np.repeat(matches, np.diff(lines), axis=0), FAR)
    voice = _change(cues, cues.voice, NEAR)
    return {
        "timbre": _contrast(cues, timbre, NEAR),
        "timbre peak": _peak(_contrast(cues, timbre, FAR)),
        "style peak": _peak(_contrast(cues, cues.style, FAR)),
        "near style peak": _peak(_contrast(cues, cues.style, NEAR)),
        "company": company,
        "company peak": _peak(company),
        "louder": np.sqrt(np.maximum(_change(cues, cues.level, NEAR), 0)),
        "voice comes": np.maximum(voice, 0),
        "voice goes": np.maximum(-voice, 0),
    }


def _returns(cues: Cues, before: np.ndarray, after: np.ndarray) -> dict[str, np.ndarray]:
    """A match with another place, [bars, beats] either side of each line, starts or ends here."""
    lines = cues.grid.lines[:-1]
    jump = cues.likeness.along(lines, 4) - cues.likeness.before(lines, 4)
    starts = (after - before).max(axis=1)
    return {
        "return starts": starts,
        "return peak": _peak(starts),
        "return ends": (before - after).max(axis=1),
        "sharp start": (after * np.clip(jump, 0, 1)).max(axis=1),
        "sharp end": (before * np.clip(-jump, 0, 1)).max(axis=1),
        "nothing carries on": -np.minimum(after, before).max(axis=1),
    }


def _pairs(cues: Cues) -> dict[str, np.ndarray]:
    """A phrase that is played twice running is one section."""
    grid, bars = cues.grid, np.arange(cues.grid.bars)
    pairs = np.zeros((3, grid.bars))
    for seconds in PHRASES:
        length = 2 ** max(1, round(np.log2(seconds / np.median(np.diff(grid.times)))))
        middles = grid.lines[np.minimum(bars + length, grid.bars)]
        alike = cues.likeness.along(grid.lines[:-1], middles - grid.lines[:-1])
        again = np.maximum(alike[bars, np.minimum(middles, grid.lines[-1] - 1)] - MATCH, 0) * (
            bars + length < grid.bars
        )
        pairs = np.maximum(pairs, [np.pad(again, (place * length, 0))[: grid.bars] for place in range(3)])
    starts, middle, ends = pairs
    return {
        "pair starts": np.maximum(starts - middle, 0),
        "pair ends": np.maximum(ends - middle, 0),
        "no middle": -middle,
    }


def _words(cues: Cues) -> dict[str, np.ndarray]:
    singing = cues.singing
    if not singing:
        return {}
    returning = np.repeat(np.minimum(singing.returns, 1), np.diff(cues.grid.lines))
    refrain = np.abs(_change(cues, returning, FAR))
    return {
        "sung": singing.sung * 1.0,
        "words come or go": np.diff(singing.sung, prepend=singing.sung[0]) * 1.0,
        "line starts": (singing.opens > 0) * 1.0,
        "after a rest": np.maximum(singing.opens - 1, 0),
        "refrain": refrain,
        "refrain peak": _peak(refrain),
    }


def _change(cues: Cues, values: np.ndarray, seconds: float) -> np.ndarray:
    """In `values` [beats, ...], from before each line to after it."""
    lines, reach = cues.grid.lines[:-1], cues.beats_in(seconds)
    return means_between(values, 1, lines, lines + reach) - means_between(values, 1, lines - reach, lines)


def _contrast(cues: Cues, vectors: np.ndarray, seconds: float) -> np.ndarray:
    """The size of a change, against what is usual in this song."""
    size = np.linalg.norm(_change(cues, vectors, seconds), axis=1)
    return np.log1p(size / (np.median(size) + 1e-3))


def _peak(sign: np.ndarray) -> np.ndarray:
    around = sliding_window_view(np.pad(sign, PEAK_BARS, "edge"), 2 * PEAK_BARS + 1)
    return (sign >= around.max(axis=1)) * np.sqrt(np.maximum(sign - around.mean(axis=1), 0))
