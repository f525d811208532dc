"""The cheer and the birthday moment, baked once so that they can be laid over any dance as it plays."""

from pathlib import Path
from typing import get_args

from banwu.choreo.celebration import TEMPO, Celebration, Occasion
from banwu.choreo.previews import preview_move
from banwu.library.pack import compile_file


def baked() -> dict[Occasion, Celebration]:
    library = compile_file(Path(__file__).with_suffix(".toml"))
    celebrations = {}
    for occasion in get_args(Occasion):
        (track,) = preview_move(library, occasion, TEMPO, sides=(False,)).dancers
        celebrations[occasion] = Celebration(track, library[occasion].counts)
    return celebrations
