"""From a song's file to its `Analysis`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from banwu.fingerprint import code_fingerprint, fingerprint
from banwu.music import dynamics
from banwu.music.album import album_track
from banwu.music.analysis import Analysis, Bar
from banwu.music.dance_genres import dance_genres
from banwu.music.form.sections import find_sections, marked_sections
from banwu.music.form.weights import shipped
from banwu.music.genres import genres_in_path, weighed
from banwu.music.hearing.hear import Hearing, hear, hear_samples
from banwu.music.karaoke import midi
from banwu.music.karaoke.band import play
from banwu.music.karaoke.enclosed import enclosed_in
from banwu.music.karaoke.evidence import gather
from banwu.music.karaoke.score_pulse import score_pulse
from banwu.music.karaoke.sidecars import SCORE_SUFFIXES, SONG_SUFFIXES, evidence_stamp
from banwu.music.labels import Labels
from banwu.music.one_core import one_core
from banwu.music.pulse.bars import Grid, lay_bars, with_downbeat
from banwu.music.pulse.tracking import Pulse, track
from banwu.music.style import embed, prototypes, style_scores
from banwu.music.tags import tags_of
from banwu.terms import SOFT_STYLES, Style
from banwu.text import read_limited

__all__ = ["SONG_SUFFIXES", "analysis_version", "analyze", "evidence_stamp", "listen"]

ANALYSIS_CODE = ("banwu.music",)  # the packages that shape an analysis


@one_core()
def listen(path: str | Path) -> Hearing:
    """Hear a recording, or a score by playing its notes. Lyrics or a score inside the file are kept with it."""
    path = Path(path)
    if path.suffix.lower() in SCORE_SUFFIXES:
        return hear_score(path, play(midi.read_score(path)))
    return with_contents(hear(path), path)


def hear_score(path: Path, samples: np.ndarray) -> Hearing:
    """`samples` are the score as our own band plays it."""
    return replace(hear_samples(samples), enclosed=(read_limited(path, midi.LARGEST),))


def with_contents(hearing: Hearing, path: Path) -> Hearing:
    """Add what a recording's file holds besides its sound. An album's lyrics are no one track's."""
    enclosed = () if album_track(path) else enclosed_in(path)
    return replace(hearing, enclosed=enclosed, genre=tags_of(path).genre)


@one_core()
def analyze(
    path: str | Path, *, hearing: Hearing | None = None, labels: Labels | None = None, genres: Sequence[str] = ()
) -> Analysis:
    """Analyse a song, with the lyrics or score beside or inside it. Labels outrank those, and those the models.

    Given its `hearing`, from `listen`, the song's own file is not opened. `genres` are any that a song list
    states; they are weighed with the network's answer, as is a genre in the file's name or tags.
    """
    path, labels = Path(path), labels or Labels()
    hearing = hearing or listen(path)
    evidence = gather(path, hearing)
    pulse = evidence.score and score_pulse(evidence.score, evidence.shift, hearing.duration, labels)
    pulse = pulse or track(hearing, tempo=labels.tempo, meter=labels.meter)
    if labels.downbeat is not None:
        pulse = with_downbeat(pulse, labels.downbeat)
    grid = lay_bars(pulse)
    if labels.sections:
        sections = marked_sections(labels.sections, grid, hearing.duration)
    else:
        sections = find_sections(hearing, grid, evidence.lyrics)
    stated_genres = [*genres, hearing.genre, *genres_in_path(path.absolute())]
    likelihoods = _likelihoods(hearing, pulse, labels, stated_genres)
    return Analysis(
        duration=hearing.duration,
        tempo=float(pulse.tempo),
        meter=pulse.meter,
        styles=tuple(likelihoods),
        bars=_bars(hearing, grid),
        sections=sections,
        prototypes=prototypes(hearing.style_model),
        lyrics=tuple(line for line in evidence.lyrics if line.start < hearing.duration),
        warnings=(*hearing.warnings, *evidence.warnings),
        likelihoods=likelihoods,
        genres=dance_genres(stated_genres, evidence.lyrics),
    )


def _likelihoods(hearing: Hearing, pulse: Pulse, labels: Labels, genres: Sequence[str]) -> dict[Style, float]:
    """The likeliest first. A label outranks the network, and music with no beat is soft whatever it sounds like."""
    heard = weighed(style_scores(hearing, pulse.tempo, pulse.meter), genres)
    possible = [style for style in heard if pulse.tempo or style in SOFT_STYLES]
    order = sorted(heard, key=lambda style: (style != labels.style, style not in possible))
    if labels.style:
        possible = [labels.style]
    total = sum(heard[style] for style in possible)
    return {style: heard[style] / total if style in possible else 0.0 for style in order}


def _bars(hearing: Hearing, grid: Grid) -> tuple[Bar, ...]:
    firsts, lasts = grid.lines[:-1], grid.lines[1:]
    breaks, accents = dynamics.breaks(hearing, grid), dynamics.accents(hearing, grid)
    energies = dynamics.energies(hearing, grid, breaks)
    starts, ends = grid.starts[firsts], grid.ends[lasts - 1]
    embeddings, drives = embed(hearing, starts, ends), dynamics.drives(hearing, starts, ends)
    return tuple(
        Bar(
            beats=tuple(grid.starts[first:last].tolist()),
            end=float(grid.ends[last - 1]),
            steady=bool(grid.steady[first]),
            pickup=bool(grid.pickups[bar]),
            energy=float(energies[bar]),
            accents=accents[first:last].ravel(),
            break_at=breaks[bar],
            embedding=embeddings[bar],
            drive=float(drives[bar]),
        )
        for bar, (first, last) in enumerate(zip(firsts, lasts, strict=True))
    )


def analysis_version() -> str:
    """Changes whenever the same hearing, lyrics and labels would be analysed differently."""
    code, typical_bars = code_fingerprint(*ANALYSIS_CODE), prototypes()
    models = [repr(shipped()).encode(), typical_bars.model.encode(), typical_bars.embeddings.tobytes()]
    return fingerprint([code.encode(), *models])
