"""Training the style network, and averaging its embeddings into prototypes."""

import numpy as np
import torch

from banwu.music.hearing.networks import Models
from banwu.terms import STYLES, Style
from banwu.vectors import unit

from .clips import load_clips, spectrum_of
from .fit import fit
from .nets import StyleNet
from .places import Places
from .recorded import recorded_clips
from .singers import solo_singers
from .style_labels import FAMILIES, FAMILY_OF, Label, arranged_label, recorded_labels
from .style_lessons import COMPONENTS, Lesson, StyleLessons, energy_of
from .synthetic.genres import GENRES

STEPS, RATE = 2400, 3e-3
ENERGIES = 3  # prototypes to a style
TYPICAL = 0.7  # the least likelihood of its family at which a clip goes into a prototype
TYPICAL_CLIPS = 60  # to a style, at most
VERSE_GAIN = 0.4  # a clip alone is always at its song's loudest, and verses are not


def train_style(places: Places) -> StyleNet:
    torch.manual_seed(0)
    network = StyleNet(COMPONENTS)
    fit(network, style_lessons(places).loss, STEPS, RATE, places.work / "style.pt")
    return network


def style_lessons(places: Places) -> StyleLessons:
    arranged = load_clips(places.clips("arranged"))
    rendered = [Lesson(clip, arranged_label(GENRES[name.split("_")[0]].styles)) for name, clip in arranged.items()]
    return StyleLessons(_recorded_lessons(places), rendered, solo_singers(places))


def average_prototypes(places: Places, models: Models) -> np.ndarray:
    """[STYLES, ENERGIES, EMBEDDING_SIZE]: the mean embedding of each style's training music, from calm to busy."""
    lessons, means = _recorded_lessons(places), []
    for style in STYLES:
        clips = [lesson.clip for lesson in lessons if _is_typical(lesson.label, style)]
        clips = clips[:: len(clips) // TYPICAL_CLIPS + 1]
        spectra = [spectrum_of(clip, gain) for clip in clips for gain in (1, VERSE_GAIN)]
        embeddings = np.concatenate([models.style(spectrum)[0] for spectrum in spectra])
        order = np.concatenate([energy_of(spectrum) for spectrum in spectra]).argsort()
        means.append([part.mean(axis=0) for part in np.array_split(embeddings[order], ENERGIES)])
    return unit(np.array(means, np.float32))


def _recorded_lessons(places: Places) -> list[Lesson]:
    clips = recorded_clips(places, "train")
    return [Lesson(clips[recording], label) for recording, label in recorded_labels(clips).items()]


def _is_typical(label: Label, style: Style) -> bool:
    family = FAMILY_OF[style]
    is_right_kind = family != "soft" or label.lyrical == (style == "lyrical")
    return label.families[FAMILIES.index(family)] >= TYPICAL and is_right_kind
