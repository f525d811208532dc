"""Cutting what the box hears into stretches of music. Of talk and silence, nothing is kept."""

from dataclasses import dataclass

import numpy as np

from banwu.ear.conditioning import Conditioner
from banwu.ear.moments import MOMENTS_A_SECOND, Moment
from banwu.music.live.recent import RecentSound
from banwu.music.prints.notes import Semitones

GAP = 2.5  # seconds without music that end a song; a break within one is shorter
OVERRUN = 1.5  # seconds at the end that are left out: the listener takes that long to notice that talk has begun
SHORTEST, LONGEST = 45.0, 600.0  # seconds; less is an advert or a skipped song, and more is several songs in one


@dataclass(frozen=True)
class Recognition:
    song: str
    ahead: float  # seconds by which the song's own time was ahead of the stretch's
    rate: float


@dataclass(frozen=True, eq=False)
class Stretch:
    bands: np.ndarray  # the spectrogram, of which a hearing is made
    semitones: np.ndarray  # the amplitudes of which a print is made
    seconds: float
    known_share: float  # of its time, in which it was a known song or a barred recording
    recognitions: tuple[Recognition, ...]  # the first of each song
    slip: float  # seconds between the most and the least that a known song was ahead: a seek or a pause shows in it
    faulty_share: float  # of its time, in which the input clipped or hummed


class StretchCutter:
    def __init__(self) -> None:
        self._conditioner = Conditioner()
        self._growing: _GrowingStretch | None = None

    def note_lost_sound(self) -> None:
        """A song with a piece missing would be learnt with its beats out of place."""
        if self._growing:
            self._growing.is_whole = False

    def feed(self, samples: np.ndarray, rate: int, moments: list[Moment]) -> list[Stretch]:
        """Take the sound that the listener was fed, with what it said. Return the stretches that have ended."""
        ended = []
        for step, moment in zip(self._conditioner.steps(samples, rate), moments, strict=True):
            if not self._growing and moment.mode != "idle":
                self._growing = _GrowingStretch()
            if not self._growing:
                continue
            self._growing.add(step.mono, moment)
            if self._growing.has_ended:
                if self._growing.is_whole and SHORTEST <= self._growing.music_seconds <= LONGEST:
                    ended.append(self._growing.finished())
                self._growing = None
        return ended


class _GrowingStretch:
    def __init__(self) -> None:
        self.is_whole = True
        self._spectrogram, self._semitone_meter = RecentSound(), Semitones()
        self._frames: list[tuple[np.ndarray, np.ndarray]] = []  # each moment's bands and semitones
        self._moments = self._known_moments = self._faulty_moments = self._moments_to_last_music = 0
        self._recognitions: dict[str, Recognition] = {}
        self._aheads: list[float] = []  # of each moment of a known song

    @property
    def has_ended(self) -> bool:
        return self._moments - self._moments_to_last_music >= GAP * MOMENTS_A_SECOND

    @property
    def music_seconds(self) -> float:
        return self._moments_to_last_music / MOMENTS_A_SECOND - OVERRUN

    def add(self, mono: np.ndarray, moment: Moment) -> None:
        self._moments += 1
        if moment.mode != "idle":
            self._moments_to_last_music = self._moments
        if self.music_seconds > LONGEST:  # it will not be learnt, and may go on all evening
            self._frames.clear()
            return
        if moment.song or moment.barred:
            self._known_moments += 1
        if moment.mode != "idle" and (moment.input.clipping or moment.input.humming):
            self._faulty_moments += 1
        if moment.song and moment.position is not None and moment.rate:
            ahead = moment.position - self._moments / MOMENTS_A_SECOND
            self._aheads.append(ahead)
            self._recognitions.setdefault(moment.song, Recognition(moment.song, ahead, moment.rate))
        music = np.zeros_like(mono) if moment.mode == "idle" else mono
        self._frames.append((self._new_bands(music), self._semitone_meter.feed(music)))

    def finished(self) -> Stretch:
        bands, semitones = zip(*self._frames[: round(self.music_seconds * MOMENTS_A_SECOND)], strict=True)
        return Stretch(
            bands=np.concatenate(bands),
            semitones=np.concatenate(semitones),
            seconds=self.music_seconds,
            known_share=self._known_moments / self._moments_to_last_music,
            recognitions=tuple(self._recognitions.values()),
            slip=max(self._aheads, default=0.0) - min(self._aheads, default=0.0),
            faulty_share=self._faulty_moments / self._moments_to_last_music,
        )

    def _new_bands(self, mono: np.ndarray) -> np.ndarray:
        frames_before = self._spectrogram.frames
        self._spectrogram.add(mono)
        recent = self._spectrogram.bands
        return recent[len(recent) - (self._spectrogram.frames - frames_before) :].copy()
