"""The show that the ear calls for: a known song's own dance, and a live one until that is ready."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from banwu.box.ear.live_count import counted_on
from banwu.box.live.clock import Reading
from banwu.box.live.fades import INTO_DANCE
from banwu.box.live.scene import Scene, scene_of
from banwu.box.live.show import Show
from banwu.box.songs.titles import Song
from banwu.box.state.config import Settings
from banwu.ear.moments import LiveDance, Moment

STAYS_BARRED = 30.0  # seconds for which unbroken music is taken to be the `never_dance` song that was last recognised


@dataclass(frozen=True)
class _Live:
    """Its times are on the steady clock."""

    latest: LiveDance | None = None
    origin: float = 0.0  # of the ear's clock
    own_dance_from: float = math.inf  # the bar line at which the known song's own dance takes over
    barred_until: float = -math.inf
    is_barred: bool = False  # as the listener says, which looks out for the barred recordings

    def scene_at(self, clock: float) -> Scene | None:
        """None once too little of the dance is left to fade out of."""
        if not self.latest:
            return None
        start, dance = self.origin + self.latest.start, self.latest.dance
        if clock > start + dance.duration - INTO_DANCE:
            return None
        return Scene("dancing", dance=dance, reading=Reading(at=start, rate=1.0), by_ear="live")


class EarShow:
    """One thread tells it what is heard. Any may ask for the scene, and never waits."""

    def __init__(self, show: Show, settings: Callable[[], Settings]) -> None:
        self.show = show  # to which the ear is a player like any other
        self._settings = settings
        self._live = _Live()

    def follow(self, moment: Moment, origin: float, song: Song | None) -> None:
        """`origin` puts the moment on the steady clock. `song` is the one that is known, if any."""
        if moment.mode == "idle":
            self.stop()
            return
        now, live = origin + moment.time, replace(self._live, origin=origin)
        live = replace(live, is_barred=moment.barred)
        if moment.live_dance:
            live = replace(live, latest=counted_on(live.latest, moment.live_dance))
        if song:
            self.show.report(now, song, moment.position, True, moment.rate)
            barred_until = -math.inf if moment.barred else self._barred_until(now)  # the listener tells when it ends
            self._live = replace(live, own_dance_from=self._takeover(now), barred_until=barred_until)
        else:
            self._live = replace(live, own_dance_from=math.inf)
            self.show.stop()

    def stop(self) -> None:
        self._live = _Live()
        self.show.stop()

    def scene_at(self, clock: float) -> Scene:
        live, now_playing = self._live, self.show.now_playing
        known, live_scene = scene_of(now_playing, clock), live.scene_at(clock)
        if live.is_barred:
            return replace(known, mode="resting", by_ear="known" if known.song else "live", barred=True)
        if known.song:
            is_barred = known.mode == "resting" or (known.mode == "failed" and now_playing.resting)
            has_taken_over = known.dance is not None and clock >= live.own_dance_from
            if is_barred or has_taken_over or not live_scene:
                return replace(known, by_ear="known")
        if not live_scene:
            return Scene()
        if not self._settings().dancing or clock < live.barred_until:
            return Scene("resting", by_ear="live", barred=clock < live.barred_until)
        return live_scene

    def _takeover(self, now: float) -> float:
        """The first bar line after the known song's dance is ready."""
        now_playing = self.show.now_playing
        if not now_playing.dance:
            return math.inf
        if self._live.own_dance_from < math.inf:
            return self._live.own_dance_from
        shown = now + self._settings().offset_ms / 1000
        position = now_playing.reading(shown)
        return shown + (now_playing.next_bar(position) - position) / now_playing.reading.rate

    def _barred_until(self, now: float) -> float:
        return now + STAYS_BARRED if self.show.now_playing.barred else -math.inf
