"""The clips of real recordings, with people's labels where there are any and the teachers' elsewhere."""

from pathlib import Path

import numpy as np

from banwu.music.hearing.spectrogram import SAMPLE_RATE

from .clips import Clip, clip_of, keep, read_sound
from .excerpts import EXCERPT, game_excerpts
from .places import Places
from .split import gtzan_split, waltz_split
from .synthetic.score import read_beats
from .teachers import beatnet, musicnn

TEACHER_LEAD = 1  # frames by which BeatNet fires before annotated beats
TEACHER_LEVEL = 0.15  # RMS of a typical record, which the teachers expect


def make_recorded_sets(places: Places) -> None:
    for path in sorted(places.data.glob("music/gtzan/*.opus")):
        keep(places.clips(f"gtzan {gtzan_split(path.stem)}") / f"{path.stem}.npz", _gtzan, path)
    for path in sorted(places.data.glob("music/waltz/*.opus")):
        split = waltz_split(path.stem)
        keep(places.clips(f"waltzes {split}") / f"{path.stem}.npz", _taught, path, 0.0, 90)


def make_game_set(places: Places) -> None:
    for name, path, start in game_excerpts(places):
        keep(places.clips("game recordings") / f"{name}.npz", _taught, path, start, EXCERPT)


def _gtzan(path: Path) -> Clip:
    sound = read_sound(path)
    beats, positions = read_beats(path.with_suffix(".beats"))
    return clip_of(sound, beats=beats, positions=positions, tags=musicnn.tag(_levelled(sound)))


def _taught(path: Path, start: float, seconds: float) -> Clip:
    sound = read_sound(path, SAMPLE_RATE, start, seconds)
    teacher = beatnet.likelihoods(_levelled(read_sound(path, beatnet.RATE, start, seconds)))
    teacher = np.pad(teacher, ((TEACHER_LEAD, 0), (0, 0)))
    return clip_of(sound, teacher=teacher, tags=musicnn.tag(_levelled(sound)))


def _levelled(sound: np.ndarray) -> np.ndarray:
    """Raise quiet masters halfway, in decibels, to a typical level."""
    return sound * np.float32(max(1, TEACHER_LEVEL / (sound.std() + 1e-6)) ** 0.5)
