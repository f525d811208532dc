"""The machine of modes: `known` while the sound matches a print, `live` for any other music, and otherwise `idle`."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from banwu.choreo.brief import Brief
from banwu.choreo.plan import Place as StagePlace
from banwu.ear.band import Band
from banwu.ear.conditioning import Conditioner, Step
from banwu.ear.input_meter import InputMeter
from banwu.ear.live_dancer import LiveDancer
from banwu.ear.moments import MOMENTS_A_SECOND, Beat, Input, LiveDance, Mode, Moment
from banwu.ear.promises import Promises
from banwu.errors import BanwuError
from banwu.library.move import MoveLibrary
from banwu.music.prints.finder import Place
from banwu.music.pulse.tracking import Pulse

HANDOVER = 4.0  # seconds for which a live dance goes on in a known song, while the box makes that song's own

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Song:
    id: str
    pulse: Pulse | None


class Listener:
    def __init__(
        self,
        find_song: Callable[[np.ndarray], Place | None],
        pulse_of: Callable[[str], Pulse | None],
        moves: Callable[[], MoveLibrary],
        brief: Brief,
        is_barred: Callable[[Mode], bool] = lambda _: False,
    ) -> None:
        """`find_song` is given all the sound, as mono blocks at SAMPLE_RATE, and says where in which song each ends.

        `pulse_of` gives a known song's beats. Where it has none, they are predicted as for any other music.
        `moves` is asked at the start of each stretch of live music, and `is_barred` for each moment.
        """
        self.brief = brief  # it may be replaced at any time
        self._find_song, self._pulse_of, self._moves = find_song, pulse_of, moves
        self._is_barred = is_barred
        self._conditioner, self._meter = Conditioner(), InputMeter()
        self._band, self._promises = Band(), Promises()
        self._moments = 0
        self._song: _Song | None = None  # the last that was known
        self._dancer: LiveDancer | None = None
        self._undanceable: Brief | None = None  # it is tried again after the next silence
        self._live_at = 0.0  # the last moment of `live`
        self._places: list[StagePlace] = []  # where a live dance has left the dancers; empty after a known song

    def feed(self, samples: np.ndarray, rate: int) -> list[Moment]:
        """Take the next float32 `samples` [channels, n], and give a moment for each 0.1 s that they complete."""
        moments = (self._moment(step) for step in self._conditioner.steps(samples, rate))
        return [replace(moment, barred=self._is_barred(moment.mode)) for moment in moments]

    def _moment(self, step: Step) -> Moment:
        self._moments += 1
        now = self._moments / MOMENTS_A_SECOND
        signal = self._meter.measure(step)
        self._band.add(step.mono)
        place = self._find_song(step.mono)
        if place:
            return self._known(now, signal, place)
        self._band.follow(signal)
        if self._band.playing:
            return self._live(now, signal)
        return self._idle(now, signal)

    def _idle(self, now: float, signal: Input) -> Moment:
        if self._dancer:
            self._places = self._dancer.places(now)
        self._dancer = self._song = self._undanceable = None
        return Moment(now, "idle", signal)

    def _live(self, now: float, signal: Input) -> Moment:
        self._live_at = now
        return Moment(now, "live", signal, beats=self._predicted_beats(now), live_dance=self._live_dance(now))

    def _known(self, now: float, signal: Input, place: Place) -> Moment:
        if not self._song or self._song.id != place.song:
            self._song = _Song(place.song, self._pulse_of(place.song))
        self._places = []
        self._band.note_known_song()
        if now - self._live_at > HANDOVER:
            self._dancer = None
        if self._dancer or not self._song.pulse:
            self._band.follow(signal)

        position = place.position + self._conditioner.held_back * place.rate
        if self._song.pulse:
            beats = self._promises.from_song(now, self._song.pulse, position, place.rate)
        else:
            beats = self._predicted_beats(now)
        live_dance = self._live_dance(now) if self._dancer else None
        return Moment(now, "known", signal, place.song, position, place.rate, beats, live_dance)

    def _predicted_beats(self, now: float) -> tuple[Beat, ...]:
        return self._promises.from_forecast(now, self._band.pulse) if self._band.pulse else ()

    def _live_dance(self, now: float) -> LiveDance | None:
        """Listening goes on under a brief that cannot be danced, such as one that bans every move."""
        band = self._band
        if not band.playing or self.brief == self._undanceable:
            return None
        try:
            if not self._dancer:
                self._dancer = LiveDancer(self._moves(), self.brief, band.mood(), now, self._places)
            if not self._dancer.is_due(now, band.pulse, self.brief):
                return None
            return self._dancer.renew(now, band.pulse, band.mood(), self.brief)
        except BanwuError as error:
            log.warning("music cannot be danced live: %s", error)
            self._dancer, self._undanceable = None, self.brief
            return None
