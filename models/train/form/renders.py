"""POP909's songs, arranged and synthesised, with the sections that people's phrase labels give them."""

import csv
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import numpy as np

from banwu.files import replacing
from banwu.music.hearing.hear import Hearing, hear_bands
from banwu.music.hearing.spectrogram import level, spectrogram
from banwu.terms import LyricLine, Syllable

from ..chance import seeded
from ..places import Places
from ..split import Split, pop909_split
from ..synthetic.arrange import arrange
from ..synthetic.genres import GENRES
from ..synthetic.pop909 import TRUSTED, LeadSheet, read_lead_sheet
from ..synthetic.render import SYSTEM_FONTS, render
from ..synthetic.score import END, PITCH, START
from .reference import Reference, cached_hearing

SHORTEST_INTERLUDE = 3  # bars; a shorter unsung phrase is the tail of the section before
SLOW = 95  # beats a minute, under which a song is arranged as a ballad or slow pop


def renders(places: Places, split: Split, *, swells: bool) -> Iterator[Reference]:
    """POP909's songs with trusted phrases. The band either `swells` for the chorus or never changes.

    A test song is rendered both ways. The others take turns, so that each is rendered once.
    """
    folder = places.data / "midi/pop909"
    with (folder / "alignment.csv").open() as file:
        rows = [
            row
            for row in csv.DictReader(file)
            if min(float(row["melody_match"] or 0), float(row["phrase_starts_on_downbeat"] or 0)) >= TRUSTED
            and row["beats_per_phrase_bar"] == "4"
            and (pop909_split(row["id"]) == "test") == (split == "test")
        ]
    if split != "test":
        rows = [row for row in rows[int(swells) :: 2] if pop909_split(row["id"]) == split]
    for row in rows:
        sheet = read_lead_sheet(folder / f"{row['id']}.mid")
        phrases = (folder / f"{row['id']}.phrases").read_text()
        letters, edges = _sections(phrases, int(row["first_phrase_beat_index"]), len(sheet.beats))
        chorus = letters == _chorus_letter(sheet, letters, edges)
        cached = places.work / "form" / f"{row['id']}-{'hinted' if swells else 'level'}.npy"
        hearing = _heard(places, cached, sheet, edges, chorus if swells else None)
        starts = np.append(0, sheet.beats[edges[1:-1]])
        yield Reference(cached.stem, hearing, starts, chorus, _lyrics(sheet, letters, edges, chorus, row["id"]))


def _sections(phrases: str, first_beat: int, beats: int) -> tuple[np.ndarray, np.ndarray]:
    """Letters [sections] and edges [sections + 1] in beats. Phrases that follow on with one letter are one section."""
    pairs = [
        (letter if letter.isupper() else "x", int(bars)) for letter, bars in re.findall(r"([A-Za-z])(\d+)", phrases)
    ]
    letters: list[str] = []
    edges = [first_beat]
    for letter, run in groupby(pairs, key=lambda pair: pair[0]):
        bars = sum(bars for _, bars in run)
        if letters and (letter == letters[-1] or (letter in "xX" and bars < SHORTEST_INTERLUDE)):
            edges[-1] += 4 * bars
        else:
            letters.append(letter)
            edges.append(edges[-1] + 4 * bars)
    return np.array(letters), np.clip(edges, 0, beats - 1)


def _chorus_letter(sheet: LeadSheet, letters: np.ndarray, edges: np.ndarray) -> str:
    """POP909 names no chorus. Take the returning sung section whose melody lies highest."""
    sung = sorted(set(letters) - set("xX"))
    of_note = letters[np.clip(np.searchsorted(edges, sheet.melody[:, START], "right") - 1, 0, len(letters) - 1)]
    pitches = {letter: sheet.melody[of_note == letter, PITCH] for letter in sung}
    return max(sung, key=lambda letter: (np.sum(letters == letter) > 1, pitches[letter].mean()), default="")


def _heard(places: Places, cached: Path, sheet: LeadSheet, edges: np.ndarray, chorus: np.ndarray | None) -> Hearing:
    """The spectrogram is kept, so that new models need no new render."""
    if not cached.exists():
        rng = seeded("form", cached.stem)
        levels = np.full(len(sheet.beats), rng.integers(1, 3))
        if chorus is not None:
            # As on records, the chorus is nearly always loudest, and the rest grows as the song goes on.
            rest = (rng.random((2, len(chorus))) < np.linspace([0.3, 0.05], [1, 0.25], len(chorus), axis=1)).sum(axis=0)
            by_section = np.where(chorus, 2 - (rng.random(len(chorus)) < 0.2), rest)
            levels = by_section[np.clip(np.searchsorted(edges, range(len(levels)), "right") - 1, 0, len(chorus) - 1)]
        genre = rng.choice(["ballad", "slow pop", "slow pop"] if sheet.tempo < SLOW else ["pop", "rock", "dance"])
        bands = spectrogram([render(arrange(sheet, GENRES[genre], rng, levels=levels), SYSTEM_FONTS[0], rng)])
        cached.parent.mkdir(parents=True, exist_ok=True)
        with replacing(cached) as scratch:
            np.save(scratch, (bands / level(bands)).astype(np.float16))
    return cached_hearing(places, cached.stem, lambda: hear_bands(np.load(cached).astype(np.float32)))


def _lyrics(
    sheet: LeadSheet, letters: np.ndarray, edges: np.ndarray, chorus: np.ndarray, name: str
) -> tuple[LyricLine, ...]:
    """Made-up words on the melody's lines, for fitting only: a chorus mostly keeps its words, and a verse may."""
    rng, melody = seeded("lyrics", name), sheet.melody[np.argsort(sheet.melody[:, START])]
    rests = np.append(0, np.diff(melody[:, START]))
    firsts = [0]
    for note, (start, rest) in enumerate(zip(melody[:, START], rests, strict=True)):
        length = start - melody[firsts[-1], START]
        if length >= 4 and rest * length > 10:  # the longer a line has run, the shorter the breath that ends it
            firsts.append(note)
    kept = {letter: rng.choice([0.05, 0.05, 1.0]) for letter in sorted(set(letters))}
    kept_in_chorus = rng.choice([0.5, 0.8, 1, 1])
    found: list[LyricLine] = []
    for notes in np.split(melody, firsts[1:]):
        middle = notes[:, START].mean()
        section = int(np.clip(np.searchsorted(edges, middle, "right") - 1, 0, len(letters) - 1))
        place = (str(letters[section]), int(middle - edges[section]) // 8)
        same = seeded(name, *place).random() < (kept_in_chorus if chorus[section] else kept[letters[section]])
        words = seeded(name, *place, same or len(found) + 2).integers(0x4E00, 0x9FA5, 8)
        start, end = np.interp([notes[0, START], notes[-1, END]], range(len(sheet.beats)), sheet.beats)
        found.append(LyricLine((Syllable(float(start), float(end), "".join(map(chr, words))),)))
    return tuple(found)
