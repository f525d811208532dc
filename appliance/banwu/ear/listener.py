"""The machine of modes: `known` while the sound matches a print, `live` for any other music, and otherwise `idle`."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from banwu.choreo.brief import Brief
from banwu.choreo.plan import Place
from banwu.ear.band import Band
from banwu.ear.conditioning import Conditioner, Step
from banwu.ear.input_meter import InputMeter
from banwu.ear.live_dancer import LiveDancer
from banwu.ear.moments import MOMENTS_A_SECOND, Input, LiveDance, Moment
from banwu.ear.promises import Promises, SongBeats
from banwu.library.move import MoveLibrary


class SongPlace(Protocol):
    @property
    def song(self) -> str: ...
    @property
    def position(self) -> float: ...
    @property
    def rate(self) -> float: ...


class Listener:
    def __init__(
        self,
        find_song: Callable[[np.ndarray], SongPlace | None],
        beats_of: Callable[[str], SongBeats | None],
        moves: Callable[[], MoveLibrary],
        brief: Brief,
    ) -> None:
        """`find_song` is given all the sound, as mono blocks at SAMPLE_RATE, and says where in which song each ends.

        `beats_of` is asked each time that a song is found. Where it has none, the song's beats are predicted.
        `moves` is asked at the start of each stretch of live music.
        """
        self.brief = brief  # it may be replaced at any time
        self._find_song, self._beats_of, self._moves = find_song, beats_of, moves
        self._conditioner, self._meter = Conditioner(), InputMeter()
        self._band, self._promises = Band(), Promises()
        self._moments = 0
        self._song: str | None = None
        self._song_beats: SongBeats | None = None
        self._dancer: LiveDancer | None = None
        self._places: list[Place] = []  # where the last live dance left the dancers, unless a song has moved them since

    def feed(self, samples: np.ndarray, rate: int) -> list[Moment]:
        """Take the next float32 `samples` [channels, n], and give a moment for each 0.1 s that they complete."""
        return [self._moment(step) for step in self._conditioner.steps(samples, rate)]

    def _moment(self, step: Step) -> Moment:
        self._moments += 1
        now = self._moments / MOMENTS_A_SECOND
        signal = self._meter.measure(step)
        self._band.add(step.mono)
        place = self._find_song(step.mono)
        if place:
            self._dancer, self._places = None, []
            return self._known(now, signal, place)

        self._song = None
        self._band.follow(signal)
        if not self._band.playing:
            if self._dancer:
                self._places = self._dancer.places(now)
                self._dancer = None
            return Moment(now, "idle", signal)
        beats = self._promises.from_pulse(now, self._band.pulse) if self._band.pulse else ()
        return Moment(now, "live", signal, beats=beats, live_dance=self._live_dance(now))

    def _known(self, now: float, signal: Input, place: SongPlace) -> Moment:
        if place.song != self._song:
            self._song, self._song_beats = place.song, self._beats_of(place.song)
        position = place.position + self._conditioner.held_back * place.rate
        if self._song_beats:
            beats = self._promises.from_song(now, self._song_beats, position, place.rate)
        else:
            self._band.follow(signal)
            beats = self._promises.from_pulse(now, self._band.pulse) if self._band.pulse else ()
        return Moment(now, "known", signal, place.song, position, place.rate, beats)

    def _live_dance(self, now: float) -> LiveDance | None:
        band = self._band
        if not self._dancer:
            self._dancer = LiveDancer(self._moves(), self.brief, band.mood(), now, self._places)
        if not self._dancer.is_due(now, band.pulse):
            return None
        return self._dancer.renew(now, band.pulse, band.mood(), self.brief)
