"""Signs that a candidate is the chorus. Each is [candidates], and higher where one is."""

import numpy as np

from banwu.music.form.chorus import WEAKEST_RETURN, Candidates
from banwu.music.form.cues import Cues
from banwu.music.form.likeness import CONTEXT, MATCH, standard

USUAL_SECONDS = 22.0  # of a chorus
USUAL_COVER = (0.3, 0.5)  # shares of a song that are chorus
USUAL_FIRST = (0.18, 0.35)  # shares of a song before its first chorus
AROUND = 8.0  # seconds either side of a chorus's start or end that are compared


def chorus_signs(cues: Cues, candidates: Candidates, odds: np.ndarray) -> dict[str, np.ndarray]:
    """`odds` [bars + 1] is the log odds of a boundary at each bar line."""
    grid, firsts, lasts = cues.grid, candidates.firsts, candidates.lasts
    duration = grid.times[-1] - grid.times[0]
    progress = (grid.times - grid.times[0]) / duration
    covered = candidates.total(np.diff(progress))
    opens, closes = candidates.unjoined()
    runs = opens.sum(axis=1)

    def total(values: np.ndarray) -> np.ndarray:
        return candidates.total(values * np.diff(progress))

    def lift(values: np.ndarray) -> np.ndarray:
        """The mean in the candidate, over that in the song."""
        return total(values - values.mean()) / covered

    def at(values: np.ndarray, bars: np.ndarray, where: np.ndarray) -> np.ndarray:
        return (values[bars] * where).sum(axis=1) / runs

    lines, level, clear = grid.lines[:-1], grid.bar_means(cues.level), np.clip(odds, -5, 2)
    far, bars = cues.likeness.far[lines], cues.beats_in(AROUND) // 4
    step = np.convolve(np.pad(level, bars, "edge"), np.repeat([1, -1], bars) / bars, "valid")
    heard_again = np.append((cues.likeness.along(lines, cues.beats_in(AROUND)) * far).max(axis=1), 0).clip(0.4, 1)
    often = np.maximum(cues.likeness.along(lines, CONTEXT) * far - MATCH - 0.1, 0).sum(axis=1)
    earliest = np.where(candidates.used, progress[firsts], 1).min(axis=1)
    signs = {
        "louder": lift(level),
        "louder in all": total(level - level.mean()),
        "brighter": -lift(standard(grid.bar_means(cues.timbre[:, 0]))),
        "voiced": lift(grid.bar_means(cues.voice)),
        "often heard": lift(standard(np.log1p(often))),
        "steps up": at(step, firsts, opens),
        "steps down": -at(step, lasts, closes),
        "clear starts": at(clear, firsts, opens),
        "clear ends": at(clear, lasts, closes),
        "new music follows": -at(heard_again, lasts, closes),
        "covers enough": -np.maximum(USUAL_COVER[0] - covered, 0),
        "leaves enough": -np.maximum(covered - USUAL_COVER[1], 0),
        "long enough": np.minimum(np.log(duration * covered / runs / USUAL_SECONDS), 0),
        "whole phrases": ((lasts[:, 0] - firsts[:, 0]) % 4 == 0) * 1.0,
        "comes back": (runs > 1) * 1.0,
        "few enough": -np.maximum(runs - 3.0, 0),
        "returns alike": np.minimum(candidates.weakest, 1.2),
        "none passed over": -np.clip(candidates.passed_over, WEAKEST_RETURN, 1.2),
        "late enough": -np.maximum(1 - earliest / USUAL_FIRST[0], 0),
        "soon enough": -np.maximum(earliest - USUAL_FIRST[1], 0),
        "ends the song": np.minimum(progress[lasts].max(axis=1), 0.9),
    }
    singing = cues.singing
    if singing:
        signs["words return"] = lift(np.minimum(singing.returns, 1))
        signs["words return in all"] = total(singing.sung * (np.minimum(singing.returns, 1) - 0.5))
        signs["words return often"] = lift(np.log1p(singing.returns))
        signs["sung"] = lift(singing.sung * 1.0)
    return signs
