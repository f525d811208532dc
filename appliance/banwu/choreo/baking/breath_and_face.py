"""What a dancer does whatever the move: breathing, blinking and singing along."""

from collections.abc import Sequence

import numpy as np

from banwu.choreo.dance import FPS
from banwu.choreo.sung_words import syllable_starts
from banwu.motion import quaternion as q
from banwu.motion.rig import TURN, Rig
from banwu.motion.skeleton import CHANNEL
from banwu.motion.smoothing import blurred
from banwu.terms import LyricLine

BREATH = 4.0  # seconds
BREATH_PITCH, BREATH_ROLL = np.radians(1.6), np.radians(1.2)  # of the chest; a quarter turn apart, so it never stops
BLINK = np.array([0.5, 1, 1, 0.6, 0.25])  # frame by frame
BLINK_GAPS = (2.0, 5.0)  # seconds
MOUTH_OPEN, MOUTH_SHUT_SHARE = 0.75, 0.25  # how wide; and the share of a syllable, up to 0.1 s, in which it closes


def enliven(rig: Rig, frames: range, lyrics: Sequence[LyricLine], dancer: int) -> None:
    """The rig holds these frames of the song."""
    phase = 2 * np.pi * np.arange(frames.start, frames.stop, dtype=np.float32) / (FPS * BREATH) + dancer
    breath = q.from_angles(np.stack([BREATH_PITCH * np.sin(phase), 0 * phase, BREATH_ROLL * np.cos(phase)], 1))
    rig.turns[:, TURN["chest"]] = q.multiply(rig.turns[:, TURN["chest"]], breath)

    eyelids = _blinking(frames, dancer)
    for channel, curve in {"leftBlink": eyelids, "rightBlink": eyelids, "mouth": _singing(frames, lyrics)}.items():
        np.maximum(rig.channels[:, CHANNEL[channel]], curve, out=rig.channels[:, CHANNEL[channel]], casting="unsafe")


def _blinking(frames: range, dancer: int) -> np.ndarray:
    gaps = np.random.default_rng(dancer).uniform(*BLINK_GAPS, int(frames.stop / FPS / BLINK_GAPS[0]) + 1)
    blinks = np.bincount((FPS * gaps.cumsum()).astype(int), minlength=frames.stop)
    return np.convolve(blinks[frames.start : frames.stop], BLINK)[: len(frames)]


def _singing(frames: range, lyrics: Sequence[LyricLine]) -> np.ndarray:
    """Open for each syllable and shut between. Text that is timed as a whole has its syllables spread evenly."""
    mouth = np.zeros(len(frames))
    for sung in (syllable for line in lyrics for syllable in line.syllables):
        if FPS * sung.end < frames.start or FPS * sung.start > frames.stop:
            continue
        count = max(len(syllable_starts(sung.text)), 1)
        length = (sung.end - sung.start) / count
        for start in (sung.start + n * length for n in range(count)):
            end = start + length - min(MOUTH_SHUT_SHARE * length, 0.1)
            opens, shuts = (max(round(FPS * time) - frames.start, 0) for time in (start, end))
            mouth[opens:shuts] = MOUTH_OPEN
    return blurred(mouth, 1)
