"""Where the counts fall in a capture: by its music, by a given tempo, or by its own pulse."""

from dataclasses import replace

import numpy as np
from scipy.signal import welch

from banwu.library.capture.request import Measure, Music
from banwu.motion import quaternion as q
from banwu.motion.retarget.figure import Figure
from banwu.motion.smoothing import blurred

TEMPI = np.arange(60, 180, 0.1)  # counts a minute
USUAL_TEMPO, TEMPO_SPREAD = 110.0, 0.45  # and the deviation of its logarithm
STEADY_SPAN = 12.0  # seconds over which a dancer with no music is taken to keep time
SLACK = 0.3  # counts by which a capture may start late or end early, and still have the count
SPECTRUM_SIZE = 4096  # frames that each span is padded to, which resolves half a count a minute
CLEAR_PHASE = 0.12  # of the greatest strength that a pulse can have


def arrivals(figure: Figure) -> np.ndarray:
    """[frames], about 0: how much slower the body is than just before and after. Movement lands on a count."""
    speed = q.length(np.gradient(figure.places, axis=0)).mean(1)[:, 0]
    around = blurred(speed, round(0.6 * figure.fps))
    return (around - speed) / (around + 0.2 * speed.mean() + 1e-6)


def estimate_tempo(pulse: np.ndarray, fps: float) -> tuple[float, float]:
    """Counts a minute, and how sure that is, 0 to 1: the share of the pulse that repeats at that tempo or twice it."""
    rates, power = _spectrum(pulse, fps)
    half, own, twice = (np.interp(times * TEMPI, rates, power) for times in (0.5, 1, 2))
    scores = (own + 0.5 * twice + 0.3 * half) * np.exp(-0.5 * (np.log(TEMPI / USUAL_TEMPO) / TEMPO_SPREAD) ** 2)
    if not scores.any():
        return USUAL_TEMPO, 0.0
    tempo = TEMPI[scores.argmax()]
    near = TEMPI[np.abs(TEMPI - tempo) < 0.02 * tempo]  # the whole capture tells these apart, if it keeps strict time
    tempo = near[np.argmax([abs(_phasor(pulse, np.arange(len(pulse)) / fps * each / 60)) for each in near])]
    band = rates > 0.75 * TEMPI[0]
    on = np.abs(rates[:, None] / tempo - (1, 2)).min(1) < 0.06
    chance = on[band & (rates < 2.5 * tempo)].mean()
    sure = (power[on].sum() / power[band].sum() - chance) / (0.7 - chance) * min(len(pulse) / fps / STEADY_SPAN, 1)
    return round(float(tempo), 1), float(np.clip(sure, 0, 1))


def _spectrum(pulse: np.ndarray, fps: float) -> tuple[np.ndarray, np.ndarray]:
    """Rates in counts a minute, and the pulse's power at each."""
    span = min(round(STEADY_SPAN * fps), len(pulse))
    window = np.hanning(span + 2)[1:-1]
    overlap = span - max(span // 2, 1)
    _, power = welch(
        pulse.astype(float), window=window, noverlap=overlap, nfft=SPECTRUM_SIZE, detrend=False, return_onesided=False
    )
    rates = 60 * fps * np.fft.rfftfreq(SPECTRUM_SIZE)
    return rates, power[: len(rates)]


def even_measures(pulse: np.ndarray, fps: float, tempo: float, bar: int, from_start: bool) -> list[Measure]:
    """At a steady tempo: from the capture's first frame, or from the first count on which its movement lands."""
    period = 60 / tempo
    phase = 0 if from_start else np.angle(_phasor(pulse, np.arange(len(pulse)) / fps / period)) / (2 * np.pi)
    first = period * ((phase + SLACK) % 1 - SLACK)
    counts = first + period * np.arange(bar * (int(len(pulse) / fps / period / bar) + 2)).reshape(-1, bar)
    return [Measure(tuple(row), row[-1] + period) for row in counts.tolist()]


def lag_behind(pulse: np.ndarray, fps: float, counts: np.ndarray) -> float:
    """Seconds by which the movement lands after the counts, where it clearly keeps one distance from them."""
    times = np.arange(len(pulse)) / fps
    inside = (times > counts[0]) & (times < counts[-1])
    if not inside.any():
        return 0.0
    phasor = _phasor(pulse[inside], np.interp(times[inside], counts, np.arange(len(counts))))
    if abs(phasor) <= max(CLEAR_PHASE, 1.2 / np.sqrt(inside.sum() / fps)) * np.abs(pulse[inside]).sum():
        return 0.0
    return float(np.angle(phasor) / (2 * np.pi) * np.median(np.diff(counts)))


def on_capture_clock(music: Music, start: float) -> list[Measure]:
    return [
        replace(measure, counts=tuple(count - start for count in measure.counts), end=measure.end - start)
        for measure in music.measures
    ]


def _phasor(pulse: np.ndarray, counts: np.ndarray) -> complex:
    return complex(pulse @ np.exp(2j * np.pi * counts))
