"""Looking out for a few recordings that must never be missed, wherever in them the sound begins.

It works beside the finder and owes it nothing, so another song that fits as well cannot hide one of these.
"""

from collections.abc import Mapping

import numpy as np

from banwu.music.prints.excerpt import SEARCH_ROWS, Alignment, Excerpt, Fit
from banwu.music.prints.songprint import ROW_FPS, Print
from banwu.music.prints.sweep import Sweep

TRIED = 2  # of the sweep's best places, at each look
# A likeness over s seconds is beyond chance above FLOOR + SPREAD / sqrt(s): a little over the best that strangers gave.
FLOOR, SPREAD = 0.08, 0.29
SHORTEST_PROOF = 1.5  # seconds
RECENT_ROWS = 2 * ROW_FPS
STILL_THERE = 0.13  # likeness over the recent rows; chance seldom gives it at one given place

# Seconds of other music after which a recording is taken to be over. Until then, a singer may be drowning it.
FIRST_PATIENCE = 3.0  # it grows for as long as the recording is heard, so a false match costs little
LONGEST_PATIENCE = 10.0
AFTER_A_BREAK = 4.0  # in which a recording that was only paused is found again
AFTER_THE_END = 2.0  # in which an earlier verse is found, where the place was wrongly taken for the last


class Lookout:
    def __init__(self) -> None:
        self._prints: Mapping[str, Print] = {}
        self._sweep = Sweep({})
        self._held: Alignment | None = None
        self._first_heard = 0.0  # on the listener's clock
        self._patience = 0.0  # seconds

    @property
    def song(self) -> str | None:
        """The recording that is playing, or that may be paused."""
        return self._held.song if self._held else None

    def look_for(self, prints: Mapping[str, Print]) -> None:
        self._prints, self._sweep = prints, Sweep(prints)
        if self.song not in prints:
            self._held = None

    def look(self, excerpt: Excerpt) -> None:
        """It must be given an excerpt a few times a second."""
        places = self._sweep.best(excerpt, TRIED)
        held = self._held
        if held and self._fits_now(excerpt.fit(held, self._trace(held)), excerpt.end):
            self._hold(excerpt.refine(held, self._trace(held), SEARCH_ROWS), excerpt.end)
            return
        for place in places:
            proven = self._proven(excerpt, place)
            if proven:
                self._hold(proven, excerpt.end)
                return

    def pass_time(self, seconds: float, is_music: bool) -> None:
        """Silence and talk do not use up its patience, since the recording may go on after them."""
        self._patience = self._patience - seconds if is_music else min(self._patience, AFTER_A_BREAK)
        if self._patience <= 0:
            self._held = None

    def _proven(self, excerpt: Excerpt, place: Alignment) -> Alignment | None:
        trace = self._trace(place)
        for rows in (SEARCH_ROWS, 2 * SEARCH_ROWS):
            place = excerpt.refine(place, trace, rows)
            fit = excerpt.fit(place, trace)
            chance = FLOOR + SPREAD / np.sqrt(np.maximum(fit.seconds, SHORTEST_PROOF))
            is_beyond_chance = ((fit.likeness > chance) & (fit.seconds >= SHORTEST_PROOF)).any()
            if is_beyond_chance and self._fits_now(fit, excerpt.end):
                return place
        return None

    def _fits_now(self, fit: Fit, now: float) -> bool:
        song_sounds = fit.seconds[RECENT_ROWS - 1] >= RECENT_ROWS / ROW_FPS / 2
        return bool(song_sounds and fit.over(RECENT_ROWS) > STILL_THERE and self._seconds_left(fit.alignment, now) > 0)

    def _hold(self, place: Alignment, now: float) -> None:
        if not self._held:
            self._first_heard = now
        self._held = place
        earned = FIRST_PATIENCE + now - self._first_heard
        self._patience = min(earned, LONGEST_PATIENCE, self._seconds_left(place, now) + AFTER_THE_END)

    def _seconds_left(self, place: Alignment, now: float) -> float:
        return (self._prints[place.song].duration - place.position_at(now)) / place.rate

    def _trace(self, place: Alignment) -> np.ndarray:
        return self._prints[place.song].traces[place.track]
