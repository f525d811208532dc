"""Writing trained networks as the files that the box loads."""

from pathlib import Path

import numpy as np
import torch

from banwu.files import replacing
from banwu.music.hearing import networks

from .clips import load_clips, spectrum_of
from .export import export_float, quantise
from .places import SHIPPED, Places
from .style import average_prototypes

CALIBRATION = {"gtzan train": 3, "arranged": 40, "game recordings": 20, "beatless": 30}  # one clip in so many


def ship(places: Places, rhythm: torch.nn.Module, style: torch.nn.Module) -> None:
    """Export in float32 to the work folder, and in int8, with the prototypes, to `banwu_models`."""
    clips = [clip for name, step in CALIBRATION.items() for clip in [*load_clips(places.clips(name)).values()][::step]]
    for name, network, inputs in (
        (networks.RHYTHM, rhythm, networks.rhythm_inputs),
        (networks.STYLE, style, networks.style_inputs),
    ):
        examples = [inputs(spectrum_of(clip)) for clip in clips]
        export_float(network, examples[0], places.float_models / name)
        quantise(places.float_models / name, examples, SHIPPED / name)
    with replacing(SHIPPED / networks.PROTOTYPES) as scratch:
        np.save(scratch, average_prototypes(places, load_models(SHIPPED)))


def load_models(folder: Path) -> networks.Models:
    return networks.Models(*((folder / name).read_bytes() for name in (networks.RHYTHM, networks.STYLE)))
