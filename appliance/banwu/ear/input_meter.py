"""What a technician wants to know of the cable: its level, and whether it is silent, clipping or humming."""

from collections import deque

import numpy as np

from banwu.ear.conditioning import Step
from banwu.ear.moments import MOMENTS_A_SECOND, Input
from banwu.music.hearing.spectrogram import SAMPLE_RATE

SECONDS = 2  # that are judged together; they part the mains from a bass note a hertz or two away
QUIETEST = -120.0  # dB of full scale, which stands for no signal at all
NO_SIGNAL = -80.0  # dB of full scale; music that is 40 dB too low is still 15 dB louder
NOISE_FLOOR = -55.0  # dB of full scale, under which an unchanging sound is the card's own noise
UNCHANGING = 2.0  # dB between the loudest and the quietest step
FULL_SCALE = 0.99
CLIPPED_SHARE = 0.01  # of samples at full scale; a loud master alone stays under it
MAINS = (50, 60)  # Hz
HARMONICS = 20  # of the mains, which a ground loop's buzz reaches
MAINS_DRIFT = 0.004  # share by which the mains and the card's clock may be off together
HUM_SHARE = 0.7  # of all power
HUM_EVERY = 5  # steps between two looks for hum, which comes and goes slowly


class InputMeter:
    def __init__(self) -> None:
        steps = SECONDS * MOMENTS_A_SECOND
        self._powers: deque[float] = deque(maxlen=steps)
        self._clipped: deque[float] = deque(maxlen=steps)
        self._mono: deque[np.ndarray] = deque(maxlen=steps)
        self._steps = 0
        self._mostly_hum = False

    def measure(self, step: Step) -> Input:
        self._powers.append(float(step.channels.var(axis=1).max()))
        self._clipped.append(float((np.abs(step.channels) >= FULL_SCALE).mean(axis=1).max()))
        self._mono.append(step.mono)
        self._steps += 1

        level = _decibels(sum(self._powers) / len(self._powers))
        unchanging = _decibels(max(self._powers)) - _decibels(min(self._powers)) < UNCHANGING
        silent = level < NO_SIGNAL or (unchanging and level < NOISE_FLOOR)
        if not unchanging or silent:
            self._mostly_hum = False
        elif self._steps % HUM_EVERY == 0:
            self._mostly_hum = _hum_share(np.concatenate(self._mono)) > HUM_SHARE
        clipping = sum(self._clipped) / len(self._clipped) > CLIPPED_SHARE
        return Input(level=round(level, 1), silent=silent, clipping=clipping, humming=self._mostly_hum)


def _decibels(power: float) -> float:
    return float(10 * np.log10(max(power, 10 ** (QUIETEST / 10))))


def _hum_share(mono: np.ndarray) -> float:
    """The share of the power that lies on the harmonics of either mains frequency."""
    size = SECONDS * SAMPLE_RATE
    power = np.abs(np.fft.rfft((mono - mono.mean()) * np.hanning(len(mono)), size)) ** 2
    hertz = np.fft.rfftfreq(size, 1 / SAMPLE_RATE)
    shares = []
    for mains in MAINS:
        harmonic = mains * np.clip(np.rint(hertz / mains), 1, HARMONICS)
        on_harmonic = np.abs(hertz - harmonic) <= 1 / SECONDS + MAINS_DRIFT * harmonic
        shares.append(power[on_harmonic].sum() / max(power.sum(), np.finfo(float).tiny))
    return float(max(shares))
