"""Choosing the few sung words that the lead acts out, and when each gesture lands."""

import math
import zlib
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from banwu.chinese import has_chinese
from banwu.choreo.plan import Choice, Gesture
from banwu.choreo.planning.gesture_words import GestureTable, Mention
from banwu.choreo.planning.grid import Passage
from banwu.choreo.planning.repertoire import Repertoire, too_tender
from banwu.library.measure import FACING_FRONT
from banwu.library.move import Move, frames_at
from banwu.motion.placing import headings

MOST_LINES = 1 / 3  # share of a song's lines that get a gesture; more looks like sign language
GAP, CHORUS_GAP = 8.0, 14.0  # seconds between gestures; a chorus keeps its hook, which guests copy
SAME_GESTURE_GAP = 25.0  # seconds
NEIGHBOURS = math.ceil(SAME_GESTURE_GAP / GAP)  # gestures on either side that can lie within any of those gaps
ONTO_COUNT = 0.2  # seconds by which a gesture may miss its word so as to land on a count
QUICKEST_COUNT = 0.42  # seconds; the dance's counts are halved or doubled to lie between this and twice this
LONGEST_ESTIMATE = 3.0  # seconds into a line that is timed as a whole, after which a word's time is too unsure
ESTIMATE_COST, LUCK = 0.15, 0.3  # against artistry: for each second of such an estimate; and the most that luck adds


class _Candidate(NamedTuple):
    worth: float
    gesture: Gesture
    gap: float


def place_gestures(repertoire: Repertoire, lead: Sequence[Choice], passages: Sequence[Passage]) -> list[Gesture]:
    """In time order. A line has the same luck each time that it is sung, so a chorus tends to keep its gestures."""
    lyrics = repertoire.analysis.lyrics
    moves = [move for move in repertoire.moves if move.role == "gesture" and repertoire.style in move.styles]
    if not (lyrics and moves and passages):
        return []
    table = GestureTable(moves, with_chinese=any(has_chinese(line.text) for line in lyrics))
    dance = _LeadsDance(repertoire, lead, passages)
    best_of_lines = []
    for line in lyrics:
        luck = LUCK * zlib.crc32(f"{repertoire.seed} {line.text}".encode(errors="replace")) / 2**32
        candidates = [candidate for candidate in map(dance.fitted, table.mentions(line)) if candidate]
        if candidates:
            best = max(candidates, key=lambda candidate: candidate.worth)
            best_of_lines.append(best._replace(worth=best.worth + luck))
    return _spaced_out(best_of_lines, math.ceil(MOST_LINES * len(lyrics)))


def _spaced_out(candidates: list[_Candidate], most: int) -> list[Gesture]:
    """The worthiest, as far as they keep their distance."""
    kept: list[_Candidate] = []
    for candidate in sorted(candidates, key=lambda each: -each.worth):
        place = bisect_left(kept, candidate.gesture.stroke, key=lambda each: each.gesture.stroke)
        neighbours = kept[max(place - NEIGHBOURS, 0) : place + NEIGHBOURS]
        if len(kept) < most and not any(_too_near(candidate, other) for other in neighbours):
            kept.insert(place, candidate)
    return [candidate.gesture for candidate in kept]


def _too_near(a: _Candidate, b: _Candidate) -> bool:
    gap = SAME_GESTURE_GAP if a.gesture.move == b.gesture.move else max(a.gap, b.gap)
    return abs(a.gesture.stroke - b.gesture.stroke) < gap


class _LeadsDance:
    """The lead's counts and the song's slots, which say where a gesture has room."""

    def __init__(self, repertoire: Repertoire, lead: Sequence[Choice], passages: Sequence[Passage]) -> None:
        library = repertoire.library
        self._choices = [choice for choice in lead for _ in choice.counts]
        self._times = np.array([time for choice in lead for time in choice.counts])
        moves = [library[choice.move] for choice in self._choices]
        counts = [choice.first_count + count for choice in lead for count in range(len(choice.counts))]
        faces_the_room = np.abs(headings(library.poses(frames_at(moves, counts), mirrored=False))) < FACING_FRONT
        self._free = faces_the_room & np.array([move.role == "dance" for move in moves])
        self._slots = [slot for passage in passages for slot in passage.slots]
        self._passages = [passage for passage in passages for _ in passage.slots]
        self._slot_starts = np.array([slot.start for slot in self._slots])

    def fitted(self, mention: Mention) -> _Candidate | None:
        """The first of the word's gestures that has room and suits the music, if any does."""
        word = mention.word
        if word.estimated > LONGEST_ESTIMATE:
            return None
        passage = self._passages[_during(self._slot_starts, word.time, word.time).start]
        nearest = int(np.abs(self._times - word.time).argmin())
        is_near_a_count = abs(self._times[nearest] - word.time) <= ONTO_COUNT
        stroke = float(self._times[nearest]) if is_near_a_count else word.time
        for move in mention.moves:
            gesture = Gesture(move.name, stroke, _period(passage, move), self._choices[nearest].mirrored)
            if passage.section.label in move.sections and self._has_room(move, gesture):
                gap = CHORUS_GAP if passage.section.label == "chorus" else GAP
                return _Candidate(move.artistry - ESTIMATE_COST * word.estimated, gesture, gap)
        return None

    def _has_room(self, move: Move, gesture: Gesture) -> bool:
        """Not in a turn, an entrance, a build, an ending or a pinned routine; nor tender over a driving beat."""
        start, end = gesture.span(move)
        if start < self._times[0] or end > self._times[-1]:
            return False
        is_free = self._free[_during(self._times, start, end)].all()
        return bool(is_free) and not too_tender(move, self._slots[_during(self._slot_starts, start, end)])


def _during(starts: np.ndarray, start: float, end: float) -> slice:
    """Of things that each last until the next starts, those that overlap a span of time."""
    first, after = np.searchsorted(starts, [start, end], "right").tolist()
    return slice(max(first - 1, 0), max(after, 1))


def _period(passage: Passage, move: Move) -> float:
    octaves = math.log2(60 / passage.tempo / QUICKEST_COUNT)
    return max(QUICKEST_COUNT * 2 ** (octaves % 1), 60 / move.tempo[1])
