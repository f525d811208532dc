"""What each bar is like and where it lies. Each feature is [bars]; the network reads them with those of a boundary."""

import numpy as np

from banwu.music.form.measurements import Measurements
from banwu.music.form.similarity import MATCH_BEATS, Similarity, standardised

PHRASE_SECONDS = 6.0  # of music either side of a bar line that is looked for elsewhere
SAME_SECTION_SECONDS = (3.0, 20.0)  # a match this far away is likely in the same section; a farther one is not
CLOSE_MATCH = 0.6  # similarity, above which a bar counts as heard again
END_SECONDS = 15.0  # over which nearness to the song's start or end fades
USUAL_BAR_SECONDS = 2.5


def bar_features(song: Measurements) -> dict[str, np.ndarray]:
    features = _sound(song) | _position(song)
    for kind, similarity in (("music", song.similarity), ("harmony", song.harmony)):
        features |= {f"{kind} {name}": values for name, values in _repetition(song, similarity).items()}
    return features


def _sound(song: Measurements) -> dict[str, np.ndarray]:
    grid = song.grid
    voice = grid.bar_means(song.voice)
    return {
        "level": grid.bar_means(song.level),
        "brightness": -standardised(grid.bar_means(song.timbre[:, 0])),
        "attacks": standardised(grid.bar_means(song.rhythm.mean(axis=1))),
        "voice": voice - voice.mean(),
    }


def _position(song: Measurements) -> dict[str, np.ndarray]:
    times, beats = song.grid.times, np.diff(song.grid.lines)
    since_start, until_end = times[:-1] - times[0], times[-1] - times[:-1]
    return {
        "near the start": np.exp(-since_start / END_SECONDS),
        "near the end": np.exp(-until_end / END_SECONDS),
        "progress": since_start / until_end[0],
        "bar length": np.full(len(beats), np.log(song.bar_seconds / USUAL_BAR_SECONDS)),
        "follows an odd bar": np.append(0.0, beats[:-1] != np.median(beats)),
    }


def _repetition(song: Measurements, similarity: Similarity) -> dict[str, np.ndarray]:
    """Whether, how often and on which side the bar's music is heard elsewhere."""
    lines, times, reach = song.grid.lines[:-1], song.grid.times[:-1], song.beats_in(PHRASE_SECONDS)
    far = similarity.far[lines]
    own_bar = similarity.after(lines, np.diff(song.grid.lines))
    close_matches = np.maximum(similarity.after(lines, MATCH_BEATS) - CLOSE_MATCH, 0)
    # These are [bars, bars], for each bar line against each other.
    after, before = similarity.after(lines, reach, lines), similarity.before(lines, reach, lines)
    seconds_later = times - times[:, None]
    nearest, farthest = SAME_SECTION_SECONDS
    soon_after = (seconds_later > nearest) & (seconds_later < farthest)
    much_later = seconds_later > farthest
    return {
        "best match": standardised((own_bar * far).max(axis=1)),
        "often heard": standardised(np.log1p((close_matches * far).sum(axis=1))),
        "just heard": (after * soon_after.T).max(axis=1),
        "goes on": (before * soon_after).max(axis=1),
        "heard earlier": (after * much_later.T).max(axis=1),
        "heard later": (after * much_later).max(axis=1),
    }
