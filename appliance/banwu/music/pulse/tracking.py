"""Pulse: a hearing's beats, their places in the bar, and where there is a beat or music at all."""

from dataclasses import dataclass

import numpy as np

from banwu.music.hearing.hear import COARSE_FPS, Hearing
from banwu.music.hearing.spectrogram import FPS
from banwu.music.pulse.beats import find_beats, refine
from banwu.music.pulse.meter import count_bars
from banwu.music.runs import find_runs
from banwu.terms import BEATS_PER_BAR, Meter

Span = tuple[float, float]  # seconds

HEARD = 0.1  # the likelihood above which a beat speaks for a steady pulse, and below which against
PULSE_SWITCH = 7.0  # log odds to start or stop a run of beats: a break of two bars keeps its count
FEWEST_BEATS = 6
SOUNDING = -45.0  # dB under the song's level; a run neither starts nor ends on anything quieter
MUSIC_SWITCH = 1.5 * COARSE_FPS  # a gap in the music takes three seconds of certainty
TRIPLE_DOUBT = 2.0  # log odds by which threes must fit better than fours, since most songs are in four
SLOWEST_EIGHTHS = 100.0  # beats a minute; a slower beat in compound time is the dotted quarter


@dataclass(frozen=True, eq=False)
class Pulse:
    beats: np.ndarray  # [beats] seconds, rising; all lie in `steady`. In 3/8 they are eighth notes.
    positions: np.ndarray  # [beats] 1 on a downbeat; a bar may be short, never long
    meter: Meter
    tempo: float  # beats a minute; 0 where there are no beats
    steady: tuple[Span, ...]  # where there is a beat: each from a run's first beat to a period after its last
    music: tuple[Span, ...]  # where there is music, with a beat or not; at least one span, and they cover `steady`


def track(hearing: Hearing, *, tempo: float | None = None, meter: Meter | None = None) -> Pulse:
    """Decode a hearing. A `tempo` in beats a minute picks the metrical level; a `meter` is taken as given."""
    runs = _steady_runs(hearing, tempo)
    if not runs:
        return Pulse(np.zeros(0), np.zeros(0, int), meter or "4/4", 0.0, (), _music(hearing, ()))
    compound = meter == "3/8" if meter else bool(_at(hearing.compound, np.concatenate(runs)).mean() > 0.5)
    if compound and not tempo and _tempo(runs) < 2 / 3 * SLOWEST_EIGHTHS:
        runs = [np.interp(np.arange(3 * len(run) - 2) / 3, np.arange(len(run)), run) for run in runs]
        meter = "3/8"
    downbeats = [hearing.downbeat[np.rint(run * FPS).astype(int)] for run in runs]
    given, meter = meter is not None, meter or _meter(downbeats, compound)
    size = BEATS_PER_BAR[meter]
    positions = np.concatenate([count_bars(run, size, threes=size == 4 and not given)[0] for run in downbeats])
    limits = [run[0] for run in runs[1:]] + [hearing.duration]
    steady = tuple(
        (float(run[0]), float(min(2 * run[-1] - run[-2], limit))) for run, limit in zip(runs, limits, strict=True)
    )
    return Pulse(np.concatenate(runs), positions, meter, _tempo(runs), steady, _music(hearing, steady))


def _meter(downbeats: list[np.ndarray], compound: bool) -> Meter:
    threes, fours = (sum(count_bars(run, size)[1] for run in downbeats) for size in (3, 4))
    if threes < fours + TRIPLE_DOUBT:
        return "4/4"
    return "3/8" if compound else "3/4"


def _steady_runs(hearing: Hearing, tempo: float | None) -> list[np.ndarray]:
    """The times of each run of beats that was heard, rather than merely counted on."""
    frames = find_beats(hearing.beat[: round(hearing.duration * FPS)], tempo)
    likelihood = hearing.beat[frames]
    sounding = hearing.loudness[np.minimum(frames + 2, len(hearing.loudness) - 1)] > SOUNDING
    evidence = np.clip(np.log((likelihood + 1e-3) / HEARD), -1.5, 2) - (_at(hearing.music, frames / FPS) < 0.5)
    runs = []
    for first, end in find_runs(evidence, PULSE_SWITCH):
        marked = first + np.flatnonzero((sounding & (likelihood > HEARD / 2))[first:end])
        if len(marked) >= FEWEST_BEATS:
            runs.append(refine(frames[marked[0] : marked[-1] + 1], hearing.beat))
    return runs


def _music(hearing: Hearing, steady: tuple[Span, ...]) -> tuple[Span, ...]:
    """Where the network hears music, or there is a beat. With neither, the whole song is given the benefit."""
    evidence = 2 * hearing.music - 1
    for start, end in steady:
        evidence[int(start * COARSE_FPS) : int(end * COARSE_FPS) + 1] = MUSIC_SWITCH
    runs = find_runs(evidence, MUSIC_SWITCH)
    spans = []
    for first, end in runs:
        playing = first + np.flatnonzero(evidence[first:end] > 0)
        if len(playing):
            spans.append((float(playing[0] / COARSE_FPS), min(float(playing[-1] + 1) / COARSE_FPS, hearing.duration)))
    return tuple(span for span in spans if span[1] > span[0]) or ((0.0, hearing.duration),)


def _at(coarse: np.ndarray, times: np.ndarray) -> np.ndarray:
    return coarse[(times * COARSE_FPS).astype(int)]


def _tempo(runs: list[np.ndarray]) -> float:
    """The mean of the periods near the median one."""
    periods = np.sort(np.concatenate([np.diff(run) for run in runs]))
    return float(60 / periods[np.abs(periods / periods[len(periods) // 2] - 1) < 0.08].mean())
