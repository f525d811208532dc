"""The synthetic clips: to train on, and, from other songs, to test on."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from banwu.music.hearing.spectrogram import SAMPLE_RATE

from ..chance import pick, seeded
from ..clips import CLIP_FPS, Clip, clip_of, keep, unknown
from ..places import DIALOGUE, Places
from ..split import Split, pop909_split
from . import noises
from .arrange import arrange
from .genres import GENRES
from .pop909 import read_lead_sheet
from .render import render
from .score import END, START, Score

SECONDS = 24  # of a training clip: many short clips give more variety for the rendering time
TEST_SECONDS = 60
ARRANGED = {  # clips of each genre; the sum of these sets the rendering time, at about 0.3 s each
    "ballad": 300,
    "picked": 50,
    "plain": 90,
    "slow pop": 150,
    "folk": 70,
    "pop": 130,
    "dance": 90,
    "rock": 120,
    "rap": 100,
    "country": 90,
    "syncopated": 60,
    "waltz": 150,
    "six-eight": 70,
}
HEARING_SHARE = 0.3  # of those clips train the networks that hear, which learn mostly from recordings
BEATLESS = 80  # clips
BALLAD_TEMPO = (55, 80)


def make_arranged_set(places: Places, share: float = 1) -> list[Path]:
    """The first `share` of each genre's clips."""
    fonts, lines = places.fonts(), _training_talk(places)
    songs, paths = _pop909(places, "train"), []
    for genre, count in ARRANGED.items():
        for number in range(round(count * share)):
            paths.append(places.clips("arranged") / f"{genre}_{number}.npz")
            keep(paths[-1], _arranged, songs, genre, fonts, lines, seeded(paths[-1].stem))
    return paths


def make_training_sets(places: Places) -> None:
    make_arranged_set(places, HEARING_SHARE)
    fonts, lines = places.fonts(), _training_talk(places)
    for number in range(BEATLESS):
        keep(places.clips("beatless") / f"{number}.npz", _beatless, number % 4, fonts, lines, seeded(number))


def make_test_sets(places: Places) -> None:
    fonts = places.fonts()
    songs = _pop909(places, "test")
    for path in songs:
        if BALLAD_TEMPO[0] <= read_lead_sheet(path).tempo <= BALLAD_TEMPO[1]:
            keep(places.clips("ballads test") / f"{path.stem}.npz", _ballad, path, fonts, seeded(path.stem))
    for genre in ("waltz", "six-eight"):
        for number in range(10):
            name = f"{genre}_{number}"
            keep(places.clips("triple test") / f"{name}.npz", _arranged, songs, genre, fonts, [], seeded("test", name))
    lines = places.debian(DIALOGUE, "*.ogg")[1::4]
    for number in range(20):
        keep(
            places.clips("beatless test") / f"{number}.npz", _beatless, number % 4, fonts, lines, seeded("test", number)
        )


def _training_talk(places: Places) -> list[Path]:
    return places.debian(DIALOGUE, "*.ogg")[::4]


def _pop909(places: Places, split: Split) -> list[Path]:
    return [path for path in sorted(places.data.glob("midi/pop909/*.mid")) if pop909_split(path.stem) == split]


def _arranged(songs: list[Path], name: str, fonts: list[Path], lines: list[Path], rng: np.random.Generator) -> Clip:
    genre, own_time = GENRES[name], name in ("ballad", "plain")
    while True:  # until a song turns up whose notes suit the genre's tempo
        sheet, tempo = read_lead_sheet(pick(rng, songs)), rng.uniform(*genre.tempo)
        if own_time:
            suits = sheet.tempo < genre.tempo[1] or rng.random() < 0.15
        else:
            suits = sheet.trusted and (genre.meter != "4/4" or 0.85 < tempo / sheet.tempo < 1.35)
        if suits and sheet.positions.max() <= 4:
            break
    score = _somewhere(arrange(sheet, genre, rng, tempo=None if own_time else tempo), SECONDS, rng)
    rapper = noises.talk(lines, SECONDS * SAMPLE_RATE, 0.15, rng) if "rap" in genre.styles else None
    font = None if name == "plain" else pick(rng, fonts)
    clip = clip_of(render(score, font, rng, rapper)[: SECONDS * SAMPLE_RATE], beats=score.beats)
    time = np.arange(len(clip.bands))[:, None] / CLIP_FPS
    voice = ((time >= score.sung[:, START]) & (time < score.sung[:, END] + 0.25)).any(axis=1) | (rapper is not None)
    return replace(
        clip,
        positions=score.positions if sheet.trusted else unknown(),
        voice=unknown() if any(part.name == "lead" and 52 <= part.program <= 54 for part in score.parts) else voice,
        compound=float(genre.meter == "3/8"),
    )


def _beatless(kind: int, fonts: list[Path], lines: list[Path], rng: np.random.Generator) -> Clip:
    samples = SECONDS * SAMPLE_RATE
    if kind == 0:
        sound = render(noises.free_time(SECONDS, rng), pick(rng, fonts), rng)[:samples]
    else:
        crowd = pick(rng, (noises.noise, noises.applause))(samples, rng)
        sound = crowd if kind == 1 else noises.talk(lines, samples, 1.5, rng) + crowd * 10 ** rng.uniform(-3, -0.5)
    clip = clip_of(sound, music=float(kind == 0))
    return replace(clip, voice=np.zeros(len(clip.bands), bool)) if kind < 2 else clip


def _ballad(path: Path, fonts: list[Path], rng: np.random.Generator) -> Clip:
    sheet = read_lead_sheet(path)
    score = _somewhere(arrange(sheet, GENRES["ballad"], rng), TEST_SECONDS, rng)
    sound = render(score, pick(rng, fonts), rng)[: TEST_SECONDS * SAMPLE_RATE]
    return clip_of(sound, beats=score.beats, positions=score.positions if sheet.trusted else unknown())


def _somewhere(score: Score, seconds: float, rng: np.random.Generator) -> Score:
    """An excerpt from where the band is playing."""
    starts = np.concatenate([part.notes[:, START] for part in score.parts])
    start = rng.uniform(starts.min(), max(starts.min(), min(starts.max(), score.beats[-1]) - seconds))
    return score.excerpt(start, start + seconds)
