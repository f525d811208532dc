"""The likeliest train of beats through a curve of beat likelihoods.

A state is a beat's frame and the period that led to it. Going on to the next beat earns that frame's evidence and
pays for any change of period, so the path follows drift cheaply and a real change of tempo at a fixed price.
"""

import numpy as np

from banwu.music.hearing.spectrogram import FPS

SLOWEST, FASTEST = 48.0, 215.0  # beats a minute
STIFFNESS = 70.0  # cost of a change of period, for each unit of its logarithm
JITTER = 0.7  # frames of change that cost nothing, since rounding to frames alone changes a period
TEMPO_CHANGE = 12.0  # the most that any change costs
EVEN_ODDS = 0.12  # the likelihood at which a beat neither earns nor costs
FLOOR = 0.015  # likelihood; a beat that nothing marks is a rest, and no reason to leave the grid
OCTAVE = 1.25  # a period within this factor of another is on the same metrical level
SMOOTHING = 0.015  # seconds; more would move the beats around a pause or a change of tempo
WRONG_LEVEL = 3.0  # cost of each beat at a multiple or a fraction of the song's own tempo
OFF_BEAT = 0.5  # against its neighbours' likelihood: the network's own even odds
MULTIPLE = 0.08  # how near a whole ratio that is; any other ratio is a real change, as between a medley's songs


def find_beats(likelihood: np.ndarray, tempo: float | None = None) -> np.ndarray:
    """Beat frames from end to end of `likelihood` [frames], on one metrical level, near `tempo` if it is given."""
    evidence = np.log((likelihood + FLOOR) / (EVEN_ODDS + FLOOR)).astype(np.float32)
    if tempo:
        period = 60 * FPS / tempo
        periods = np.arange(max(2, int(period / OCTAVE)), int(period * OCTAVE) + 2)
        return _best_path(evidence, periods, 5 * np.abs(np.log(periods / period)))
    periods = np.arange(round(60 * FPS / FASTEST), round(60 * FPS / SLOWEST) + 1)
    beats = _best_path(evidence, periods, np.zeros(len(periods)))
    if len(beats) < 3:
        return beats
    gaps = np.diff(beats)
    usual = np.median(np.repeat(gaps, gaps))
    if 2 * usual <= periods[-1] and _alternates(likelihood[beats]):
        usual *= 2
    if not _level_cost(gaps, usual).any():
        return beats
    return _best_path(evidence, periods, _level_cost(periods, usual))


def refine(frames: np.ndarray, likelihood: np.ndarray) -> np.ndarray:
    """Beat times in seconds, finer than a frame, and evened out between neighbours by at most SMOOTHING."""
    around = np.clip(frames[:, None] + np.arange(-1, 2), 0, len(likelihood) - 1)
    times = np.average(around, axis=1, weights=likelihood[around] ** 2 + 1e-4) / FPS
    even = np.convolve(np.pad(times, 2, "reflect", reflect_type="odd"), np.array([1, 2, 3, 2, 1]) / 9, "valid")
    return times + np.clip(even - times, -SMOOTHING, SMOOTHING)


def _alternates(heights: np.ndarray) -> bool:
    """Whether every other beat is mostly so doubtful that it is likelier an off-beat."""
    if len(heights) < 16:
        return False
    halves = heights[: len(heights) // 8 * 8].reshape(-1, 4, 2).mean(axis=1)
    return bool(halves.min(axis=1).sum() < OFF_BEAT * halves.max(axis=1).sum())


def _level_cost(periods: np.ndarray, usual: float) -> np.ndarray:
    ratio = np.maximum(periods / usual, usual / periods)
    return WRONG_LEVEL * ((ratio > 1.5) & (np.abs(ratio / np.rint(ratio) - 1) < MULTIPLE))


def _best_path(evidence: np.ndarray, periods: np.ndarray, period_cost: np.ndarray) -> np.ndarray:
    frames, longest, step = len(evidence), int(periods[-1]), int(periods[0])
    steps = np.abs(periods[:, None] - periods)
    change = STIFFNESS * np.maximum(steps - JITTER, 0) / np.sqrt(periods[:, None] * periods)
    change = np.minimum(change, TEMPO_CHANGE).astype(np.float32)
    columns, cost = np.arange(len(periods)), period_cost.astype(np.float32)
    # arriving[t, p] is the best score of a beat at t that came p after the last; leaving[t, p], of one with p to go.
    arriving = np.zeros((frames, len(periods)), np.float32)
    leaving = np.zeros((longest + frames, len(periods)), np.float32)
    sources = (longest + np.arange(step)[:, None] - periods) * len(periods) + columns
    for start in range(0, frames, step):  # no beat within a block of the shortest period depends on another
        size = min(step, frames - start)
        block = leaving.ravel()[sources[:size] + start * len(periods)] + evidence[start : start + size, None] - cost
        arriving[start : start + size] = block
        leaving[longest + start : longest + start + size] = (block.T[:, :, None] - change[:, None, :]).max(axis=0)
    tail = np.arange(max(0, frames - longest), frames)
    final = np.where(tail[:, None] + periods >= frames, arriving[tail], -np.inf)
    row, column = np.unravel_index(final.argmax(), final.shape)
    path = [int(tail[row])]
    while (frame := path[-1] - int(periods[column])) >= 0:
        path.append(frame)
        column = (arriving[frame] - change[column]).argmax()
    return np.array(path[::-1])
