"""Evidence that a candidate is the chorus. Each feature is [candidates], and higher where one is."""

import numpy as np

from banwu.music.form.chorus_candidates import WEAKEST_REPEAT, Candidates
from banwu.music.form.measurements import Measurements
from banwu.music.form.similarity import MATCH, MATCH_BEATS, standardised

USUAL_SECONDS = 22.0  # of a chorus
USUAL_SHARE = (0.3, 0.5)  # of a song that is chorus
USUAL_FIRST_START = (0.18, 0.35)  # shares of a song before its first chorus
USUAL_RUNS = 3.0  # times that a chorus comes round
EDGE_SECONDS = 8.0  # either side of a chorus's start or end that are compared
ODDS_RANGE = (-5, 2)  # log odds; no one bar line may decide alone
CLOSEST_MATCH = 1.2  # similarity; a closer match says no more


def chorus_features(song: Measurements, candidates: Candidates, odds: np.ndarray) -> dict[str, np.ndarray]:
    """`odds` [bars + 1] is the log odds of a boundary at each bar line."""
    return _content(song, candidates) | _edges(song, candidates, odds) | _layout(song, candidates)


def _content(song: Measurements, candidates: Candidates) -> dict[str, np.ndarray]:
    """What the candidate's bars sound like, and what is sung in them."""
    grid, bar_shares = song.grid, np.diff(_progress(song))
    share = candidates.total(bar_shares)

    def total(values: np.ndarray) -> np.ndarray:
        return candidates.total(values * bar_shares)

    def above_average(values: np.ndarray) -> np.ndarray:
        """The mean in the candidate, less that in the song."""
        return total(values - values.mean()) / share

    lines, level = grid.lines[:-1], grid.bar_means(song.level)
    matches = song.similarity.after(lines, MATCH_BEATS) * song.similarity.far[lines]
    times_heard = np.maximum(matches - MATCH - 0.1, 0).sum(axis=1)
    features = {
        "louder": above_average(level),
        "louder in all": total(level - level.mean()),
        "brighter": -above_average(standardised(grid.bar_means(song.timbre[:, 0]))),
        "voiced": above_average(grid.bar_means(song.voice)),
        "often heard": above_average(standardised(np.log1p(times_heard))),
    }
    singing = song.singing
    if singing:
        is_refrain = np.minimum(singing.repeats, 1)
        features["words repeat"] = above_average(is_refrain)
        features["words repeat in all"] = total(singing.sung * (is_refrain - 0.5))
        features["words repeat often"] = above_average(np.log1p(singing.repeats))
        features["sung"] = above_average(singing.sung.astype(float))
    return features


def _edges(song: Measurements, candidates: Candidates, odds: np.ndarray) -> dict[str, np.ndarray]:
    """What happens where the candidate starts and ends."""
    opens, closes = candidates.run_edges()
    runs = opens.sum(axis=1)

    def at_starts(values: np.ndarray) -> np.ndarray:
        return (values[candidates.firsts] * opens).sum(axis=1) / runs

    def at_ends(values: np.ndarray) -> np.ndarray:
        return (values[candidates.lasts] * closes).sum(axis=1) / runs

    lines, beats = song.grid.lines[:-1], song.beats_in(EDGE_SECONDS)
    bars = beats // 4
    level = np.pad(song.grid.bar_means(song.level), bars, "edge")
    level_step = np.convolve(level, np.repeat([1, -1], bars) / bars, "valid")
    best_match = (song.similarity.after(lines, beats) * song.similarity.far[lines]).max(axis=1)
    heard_elsewhere = np.append(best_match, 0).clip(0.4, 1)
    clipped_odds = np.clip(odds, *ODDS_RANGE)
    return {
        "steps up": at_starts(level_step),
        "steps down": -at_ends(level_step),
        "clear starts": at_starts(clipped_odds),
        "clear ends": at_ends(clipped_odds),
        "new music follows": -at_ends(heard_elsewhere),
    }


def _layout(song: Measurements, candidates: Candidates) -> dict[str, np.ndarray]:
    """How long the candidate is, how it repeats, and where in the song it lies."""
    times, progress = song.grid.times, _progress(song)
    share = candidates.total(np.diff(progress))
    runs = candidates.run_edges()[0].sum(axis=1)
    seconds = (times[-1] - times[0]) * share / runs
    bars = candidates.lasts[:, 0] - candidates.firsts[:, 0]
    first_start = np.where(candidates.used, progress[candidates.firsts], 1).min(axis=1)
    return {
        "covers enough": -np.maximum(USUAL_SHARE[0] - share, 0),
        "leaves enough": -np.maximum(share - USUAL_SHARE[1], 0),
        "long enough": np.minimum(np.log(seconds / USUAL_SECONDS), 0),
        "whole phrases": (bars % 4 == 0).astype(float),
        "comes back": (runs > 1).astype(float),
        "few enough": -np.maximum(runs - USUAL_RUNS, 0),
        "repeats match": np.minimum(candidates.weakest_taken, CLOSEST_MATCH),
        "no repeat left out": -np.clip(candidates.best_left_out, WEAKEST_REPEAT, CLOSEST_MATCH),
        "late enough": -np.maximum(1 - first_start / USUAL_FIRST_START[0], 0),
        "soon enough": -np.maximum(first_start - USUAL_FIRST_START[1], 0),
        "ends the song": np.minimum(progress[candidates.lasts].max(axis=1), 0.9),
    }


def _progress(song: Measurements) -> np.ndarray:
    """[bars + 1] the share of the song that has passed at each bar line."""
    times = song.grid.times
    return (times - times[0]) / (times[-1] - times[0])
