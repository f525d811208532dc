"""Fitting all of `form.json`, on POP909 alone."""

from collections.abc import Sequence

import msgspec

from banwu.files import replacing
from banwu.music.form.measurements import Measurements, measure
from banwu.music.form.weights import FormModel, Weights
from banwu.music.pulse.bars import Grid, lay_bars
from banwu.music.pulse.tracking import track

from ..chance import seeded
from ..places import SHIPPED, Places
from .examples import Example, example
from .linear import fit_boundaries, fit_choruses, ranking
from .network import train_network
from .reference import Reference
from .renders import renders
from .variation import varied

VARIATIONS = 3  # of each song; the model with lyrics has few features of its own to learn, and takes one

Song = tuple[Reference, Grid]


def fit(places: Places) -> None:
    songs = [song for swells in (True, False) for song in renders(places, "train", swells=swells)]
    model = fit_model([(song, lay_bars(track(song.hearing))) for song in songs])
    with replacing(SHIPPED / "form.json") as scratch:
        scratch.write_bytes(msgspec.json.format(msgspec.json.encode(model)) + b"\n")


def fit_model(songs: Sequence[Song]) -> FormModel:
    from_audio = _measured(songs, variation=0, lyrics=False)
    examples = [each for _, each in from_audio]
    for variation in range(1, VARIATIONS):
        examples += [each for _, each in _measured(songs, variation=variation, lyrics=False)]
    unvaried = [example(song, measure(song.hearing, grid, ())) for song, grid in songs]
    with_lyrics = _measured(songs, variation=0, lyrics=True)
    return FormModel(
        from_audio=_linear_weights(from_audio, examples),
        with_lyrics=_linear_weights(with_lyrics, [each for _, each in with_lyrics]),
        network=train_network(examples + unvaried),
    )


def _measured(songs: Sequence[Song], *, variation: int, lyrics: bool) -> list[tuple[Measurements, Example]]:
    found = []
    for original, original_grid in songs:
        song, grid = varied(original, original_grid, seeded("form", original.name, variation))
        measured = measure(song.hearing, grid, song.lyrics if lyrics else ())
        found.append((measured, example(song, measured)))
    return found


def _linear_weights(songs: Sequence[tuple[Measurements, Example]], examples: Sequence[Example]) -> Weights:
    """The boundaries are fitted on `examples`, and then the choruses on `songs`."""
    boundary = fit_boundaries(examples)
    rankings = [ranking(measured, each, boundary) for measured, each in songs]
    return Weights(boundary, fit_choruses([each for each in rankings if each]))
