"""Which windows of a capture become moves: its bars and phrases, its fills, and its pinned routines."""

import math
from collections import Counter
from itertools import groupby

import numpy as np

from banwu.errors import BanwuError
from banwu.library.capture.counted_motion import EASY_SEAMS, CountedMotion, SeamLimits
from banwu.library.capture.request import PinRequest
from banwu.library.capture.tagging import Tagger
from banwu.library.move import FILL_DURATIONS, Move, Pin, Role

PHRASES = (1, 2, 4, 8)  # bars
NEAR_DURATION = 0.1  # share of its duration that a fill may gain or lose to end on a bar line
MOST_SHORT_FILLS = 4  # of each duration under a phrase's length, from one capture: its bars do the same work
STILL = 0.02  # metres that the mean joint covers in a count, below which nothing is danced
FROZEN = 0.001  # and below which a capture is not even an idle


def _phrase_name(first: int, bars: int) -> str:
    return f"bar{first + 1}" if bars == 1 else f"bars{first + 1}-{first + bars}"


class Cutter:
    def __init__(self, motion: CountedMotion, tagger: Tagger) -> None:
        self.motion = motion
        self.tagger = tagger
        self.timing = tagger.timing
        self.styles = tagger.styles()
        self.moves: dict[str, Move] = {}
        self._limits = EASY_SEAMS
        self._bars = len(self.timing.counts) // self.timing.bar
        self._faults: dict[int, str] = {}  # why each bar is no move on its own
        self._used = np.zeros(len(self.timing.measures), bool)

    def dropped(self) -> Counter[str]:
        return Counter(fault for bar, fault in self._faults.items() if not self._used[bar])

    def cut(self, limits: SeamLimits) -> None:
        self._limits, self._faults = limits, {}
        self.moves.clear()
        self._used[:] = False
        self._cut_phrases()
        self._cut_fills()
        if not self.moves and not self.motion.fault(0, len(self.timing.counts), limits):
            idle = self.motion.cut(0, self.tagger.tags("idle", "idle", 0, len(self.timing.counts), self.styles))
            if self._bars and FROZEN < idle.vigour < STILL:
                self._keep(idle, 0)

    def _cut_phrases(self) -> None:
        """Each bar, and each phrase that starts on a multiple of its length in its part of the music."""
        bar = self.timing.bar
        for _, group in groupby(range(self._bars), lambda index: self.timing.measures[index].part):
            part = list(group)
            for length in PHRASES:
                for first in part[: max(len(part) - length + 1, 0) : length]:
                    fault = self._try(_phrase_name(first, length), "dance", first * bar, length * bar)
                    if fault and length == 1:
                        self._faults[first] = fault
        for left_out in self._faults:  # a turn across a bar line may lie whole in a phrase that starts elsewhere
            for length in PHRASES[1:3]:
                for first in range(left_out, left_out - length, -1):
                    fits = 0 <= first <= self._bars - length
                    if fits and not self._used[left_out]:
                        self._try(_phrase_name(first, length), "dance", first * bar, length * bar)

    def _cut_fills(self) -> None:
        """Fills of each duration, from bar lines, none overlapping another of its duration."""
        bar, whole = self.timing.bar, self.tagger.request.duration
        for duration in [whole] if whole else FILL_DURATIONS:
            counts = max(round(duration * self.timing.tempo / 60), 1)
            in_bars = round(counts / bar) * bar
            if abs(in_bars - counts) <= NEAR_DURATION * counts:
                counts = in_bars
            if whole:
                counts = min(counts, len(self.timing.counts))
            most = MOST_SHORT_FILLS if counts < 2 * bar else math.inf
            first, number = 0, 1
            while first + counts <= len(self.timing.counts) and number <= most:
                fault = self._try(f"{duration}s{number}", "fill", first, counts)
                if fault and (whole or not self._bars):
                    self._faults.setdefault(0, fault)
                if fault:
                    first += bar
                else:
                    first += math.ceil(counts / bar) * bar
                    number += 1

    def pin(self, wanted: PinRequest) -> Pin:
        """The whole capture; or for choruses, where it was danced to music that has some, the longest of them."""
        song, choruses, music = wanted.song, wanted.choruses, self.tagger.request.music
        first, counts = 0, len(self.timing.counts)
        if choruses:
            measures = self.timing.measures
            parts = [list(part) for _, part in groupby(range(self._bars), lambda index: measures[index].part)]
            heard = [part for part in parts if measures[part[0]].section == "chorus"]
            bars = max(heard, key=len, default=list(range(self._bars)))
            if not bars:
                raise BanwuError("a routine for a chorus needs a whole bar")
            first, counts = bars[0] * self.timing.bar, len(bars) * self.timing.bar
        move = self.motion.cut(
            first, self.tagger.tags("chorus" if choruses else "song", "routine", first, counts, self.styles)
        )
        self._keep(move, first)
        own = music and music.song == song and not choruses
        times = tuple((self.timing.counts + self.timing.start).round(4).tolist()) if own else ()
        tempo = round(self.timing.tempo, 2)
        return Pin(song=song, recording=wanted.recording, move=move.name, choruses=choruses, tempo=tempo, counts=times)

    def _try(self, name: str, role: Role, first: int, counts: int) -> str | None:
        """Keep the cut, or say why not."""
        fault = self.motion.fault(first, counts, self._limits)
        if fault:
            return fault
        move = self.motion.cut(first, self.tagger.tags(name, role, first, counts, self.styles))
        if move.vigour < STILL:
            return "the dancer stands still"
        if self.motion.is_noise(move):
            return "it is too jerky"
        self._keep(move, first)
        return None

    def _keep(self, move: Move, first: int) -> None:
        self.moves[move.name] = move
        self._used[first // self.timing.bar : max((first + move.counts) // self.timing.bar, 1)] = True
