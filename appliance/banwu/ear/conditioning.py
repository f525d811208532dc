"""Sound as a cable gives it, made fit to hear: even steps of one channel at the networks' sample rate."""

from collections.abc import Iterator
from dataclasses import dataclass

import av
import numpy as np

from banwu.ear.moments import MOMENTS_A_SECOND
from banwu.errors import BanwuError
from banwu.music.hearing.decode import ANTIPHASE
from banwu.music.hearing.spectrogram import SAMPLE_RATE

LOWEST_RATE, HIGHEST_RATE = 4_000, 768_000  # Hz; from under a telephone's to the fastest sound card's
LOUDEST = 4.0  # times full scale; a decoder overshoots by less, and anything more is damage
PHASE_MEMORY = 0.9  # share of the channels' measured likeness that lasts from one step to the next: about a second


@dataclass(frozen=True, eq=False)
class Step:
    """The sound of one moment."""

    channels: np.ndarray  # [channels, samples], at the rate at which it came
    mono: np.ndarray  # at SAMPLE_RATE; the resampler holds about a millisecond back for the next step


class Conditioner:
    """The sample rate and the number of channels may change at any time, as when another card is plugged in."""

    def __init__(self) -> None:
        self._rate = SAMPLE_RATE
        self._resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)
        self._pending = np.zeros((1, 0), np.float32)
        self._steps = 0
        self._mono_samples = 0
        self._lost = 0  # mono samples that an earlier resampler still held, for which silence stands in
        self._products = np.zeros((1, 1))  # [channels, channels]: each channel times each other, lately
        self._signs = np.ones(1, np.float32)

    @property
    def held_back(self) -> float:
        """Seconds by which the mono sound so far ends before the last step does."""
        return self._steps / MOMENTS_A_SECOND - self._mono_samples / SAMPLE_RATE

    def steps(self, samples: np.ndarray, rate: int) -> Iterator[Step]:
        """The steps that `samples` [channels, n] complete. What is left over waits for the next call."""
        if samples.ndim != 2 or len(samples) == 0:
            raise BanwuError(f"sound must have the shape [channels, samples], not {list(samples.shape)}")
        if not LOWEST_RATE <= rate <= HIGHEST_RATE:
            raise BanwuError(f"the sample rate must be {LOWEST_RATE} to {HIGHEST_RATE} Hz, not {rate}")
        if (len(samples), rate) != (len(self._pending), self._rate):
            self._change_format(len(samples), rate)
        finite = np.clip(np.nan_to_num(samples), -LOUDEST, LOUDEST).astype(np.float32, copy=False)
        self._pending = np.concatenate([self._pending, finite], axis=1)
        while self._pending.shape[1] >= self._step_size():
            channels, self._pending = np.split(self._pending, [self._step_size()], axis=1)
            mono = self._resampled(self._mixed(channels))
            self._steps += 1
            self._mono_samples += len(mono)
            yield Step(channels, mono)

    def _step_size(self) -> int:
        """Where a step is no whole number of samples, its size varies so that the clock does not drift."""
        return (self._steps + 1) * self._rate // MOMENTS_A_SECOND - self._steps * self._rate // MOMENTS_A_SECOND

    def _change_format(self, channels: int, rate: int) -> None:
        """The unfinished step becomes silence of the same length, so that the clock goes on evenly."""
        self._pending = np.zeros((channels, self._pending.shape[1] * rate // self._rate), np.float32)
        self._rate = rate
        self._lost = max(round(self.held_back * SAMPLE_RATE), 0)
        self._resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)
        self._products = np.zeros((channels, channels))
        self._signs = np.ones(channels, np.float32)

    def _mixed(self, channels: np.ndarray) -> np.ndarray:
        """The mean of the channels, with any that would cancel the loudest turned over."""
        centred = channels - channels.mean(axis=1, keepdims=True)
        self._products = PHASE_MEMORY * self._products + centred @ centred.T
        powers = self._products.diagonal()
        loudest = int(powers.argmax())
        shared = 2 * self._products[loudest] * self._signs * self._signs[loudest]
        added, subtracted = powers[loudest] + powers + shared, powers[loudest] + powers - shared
        self._signs[subtracted > ANTIPHASE * added] *= -1
        return self._signs @ channels / len(channels)

    def _resampled(self, mono: np.ndarray) -> np.ndarray:
        frame = av.AudioFrame.from_ndarray(mono[None], format="flt", layout="mono")
        frame.sample_rate = self._rate
        blocks = [block.to_ndarray()[0] for block in self._resampler.resample(frame)]
        lost, self._lost = np.zeros(self._lost, np.float32), 0
        return np.concatenate([lost, *blocks])
