"""What the music is like just now, against the song so far: its style, and how hard the band plays."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from banwu.music.dynamics import ATTACK_WEIGHT, ENERGY_PERCENTILES, ENERGY_RANGE, LEAST_RANGE, drives
from banwu.music.hearing.hear import hear_bands
from banwu.music.hearing.spectrogram import FPS, SILENCE, amplitude
from banwu.music.style import embed, style_scores
from banwu.terms import STYLES, Meter, Style

HEARD = 6 * FPS  # frames that the style is told from
LATEST = 3 * FPS  # frames that the energy is told from: a bar or more, so that one loud hit does not count
REMEMBERED = 60  # looks, against which the latest is loud or soft: about a verse and a chorus, twice over
STYLE_MEMORY = 0.9  # share of the earlier looks' scores that lasts through another look
LOYALTY = 1.3  # times by which another style must outscore the present one, so that she does not flit between two


@dataclass(frozen=True, eq=False)
class Mood:
    likelihoods: Mapping[Style, float]  # of all five, the one to be danced first; they add up to 1
    energy: float  # 0 to 1, against the song so far
    drive: float  # 0 to 1, on one scale for all songs
    embedding: np.ndarray  # [EMBEDDING_SIZE], of unit length

    @property
    def styles(self) -> tuple[Style, ...]:
        return tuple(self.likelihoods)


class MoodFollower:
    """For one song. It expects a look every two seconds or so."""

    def __init__(self) -> None:
        self._intensities: deque[float] = deque(maxlen=REMEMBERED)
        self._scores = dict.fromkeys(STYLES, 0.0)
        self._style: Style | None = None

    def look(self, bands: np.ndarray, tempo: float, meter: Meter) -> Mood:
        """`bands` are the song's latest frames. A `tempo` of 0 is one that is not known."""
        hearing = hear_bands(bands[-HEARD:])
        for style, score in style_scores(hearing, tempo, meter).items():
            self._scores[style] = STYLE_MEMORY * self._scores[style] + score
        favoured = {style: score * (LOYALTY if style == self._style else 1) for style, score in self._scores.items()}
        styles = sorted(STYLES, key=lambda style: -favoured[style])
        likelihoods = {style: favoured[style] / sum(favoured.values()) for style in styles}
        self._style = styles[0]

        loudness = np.sqrt(np.mean(amplitude(bands[-LATEST:]) ** 2))
        attacks = hearing.onset[-LATEST:].mean()
        intensity = 20 * np.log10(max(loudness, SILENCE)) + ATTACK_WEIGHT * 20 * np.log10(max(attacks, 0.01))
        self._intensities.append(float(intensity))
        low, high = np.percentile(self._intensities, ENERGY_PERCENTILES)
        share = (intensity - (low + high) / 2) / max(high - low, LEAST_RANGE)
        energy = float(np.clip(np.mean(ENERGY_RANGE) + share * np.ptp(ENERGY_RANGE), 0, 1))
        span = np.zeros(1), np.array([hearing.duration])
        return Mood(likelihoods, energy, float(drives(hearing, *span)[0]), embed(hearing, *span)[0])
