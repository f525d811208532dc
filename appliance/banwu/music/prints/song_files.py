"""Printing a song's file. Decoding costs far more than printing, so one pass both hears and prints a song."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from banwu.errors import FileError, Unreadable
from banwu.music.hearing.decode import open_audio
from banwu.music.hearing.hear import Hearing, has_sound, hear_bands
from banwu.music.hearing.spectrogram import SAMPLE_RATE, spectrogram
from banwu.music.karaoke.band import play
from banwu.music.karaoke.midi import read_score
from banwu.music.karaoke.sidecars import SCORE_SUFFIXES
from banwu.music.one_core import one_core
from banwu.music.prints.notes import BANDS, Semitones, semitones_of
from banwu.music.prints.songprint import MOST_TRACKS, Print, print_amplitudes, print_sound
from banwu.music.song import hear_score, listen, with_contents


@one_core()
def print_song(path: Path) -> Print:
    """Print each audio track of a recording, or a score as our own band plays it."""
    if path.suffix.lower() in SCORE_SUFFIXES:
        return _print_samples(play(read_score(path)))
    with open_audio(path) as audio:
        first = semitones_of(audio.blocks(SAMPLE_RATE, mono=True))
    return print_amplitudes([first, *_later_tracks(path, audio.tracks)])


@one_core()
def listen_and_print(path: Path) -> tuple[Hearing, Print]:
    """What `listen` and `print_song` give."""
    if path.suffix.lower() in SCORE_SUFFIXES:
        samples = play(read_score(path))
        return hear_score(path, samples), _print_samples(samples)
    semitones, amplitudes = Semitones(), [np.zeros((0, BANDS), np.float32)]

    def printing(blocks: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        for block in blocks:
            amplitudes.append(semitones.feed(block))
            yield block

    with open_audio(path) as audio:
        bands = spectrogram(printing(audio.blocks(SAMPLE_RATE, mono=True)))
    # Where the first track is silent, `listen` hears a later one.
    hearing = with_contents(hear_bands(bands, tuple(audio.warnings)), path) if has_sound(bands) else listen(path)
    return hearing, print_amplitudes([np.concatenate(amplitudes), *_later_tracks(path, audio.tracks)])


def _print_samples(samples: np.ndarray) -> Print:
    return print_sound(np.split(samples, range(SAMPLE_RATE, len(samples), SAMPLE_RATE)))


def _later_tracks(path: Path, tracks: int) -> list[np.ndarray]:
    """One that cannot be decoded is left out, since the song plays without it."""
    found = []
    for track in range(1, min(tracks, MOST_TRACKS)):
        try:
            with open_audio(path) as audio:
                found.append(semitones_of(audio.blocks(SAMPLE_RATE, mono=True, track=track)))
        except Unreadable:
            raise
        except FileError:
            continue
    return found
