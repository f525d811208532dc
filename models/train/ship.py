"""Writing trained networks as the files that the box loads."""

import shutil
from pathlib import Path

import numpy as np
import torch

from banwu.files import replacing
from banwu.library.pack import GENERATOR
from banwu.music.hearing import networks
from banwu.music.live import past_features
from banwu.music.live.rhythm import DILATIONS, LIVE_RHYTHM, WINDOW_FRAMES

from .clips import clip_paths, load_clip, spectrum_of
from .export import Inputs, export_float, quantise
from .generator.adapt import adapt
from .nets import LiveRhythmNet, LiveRhythmStep, RhythmNet, StyleNet
from .places import SHIPPED, Places
from .recorded import recorded_clips
from .style import average_prototypes

RECORDED_STEP, RENDERED_STEP = 30, 40  # one training clip in so many sets the ranges of the int8 numbers
ADAPTING_STEP = 3  # and one in so many fits the generator to a new style network
CALIBRATION_FRAMES = 32 * networks.STYLE_STRIDE


def export_rhythm(places: Places, network: RhythmNet) -> None:
    _export(places, networks.RHYTHM, network, list(map(networks.rhythm_inputs, _calibration_spectra(places))))


def export_style(places: Places, network: StyleNet) -> None:
    _export(places, networks.STYLE, network, list(map(networks.style_inputs, _calibration_spectra(places))))
    models = networks.Models(networks.model_bytes(networks.RHYTHM), (places.models / networks.STYLE).read_bytes())
    with replacing(places.models / networks.PROTOTYPES) as scratch:
        np.save(scratch, average_prototypes(places, models))


def export_live_rhythm(places: Places, network: LiveRhythmNet) -> None:
    examples = [_live_steps(network, spectrum) for spectrum in _calibration_spectra(places)]
    _export(places, LIVE_RHYTHM, LiveRhythmStep(network), examples, free_axis=0)


def ship(places: Places) -> None:
    """Replace the shipped models. The old style network's prototypes stay, for the hearings that boxes have stored."""
    old, new = load_models(SHIPPED), load_models(places.models)
    if new.style_id != old.style_id:
        shutil.copyfile(SHIPPED / networks.PROTOTYPES, SHIPPED / networks.earlier_prototypes_name(old.style_id))
        clips = [*recorded_clips(places, "train").values()][::ADAPTING_STEP]
        adapt(SHIPPED / GENERATOR, old, new, list(map(spectrum_of, clips)))
    for name in (networks.RHYTHM, LIVE_RHYTHM, networks.PROTOTYPES, networks.STYLE):
        shutil.copyfile(places.models / name, SHIPPED / name)
    networks.model_id.cache_clear()
    networks.shipped.cache_clear()


def load_models(folder: Path) -> networks.Models:
    return networks.Models(*((folder / name).read_bytes() for name in (networks.RHYTHM, networks.STYLE)))


def _export(places: Places, name: str, network: torch.nn.Module, examples: list[Inputs], free_axis: int = -2) -> None:
    export_float(network, examples[0], places.float_models / name, free_axis)
    places.models.mkdir(exist_ok=True)
    quantise(places.float_models / name, examples, places.models / name)


def _calibration_spectra(places: Places) -> list[np.ndarray]:
    rendered = [*clip_paths(places.clips("arranged")), *clip_paths(places.clips("beatless"))][::RENDERED_STEP]
    clips = [*map(load_clip, rendered), *[*recorded_clips(places, "train").values()][::RECORDED_STEP]]
    return [spectrum_of(clip)[:CALIBRATION_FRAMES] for clip in clips]


@torch.no_grad()
def _live_steps(network: LiveRhythmNet, spectrum: np.ndarray) -> Inputs:
    """The inputs of each step over `spectrum`, as one batch."""
    planes = np.pad(past_features.planes(spectrum), ((0, 0), (WINDOW_FRAMES - 1, 0), (0, 0)))
    windows = np.stack([planes[:, frame : frame + WINDOW_FRAMES] for frame in range(0, len(spectrum), 2)])
    changes = np.pad(past_features.chord_changes(spectrum), ((1, 0), (0, 0)))[:-1].reshape(len(windows), 2, -1)
    x = network.enter(network.measures(torch.from_numpy(windows), torch.from_numpy(changes))).transpose(0, 1)
    past = []
    for block, dilation in zip(network.blocks, DILATIONS, strict=True):
        padded = np.pad(x[0].numpy(), ((2 * dilation, 0), (0, 0)))
        past.append(np.stack([padded[: len(windows)], padded[dilation : dilation + len(windows)]], axis=1))
        x = block(x)
    return {"planes": windows, "changes": changes, "past": np.stack(past, axis=1)}
