"""Arranging a lead sheet for a band, in a genre's meter and tempo."""

from dataclasses import replace

import numpy as np

from ..chance import pick
from . import genres
from .band import BAR, Band
from .genres import Genre
from .pop909 import LeadSheet
from .score import END, PITCH, START, VELOCITY, Part, Score

BEATS_PLAYED = {"4/4": 4, "3/4": 3, "3/8": 6}  # to each bar of the lead sheet
BROKEN_CHORDS = {"4/4": (8, 8, 16), "3/4": (3, 6, 6), "3/8": (6, 6, 12)}  # notes a bar


def arrange(
    sheet: LeadSheet,
    genre: Genre,
    rng: np.random.Generator,
    *,
    tempo: float | None = None,
    levels: np.ndarray | None = None,
) -> Score:
    """A whole song for a band.

    It keeps the sheet's own beats unless a `tempo` is given, which a triple meter needs. `levels` [beats of the sheet]
    says how hard the band plays, from 0 to 2; by default that changes at random every four or eight bars.
    """
    bars = np.flatnonzero(sheet.positions == 1) if genre.meter == "4/4" else _even_bars(sheet)
    bar_levels = _random_levels(len(bars), rng) if levels is None else levels[bars]
    band = Band(genre, _chords(sheet, genre, bars), bars, bar_levels, rng)
    melody, counter, piano = (_fit_meter(notes, genre, bars[0]) for notes in (sheet.melody, sheet.counter, sheet.piano))
    parts = _accompaniment(band, piano)
    if rng.random() < 0.7:
        parts.append(Part(counter, pick(rng, genres.PLUCKS + genres.LEADS), _volume(rng, 60, 95)))
    if "rap" in genre.styles:
        melody = melody[:0]
    elif rng.random() < 0.3:
        parts.append(Part(melody, pick(rng, genres.LEADS), _volume(rng, 85, 120), name="lead"))
        melody = melody[:0]

    played = BEATS_PLAYED[genre.meter] / BAR
    if genre.meter == "4/4":
        grid, positions = np.arange(len(sheet.beats), dtype=float), sheet.positions
    else:
        grid = np.arange(bars[0], len(sheet.beats), 1 / played)
        positions = np.arange(len(grid)) % 3 + 1
    beats = _tempo_curve(len(grid), tempo, rng, live=not genre.drums or rng.random() < 0.4) if tempo else sheet.beats
    swing = rng.uniform(0.56, 0.68) if rng.random() < genre.swing else 0.5
    swung = 0.5 if np.median(np.diff(beats)) > 0.58 else 1.0  # slow music swings its sixteenths
    key, looseness = int(rng.integers(-4, 5)), rng.uniform(0.001, 0.012)

    def perform(notes: np.ndarray, transpose: int, slack: float) -> np.ndarray:
        whole, part = np.divmod((notes[:, :2] - grid[0]) * played / swung, 1)
        times = np.interp((whole + np.interp(part, [0, 0.5, 1], [0, swing, 1])) * swung, range(len(beats)), beats)
        times += rng.normal(0, slack, (len(notes), 1))
        force = notes[:, VELOCITY] * rng.normal(1, 0.07, len(notes))
        return np.column_stack([times, notes[:, PITCH] + transpose, force])[times[:, END] > times[:, START]]

    parts = [replace(part, notes=perform(part.notes, 0 if part.drums else key, looseness)) for part in parts]
    return Score(tuple(parts), beats, positions, perform(melody, key, rng.uniform(0.005, 0.035)))


def _accompaniment(band: Band, piano: np.ndarray) -> list[Part]:
    genre, rng, parts = band.genre, band.rng, []
    if rng.random() < genre.pianist:
        parts.append(Part(piano, pick(rng, (*genres.PIANOS, 0, 0, 24, 25, 46)), _volume(rng, 85, 120)))
    if rng.random() < genre.strummer:
        for _ in range(2 if "rock" in genre.styles else 1):
            program = pick(rng, genre.chord_programs)
            parts.append(Part(band.strum(power=program in genres.OVERDRIVEN), program, _volume(rng, 65, 105)))
    if not parts or rng.random() < 0.2:
        notes = band.arpeggio(pick(rng, BROKEN_CHORDS[genre.meter]), int(rng.integers(3)) if parts else 0)
        parts.append(Part(notes, pick(rng, genres.PLUCKS + genres.GUITARS), _volume(rng, 75, 110)))
    if rng.random() < 0.5:
        parts.append(Part(band.pad(), pick(rng, genres.PADS), _volume(rng, 55, 100)))
    if rng.random() < genre.bassist:
        parts.append(Part(band.bass(), pick(rng, genre.basses), _volume(rng, 80, 120)))
    if rng.random() < genre.drums:
        rest = rng.uniform(0.6, 0.9 if genre.styles[0] in ("rock", "rap", "energetic") else 1.05)
        parts = [replace(part, volume=int(part.volume * rest)) for part in parts]
        parts.append(Part(band.drums(), pick(rng, genre.kits), _volume(rng, 85, 127), drums=True))
    return parts


def _volume(rng: np.random.Generator, low: int, high: int) -> int:
    return int(rng.integers(low, high))


def _even_bars(sheet: LeadSheet) -> np.ndarray:
    """Bars of four beats throughout, in the phase that most of the song's bars have."""
    phase = np.bincount(np.flatnonzero(sheet.positions == 1) % BAR).argmax()
    return np.arange(phase, len(sheet.beats), BAR)


def _chords(sheet: LeadSheet, genre: Genre, bars: np.ndarray) -> np.ndarray:
    """A waltz holds one chord a bar."""
    if genre.meter != "3/4":
        return sheet.chords
    return sheet.chords[bars[np.maximum(np.searchsorted(bars, np.arange(len(sheet.chords)), "right") - 1, 0)]]


def _fit_meter(notes: np.ndarray, genre: Genre, first_bar: int) -> np.ndarray:
    """Move notes written in four onto the steps of a triple meter, dropping those that then coincide."""
    if genre.meter == "4/4":
        return notes
    group = BAR if genre.meter == "3/4" else BAR / 2
    whole, part = np.divmod((notes[:, :2] - first_bar) / group, 1)
    steps = np.rint(6 * whole + np.interp(part, [0, 0.25, 0.5, 0.75, 1], [0, 1.8, 3.6, 4.4, 6]))
    steps[:, END] = np.maximum(steps[:, END], steps[:, START] + 1)
    moved = np.column_stack([first_bar + steps * group / 6, notes[:, 2:]])
    return moved[np.unique(np.column_stack([steps[:, START], notes[:, PITCH] // 12]), axis=0, return_index=True)[1]]


def _random_levels(bars: int, rng: np.random.Generator) -> np.ndarray:
    return np.repeat(rng.choice(3, bars, p=[0.15, 0.4, 0.45]), rng.choice([4, 8], bars))[:bars]


def _tempo_curve(beats: int, tempo: float, rng: np.random.Generator, *, live: bool) -> np.ndarray:
    """Beat times to a click or, when `live`, with drift and breathing."""
    drift = np.interp(np.arange(beats), np.arange(0, beats + 8, 8), rng.normal(size=len(range(0, beats + 8, 8))))
    depth = rng.uniform(0, 0.025) if live else 0
    return np.cumsum(60 / tempo * np.exp(depth * (drift + 0.4 * rng.normal(size=beats))))
