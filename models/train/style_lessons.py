"""Batches for the style network, and its loss."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from banwu.music.hearing import features
from banwu.music.hearing.networks import STYLE_STRIDE
from banwu.music.hearing.spectrogram import compress
from banwu.terms import EMBEDDING_SIZE, STYLES

from .augment import Excerpt, degrade, equaliser, excerpt, transposition
from .chance import pick
from .clips import Clip
from .singers import repeats_of, without_singer
from .style_labels import FAMILIES, FAMILY_OF, Label
from .teachers.musicnn import PATCH_SECONDS

FRAMES = 10 * STYLE_STRIDE
SINGLES, PAIRS = 14, 4  # excerpts in a batch; a pair is one excerpt with a singer and without
COMPONENTS = 40  # of musicnn's embedding and tags that the head learns to give
RENDERED = 0.08  # the share of excerpts
BLENDED, DEGRADED = 0.25, 0.3  # shares of single excerpts: mixed with another, and made rough
STRETCH, SEMITONES, EQUALISER_DB = 1.08, 3, 2.0
TEACHER_WEIGHT, STEADY_WEIGHT, ENERGY_WEIGHT, SOFT_WEIGHT = 2.5, 1.5, 2.0, 0.5
MEMBERS = torch.tensor([[FAMILY_OF[style] == family for family in FAMILIES] for style in STYLES]).float()


@dataclass(frozen=True, eq=False)
class Lesson:
    clip: Clip
    label: Label

    @cached_property
    def repeats(self) -> np.ndarray:
        return repeats_of(self.clip)


class Example(NamedTuple):
    power: np.ndarray  # [FRAMES, BANDS]
    families: np.ndarray
    lyrical: float
    taught: np.ndarray  # [COMPONENTS]; NaN where no teacher has heard the clip


class StyleLessons:
    def __init__(self, recorded: list[Lesson], rendered: list[Lesson], singers: list[Clip]) -> None:
        self.lessons, self._singers = recorded + rendered, singers
        self._shares = np.concatenate([(1 - RENDERED) * _balanced(recorded), RENDERED * _balanced(rendered)])
        outputs = np.concatenate([_teachers_outputs(lesson.clip) for lesson in recorded])
        self._mean, deviation = outputs.mean(axis=0), outputs.std(axis=0)
        _, sizes, axes = np.linalg.svd((outputs - self._mean) / deviation, full_matrices=False)
        # Halfway to whitened, so that the few largest components do not drown the finer ones.
        projection = axes[:COMPONENTS].T / deviation[:, None] / np.sqrt(sizes[:COMPONENTS])
        self._projection = projection / ((outputs - self._mean) @ projection).std()

    def loss(self, network: torch.nn.Module, rng: np.random.Generator) -> Tensor:
        pairs = [self._pair(rng) for _ in range(PAIRS)]
        examples = [*(example for pair in pairs for example in pair), *(self._single(rng) for _ in range(SINGLES))]
        spectra = [_spectrum(example.power, rng) for example in examples]
        planes, energy = _stacked(map(features.planes, spectra)), _stacked(map(energy_of, spectra))
        families, lyrical, taught = map(_stacked, list(zip(*examples, strict=True))[1:])
        outputs = network(planes.contiguous(memory_format=torch.channels_last))
        embedding, logits, heard_energy, heard = outputs.split([EMBEDDING_SIZE, len(STYLES), 1, COMPONENTS], dim=2)
        return (
            _style_error(logits, families, lyrical)
            + TEACHER_WEIGHT * ((heard - taught.nan_to_num()[:, None]) ** 2 * taught.isfinite()[:, None]).mean()
            + STEADY_WEIGHT * _unsteadiness(embedding[: 2 * PAIRS], logits[: 2 * PAIRS])
            + ENERGY_WEIGHT * functional.mse_loss(heard_energy[..., 0], energy)
        )

    def taught(self, clip: Clip) -> np.ndarray:
        """[patches, COMPONENTS]: what musicnn hears in a clip, as the network is taught it."""
        return (_teachers_outputs(clip) - self._mean) @ self._projection

    def _draw(self, rng: np.random.Generator) -> tuple[Lesson, Excerpt]:
        lesson = self.lessons[rng.choice(len(self.lessons), p=self._shares)]
        return lesson, excerpt(lesson.clip, FRAMES, STRETCH, rng)

    def _example(self, lesson: Lesson, part: Excerpt, bands: np.ndarray, colour: np.ndarray) -> Example:
        taught = np.full(COMPONENTS, np.nan)
        if len(lesson.clip.embeddings):
            patches = self.taught(lesson.clip)
            heard = (part.times / PATCH_SECONDS).astype(int).clip(0, len(patches) - 1)
            taught = patches[heard].mean(axis=0)
        return Example((bands**2 * part.inside[:, None]) @ colour, lesson.label.families, lesson.label.lyrical, taught)

    def _plain(self, rng: np.random.Generator) -> Example:
        lesson, part = self._draw(rng)
        return self._example(lesson, part, lesson.clip.bands[part.rows].astype(np.float32), _colour(rng))

    def _single(self, rng: np.random.Generator) -> Example:
        one = self._plain(rng)
        if rng.random() >= BLENDED:
            return one
        # Two songs at once sound busier than either, so the blend is of their logarithms, as the network sees them.
        other, share = self._plain(rng), rng.uniform(0, 0.3)
        power = (one.power + 1e-6) ** (1 - share) * (other.power + 1e-6) ** share
        families = (1 - share) * one.families + share * other.families
        return Example(power, families, one.lyrical, (1 - share) * one.taught + share * other.taught)

    def _pair(self, rng: np.random.Generator) -> tuple[Example, Example]:
        """An excerpt without its singer, and the same as it was recorded or with a karaoke guest singing."""
        (lesson, part), colour = self._draw(rng), _colour(rng)
        whole = self._example(lesson, part, lesson.clip.bands[part.rows].astype(np.float32), colour)
        backing = self._example(lesson, part, without_singer(lesson.clip, part.rows, lesson.repeats), colour)
        chance = rng.random()
        if chance < 0.4:
            return backing, whole
        band = backing if chance < 0.6 else whole
        guest = excerpt(pick(rng, self._singers), FRAMES, 1.2, rng).power(rng, 5)
        balance = band.power.mean() / (guest.mean() + 1e-3) * 10 ** rng.uniform(-0.5, 0.25)
        return band, band._replace(power=band.power + balance * guest)


def energy_of(spectrum: np.ndarray) -> np.ndarray:
    """How loud and busy each step is, from 0 to about 2. The embedding is taught to carry it."""
    return features.pool((0.5 * spectrum + 3 * features.flux(spectrum)).mean(axis=1), STYLE_STRIDE)


def _balanced(lessons: list[Lesson]) -> np.ndarray:
    """Shares that draw the rare families nearly as often as the common ones."""
    families = np.array([lesson.label.families for lesson in lessons], float)
    weights = families @ families.sum(axis=0) ** -0.75
    return weights / weights.sum()


def _teachers_outputs(clip: Clip) -> np.ndarray:
    return np.column_stack([clip.embeddings, np.log(clip.tags + 1e-3)])


def _colour(rng: np.random.Generator) -> np.ndarray:
    """[BANDS, BANDS]: a change of key and of tone."""
    return transposition(float(rng.integers(-SEMITONES, SEMITONES + 1))) * equaliser(rng, EQUALISER_DB)


def _spectrum(power: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    if rng.random() < DEGRADED:
        return compress(degrade(power, rng), 1)
    level = np.sqrt(np.percentile(power.sum(axis=1), 90) + 1e-9)
    return compress(np.sqrt(power, dtype=np.float32), float(level * 10 ** (rng.normal(1, 2) / 20)))


def _stacked(arrays: Iterable[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.stack(list(arrays))).float()


def _style_error(logits: Tensor, families: Tensor, lyrical: Tensor) -> Tensor:
    family = -((logits.softmax(dim=2) @ MEMBERS + 1e-6).log() * families[:, None]).sum(dim=2).mean()
    odds = (logits[..., STYLES.index("lyrical")] - logits[..., STYLES.index("tender")]).mean(dim=1)
    weights = families[:, FAMILIES.index("soft")] * lyrical.isfinite()
    return family + SOFT_WEIGHT * functional.binary_cross_entropy_with_logits(odds, lyrical.nan_to_num(), weights)


def _unsteadiness(embedding: Tensor, logits: Tensor) -> Tensor:
    """How far apart the answers for the two halves of each pair are."""
    likelihoods = logits.softmax(dim=2).mean(dim=1)
    styles = (likelihoods[::2] - likelihoods[1::2]).square().sum(dim=1).mean()
    return styles + (1 - functional.cosine_similarity(embedding[::2], embedding[1::2], dim=2)).mean()
