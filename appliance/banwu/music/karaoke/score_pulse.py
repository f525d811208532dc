"""The beats that a score gives, and whether they are those of the recording beside it."""

import numpy as np

from banwu.music.hearing.features import pool
from banwu.music.hearing.hear import COARSE_FPS, Hearing
from banwu.music.hearing.spectrogram import FPS
from banwu.music.karaoke.midi import DRUMS, Score
from banwu.music.labels import Labels
from banwu.music.pulse.tracking import Pulse
from banwu.terms import BEATS_PER_BAR

ON_GRID = 0.3  # how far the notes gather on divisions of the beat: 1 if quantised, 0 if played with no click
STRONGER = 1.35  # times the weight of the beat or the downbeat that another place must have to discredit it
DANCEABLE = (45, 210)  # beats a minute; a score outside this is counted in halves or doubles
LABEL_SLACK = 0.12  # of the logarithm: how far a labelled tempo may be from the score's, its half or its double
LONGEST_SHIFT = 60.0  # seconds by which a recording may start before or after its score
SAME_HARMONY, SAME_ATTACKS = 0.3, 0.1  # correlations, the second in each third of the song


def score_pulse(score: Score, shift: float, duration: float, labels: Labels) -> Pulse | None:
    """None where the notes take no notice of the file's own beats, or a label's tempo does not."""
    beats, positions, starts = score.beats + shift, score.positions, score.notes["start"] + shift
    if not _keeps_its_beat(score):
        return None
    meter = labels.meter or score.meter
    size, written = BEATS_PER_BAR[meter], 60 / np.median(np.diff(beats))
    wanted = labels.tempo or float(np.clip(written, *DANCEABLE))
    octaves = np.log2(wanted / written)
    if labels.tempo and abs(octaves - round(octaves)) > LABEL_SLACK:
        return None
    if not labels.tempo:
        octaves = np.sign(octaves) * np.ceil(abs(octaves)) if meter == "4/4" else 0
    factor = 2.0 ** round(float(octaves))
    first = max(np.searchsorted(beats, starts.min() + 0.05, "right") - 1, 0)
    if factor != 1 or meter != score.meter:
        downbeat = first - (positions[first] - 1)
        starts_with_a_pickup = positions[first] > 1
        if starts_with_a_pickup and score.meter == meter:
            downbeat += size
        counts = np.arange(np.ceil(-downbeat * factor), (len(beats) - 1 - downbeat) * factor + 1e-6)
        beats = np.interp(downbeat + counts / factor, range(len(beats)), beats)
        positions = counts.astype(int) % size + 1
        first = max(np.searchsorted(beats, starts.min() + 0.05, "right") - 1, 0)
    first = max(first, np.searchsorted(beats, 0))
    last = min(np.searchsorted(beats, min(starts.max(), duration - 0.1) + 0.05), len(beats) - 1)
    if last - first < size:
        return None
    steady = (float(beats[first]), min(float(beats[last]), duration))
    music = (steady[0], max(steady[1], min(float(score.notes["end"].max()) + shift, duration)))
    counted = slice(first, last)
    return Pulse(beats[counted], (positions[counted] - 1) % size + 1, meter, written * factor, (steady,), (music,))


def _keeps_its_beat(score: Score) -> bool:
    """Many files were played in with no click, or start on the wrong beat of their own bars."""
    notes = score.notes
    starts, ends = (np.interp(notes[edge], score.beats, np.arange(len(score.beats))) for edge in ("start", "end"))
    if max(np.cos(2 * np.pi * division * starts).mean() for division in (2, 3, 4)) < ON_GRID:
        return False
    # Long notes, low notes and the bass drum gather on the beat, and most of all on the downbeat.
    low = notes["pitch"] < np.where(notes["program"] == DRUMS, 37, 48)
    weights = np.where(notes["program"] == DRUMS, 0.2, np.minimum(ends - starts, 4)) + low
    beats, quarters = np.divmod(np.rint(starts * 4).astype(int), 4)
    in_beat = np.bincount(quarters, weights)
    in_bar = np.bincount(score.positions[beats] - 1, weights * (quarters == 0))
    return bool(in_beat[0] * STRONGER >= in_beat.max() and in_bar[0] * STRONGER >= in_bar.max())


def find_shift(score: Score, hearing: Hearing) -> float | None:
    """Seconds to add to the score's times to meet the recording, in any key. None where they are not the same."""
    frames = np.rint(score.notes["start"] * FPS).astype(int)
    attacks = np.convolve(np.sqrt(np.bincount(frames, score.notes["velocity"])), [0.5, 1, 0.5])[1:]
    pitched = score.notes[score.notes["program"] != DRUMS]
    changes = np.zeros((int(score.notes["end"].max() * FPS) + 2, 12))
    for edge, sign in (("start", 1), ("end", -1)):
        np.add.at(changes, ((pitched[edge] * FPS).astype(int), pitched["pitch"] % 12), sign)
    chroma = pool(np.minimum(changes.cumsum(axis=0), 1), FPS // COARSE_FPS)

    shifts = np.arange(-LONGEST_SHIFT * FPS, LONGEST_SHIFT * FPS + 1).astype(int)
    coarse = np.arange(-LONGEST_SHIFT * COARSE_FPS, LONGEST_SHIFT * COARSE_FPS + 1).astype(int)
    keys = [_correlate(hearing.chroma, np.roll(chroma, key, axis=1), coarse) for key in range(12)]
    harmony = np.interp(shifts / FPS, coarse / COARSE_FPS, max(keys, key=np.max))
    best = (harmony + _correlate(hearing.onset[:, None], attacks[:, None], shifts)).argmax()
    # A recording that drifts from its score agrees with it only for a while.
    for third in np.array_split(np.arange(frames.min(), frames.max() + 3), 3):
        heard = hearing.onset.take(third + shifts[best], mode="clip")
        if _correlate(heard[:, None], attacks.take(third, mode="clip")[:, None], np.array([0]))[0] < SAME_ATTACKS:
            return None
    return float(shifts[best] / FPS) if harmony[best] >= SAME_HARMONY else None


def _correlate(heard: np.ndarray, written: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    """The correlation of two [frames, features] at each shift of the second, in frames."""
    heard, written = heard - heard.mean(axis=0), written - written.mean(axis=0)
    size = 1 << int(len(heard) + len(written) + np.abs(shifts).max()).bit_length()
    spectrum = (np.fft.rfft(heard, size, axis=0) * np.fft.rfft(written, size, axis=0).conj()).sum(axis=1)
    return np.fft.irfft(spectrum, size)[shifts] / (np.linalg.norm(heard) * np.linalg.norm(written) + 1e-9)
