"""The players. Each turns patterns and chords into notes [notes, 4], timed in the lead sheet's beats."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..chance import pick
from .genres import Genre

BAR = 4  # of the lead sheet's beats, whatever meter it is played in
KICKS, SNARES, HATS = (35, 36), (38, 38, 40, 40, 39, 37), (42, 42, 42, 44, 46, 51, 54, 69, 70)
CRASHES, TOMS, PERCUSSION = (49, 57), (38, 38, 50, 48, 47, 45, 43), (54, 56, 60, 62, 63, 64, 69, 70, 75)


@dataclass(frozen=True, eq=False)
class Band:
    genre: Genre
    chords: np.ndarray  # [beats, 3] pitch classes
    bars: np.ndarray  # [bars] the beat that each starts on
    levels: np.ndarray  # [bars] 0 hushed, 1 moving, 2 full
    rng: np.random.Generator

    def drums(self) -> np.ndarray:
        rng, notes = self.rng, []
        voices: list[tuple[Sequence[str], Sequence[int], float, int]]  # patterns, keys, velocity, lowest level
        voices = [(self.genre.kicks, KICKS, 112, 1), (self.genre.snares, SNARES, 108, 1)]
        voices.append((self.genre.hats, HATS, rng.uniform(50, 100), int(rng.integers(2))))
        if rng.random() < 0.35:
            steps = len(self.genre.hats[0])
            voices.append((("".join(rng.choice(list("xo..."), steps)),), PERCUSSION, 75, int(rng.integers(3))))
        for patterns, keys, force, lowest in voices:
            key = [pick(rng, keys) for _ in range(3)]
            for start, end, mark, level in self._play(patterns, lowest):
                notes.append([start, end, key[level], force * (0.6 if mark == "o" else 1)])
        phrase_starts = (np.diff(self.levels, prepend=0) != 0) | (np.arange(len(self.bars)) % 4 == 0)
        step = BAR / len(self.genre.hats[0])
        for bar in self.bars[phrase_starts & (self.levels > 0)]:
            if rng.random() < 0.5:
                notes.append([bar, bar + 1, pick(rng, CRASHES), rng.uniform(70, 115)])
            if rng.random() < 0.4:
                fill = bar - step * np.arange(pick(rng, (2, 4, 4, 8)), 0, -pick(rng, (1, 2)))
                notes += [[time, time + step, pick(rng, TOMS), rng.uniform(70, 110)] for time in fill]
        return _table(notes)

    def bass(self) -> np.ndarray:
        notes, lowest = [], int(self.rng.integers(28, 36))
        for start, end, mark, _ in self._play(self.genre.bass, int(self.rng.integers(2))):
            root = lowest + (self._chord(start)[0] - lowest) % 12
            notes.append([start, end, root + {"5": 7, "8": 12}.get(mark, 0), 100])
        return _table(notes)

    def strum(self, *, power: bool) -> np.ndarray:
        notes, lowest, spread = [], int(self.rng.integers(48, 62)), pick(self.rng, (0, 0.004, 0.012))
        for start, end, mark, _ in self._play(self.genre.chords, 0):
            chord = self._chord(start)
            pitches = 40 + (chord[0] - 40) % 12 + np.array([0, 7, 12]) if power else _voice(chord, lowest, 4)
            force = 68 if mark == "o" else 88
            notes += [[start + spread * string, end, pitch, force] for string, pitch in enumerate(pitches)]
        return _table(notes)

    def arpeggio(self, steps: int, lowest_level: int) -> np.ndarray:
        """Broken chords of `steps` notes a bar, from the root."""
        length = steps if steps <= 6 or (steps == 8 and self.rng.random() < 0.6) else steps // 2
        order = [0, *self.rng.integers(1, 6, length - 1)]
        notes: list[list[float]] = []
        lowest, ring = int(self.rng.integers(40, 56)), self.rng.uniform(1, 4)
        for start, end, _, _ in self._play(("x" * steps,), lowest_level):
            chord = self._chord(start)
            root = lowest + (chord[0] - lowest) % 12
            index = order[len(notes) % length]
            pitch = _voice(chord, root + 5, 5)[index - 1] if index else root
            notes.append([start, start + (end - start) * ring, pitch, 70 if index else 80])
        return _table(notes)

    def pad(self) -> np.ndarray:
        changes = np.flatnonzero(np.diff(self.chords, axis=0, prepend=-1).any(axis=1))
        lowest, lowest_level = int(self.rng.integers(50, 66)), int(self.rng.integers(3))
        level = self.levels[np.maximum(np.searchsorted(self.bars, changes, "right") - 1, 0)]
        spans = np.stack([changes, np.append(changes[1:], len(self.chords))], axis=1)[level >= lowest_level]
        return _table([[*span, pitch, 70] for span in spans for pitch in _voice(self.chords[span[0]], lowest, 3)])

    def _play(self, patterns: Sequence[str], lowest_level: int) -> Iterator[tuple[float, float, str, int]]:
        """Start, end, mark and level of each note. Each level has its own pattern, or two that alternate."""
        rng = self.rng
        firsts = [pick(rng, patterns) for _ in range(3)]
        pairs = [(first, first if rng.random() < 0.6 else pick(rng, patterns)) for first in firsts]
        ends = np.append(self.bars[1:], len(self.chords))
        for index, (bar, end, level) in enumerate(zip(self.bars, ends, self.levels, strict=True)):
            pattern = pairs[level][index % 2]
            step = BAR / len(pattern)
            for note in re.finditer(r"[^.-]-*", pattern if level >= lowest_level else ""):
                if bar + note.start() * step < end:
                    yield bar + note.start() * step, bar + (note.end() - 0.1) * step, note[0][0], level

    def _chord(self, beat: float) -> np.ndarray:
        return self.chords[min(int(beat + 0.01), len(self.chords) - 1)]


def _voice(chord: np.ndarray, lowest: int, count: int) -> np.ndarray:
    """The `count` lowest pitches of a chord from `lowest` up."""
    close = np.sort(lowest + (chord - lowest) % 12)
    return np.concatenate([close, close + 12])[:count]


def _table(notes: list[list[float]]) -> np.ndarray:
    return np.array(notes, float).reshape(-1, 4)
