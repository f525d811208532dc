"""Evidence that a section starts at a bar line. Each feature is [bars], and higher where one does."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from banwu.music.form.measurements import Measurements
from banwu.music.form.similarity import MATCH, MATCH_BEATS, Similarity, standardised
from banwu.music.pulse.bars import means_between

SHORT_WINDOW, LONG_WINDOW = 4.0, 12.0  # seconds either side of a bar line that are compared
MIDDLE_WINDOW = 8.0  # seconds
BLOCK_SECONDS = {"short": 4.0, "long": 9.0}  # deviations of the bell that weighs the bars either side of a line
LEAD_IN_BEATS = 2  # before a bar line, in which a band stops or a singer breathes
EDGE_BEATS = 4  # either side of a bar line, within which a match starts or ends sharply
PHRASE_SECONDS = (6.0, 12.0)  # about two and four lines of words
PEAK_BARS = 2  # either side, among which a feature may be a peak
# What marks the start of one chorus marks the start of them all, so these also count where the same music repeats.
SHARED_WITH_REPEATS = (
    "timbre change",
    "timbre change peak",
    "repetition change peak",
    "louder",
    "sharp repeat start",
    "sharp repeat end",
)


def boundary_features(song: Measurements) -> dict[str, np.ndarray]:
    """Each has a mean of 0 over the song, but for the bias."""
    features = _changes(song) | _blocks(song) | _lead_in(song) | _repeats(song) | _phrase_pairs(song) | _words(song)
    for name in SHARED_WITH_REPEATS:
        features[f"{name} in repeats"] = song.repeats @ (features[name] - features[name].mean())
    centred = {name: values - values.mean() for name, values in features.items()}
    return centred | {"bias": -np.ones(song.grid.bars)}


def _changes(song: Measurements) -> dict[str, np.ndarray]:
    """The music after the bar line differs from the music before it."""
    timbre, rhythm = standardised(song.timbre), standardised(song.rhythm)
    repetition_change = _novelty(song, _matching_bars(song), LONG_WINDOW)
    voice_change = _change(song, song.voice, SHORT_WINDOW)
    return {
        "timbre change": _novelty(song, timbre, SHORT_WINDOW),
        "timbre change peak": _peaks(_novelty(song, timbre, LONG_WINDOW)),
        "slow timbre change": _novelty(song, timbre, MIDDLE_WINDOW),
        "rhythm change": _novelty(song, rhythm, SHORT_WINDOW),
        "slow rhythm change": _novelty(song, rhythm, LONG_WINDOW),
        "harmony change": _novelty(song, song.chroma, MIDDLE_WINDOW),
        "repetition change": repetition_change,
        "repetition change peak": _peaks(repetition_change),
        "louder": np.sqrt(np.maximum(_change(song, song.level, SHORT_WINDOW), 0)),
        "slowly louder": _change(song, song.level, MIDDLE_WINDOW),
        "voice starts": np.maximum(voice_change, 0),
        "voice stops": np.maximum(-voice_change, 0),
    }


def _matching_bars(song: Measurements) -> np.ndarray:
    """[beats, bars] how well each beat's bar matches each bar or its neighbours. A section's bars match alike."""
    lines = song.grid.lines
    by_bar = np.maximum.reduceat(song.similarity.after(lines[:-1], MATCH_BEATS), lines[:-1], axis=1)
    matches = np.clip(by_bar - MATCH, 0, 0.5)
    widened = sliding_window_view(np.pad(matches, ((0, 0), (1, 1))), 3, axis=1).max(axis=2)
    return np.repeat(widened, np.diff(lines), axis=0)


def _blocks(song: Measurements) -> dict[str, np.ndarray]:
    """The bars on each side of the line are like each other, and unlike those on the other side."""
    return {
        f"{length} {kind} blocks": _checkerboard(song, similarity, seconds)
        for kind, similarity in (("music", song.similarity), ("harmony", song.harmony))
        for length, seconds in BLOCK_SECONDS.items()
    }


def _checkerboard(song: Measurements, similarity: Similarity, seconds: float) -> np.ndarray:
    """Foote's novelty: a tapered checkerboard kernel, slid down the diagonal of the bars' similarity."""
    lines, bars = song.grid.lines, np.arange(song.grid.bars)
    by_bar = similarity.after(lines[:-1], np.diff(lines), lines[:-1])
    np.fill_diagonal(by_bar, 0)
    bars_away = bars - bars[:, None] + 0.5
    kernel = np.sign(bars_away) * np.exp(-0.5 * (bars_away / max(seconds / song.bar_seconds, 1)) ** 2)
    kernel /= np.abs(kernel).sum(axis=1, keepdims=True)
    return standardised((kernel @ by_bar * kernel).sum(axis=1))


def _lead_in(song: Measurements) -> dict[str, np.ndarray]:
    """The band or the singer stops just before the bar line, and a cymbal marks it."""
    lines = song.grid.lines[:-1]

    def dip(values: np.ndarray) -> np.ndarray:
        around = means_between(values, 1, lines - MATCH_BEATS, lines + MATCH_BEATS)
        return around - means_between(values, 1, lines - LEAD_IN_BEATS, lines)

    brightness = -standardised(song.timbre[:, 0])
    return {
        "level dips": dip(song.level),
        "voice dips": dip(song.voice),
        "bright downbeat": brightness[lines] - means_between(brightness, 1, lines - EDGE_BEATS, lines + EDGE_BEATS),
    }


def _repeats(song: Measurements) -> dict[str, np.ndarray]:
    """A match with another place starts or ends here."""
    match_before, match_after = song.matches
    lines = song.grid.lines[:-1]
    jump = song.similarity.after(lines, EDGE_BEATS) - song.similarity.before(lines, EDGE_BEATS)
    starts = (match_after - match_before).max(axis=1)
    return {
        "repeat starts": starts,
        "repeat starts peak": _peaks(starts),
        "repeat ends": (match_before - match_after).max(axis=1),
        "sharp repeat start": (match_after * np.clip(jump, 0, 1)).max(axis=1),
        "sharp repeat end": (match_before * np.clip(-jump, 0, 1)).max(axis=1),
        "no repeat runs through": -np.minimum(match_after, match_before).max(axis=1),
    }


def _phrase_pairs(song: Measurements) -> dict[str, np.ndarray]:
    """A phrase that is played twice running is one section, with no boundary in its middle."""
    grid, bars = song.grid, np.arange(song.grid.bars)
    pairs = np.zeros((3, grid.bars))
    for seconds in PHRASE_SECONDS:
        phrase_bars = 2 ** max(1, round(np.log2(seconds / song.bar_seconds)))
        next_phrase = grid.lines[np.minimum(bars + phrase_bars, grid.bars)]
        similarity = song.similarity.after(grid.lines[:-1], next_phrase - grid.lines[:-1])
        with_next = similarity[bars, np.minimum(next_phrase, grid.lines[-1] - 1)]
        played_twice = np.where(bars + phrase_bars < grid.bars, np.maximum(with_next - MATCH, 0), 0)
        delayed = [np.pad(played_twice, (phrases * phrase_bars, 0))[: grid.bars] for phrases in range(3)]
        pairs = np.maximum(pairs, delayed)
    starts, middles, ends = pairs
    return {
        "phrase pair starts": np.maximum(starts - middles, 0),
        "phrase pair ends": np.maximum(ends - middles, 0),
        "not inside a phrase pair": -middles,
    }


def _words(song: Measurements) -> dict[str, np.ndarray]:
    singing = song.singing
    if not singing:
        return {}
    is_refrain = np.repeat(np.minimum(singing.repeats, 1), np.diff(song.grid.lines))
    refrain_change = np.abs(_change(song, is_refrain, LONG_WINDOW))
    return {
        "sung": singing.sung.astype(float),
        "words start or stop": np.diff(singing.sung, prepend=singing.sung[0]).astype(float),
        "line starts": (singing.line_starts > 0).astype(float),
        "line follows a rest": np.maximum(singing.line_starts - 1, 0),
        "refrain change": refrain_change,
        "refrain change peak": _peaks(refrain_change),
    }


def _change(song: Measurements, values: np.ndarray, seconds: float) -> np.ndarray:
    """[bars, ...] the mean of `values` [beats, ...] after each bar line, less the mean before it."""
    lines, reach = song.grid.lines[:-1], song.beats_in(seconds)
    return means_between(values, 1, lines, lines + reach) - means_between(values, 1, lines - reach, lines)


def _novelty(song: Measurements, vectors: np.ndarray, seconds: float) -> np.ndarray:
    """The size of the change at each bar line, against what is usual in this song."""
    size = np.linalg.norm(_change(song, vectors, seconds), axis=1)
    return np.log1p(size / (np.median(size) + 1e-3))


def _peaks(values: np.ndarray) -> np.ndarray:
    """How far each local maximum stands above the bars around it; 0 elsewhere."""
    around = sliding_window_view(np.pad(values, PEAK_BARS, "edge"), 2 * PEAK_BARS + 1)
    height = np.sqrt(np.maximum(values - around.mean(axis=1), 0))
    return np.where(values >= around.max(axis=1), height, 0)
