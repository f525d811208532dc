"""The loss, and one run of training."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from banwu.choreo.generate.joints import IS_POSITION
from banwu.choreo.generate.network import KEYS, LATENT_SHAPE, LEAST_NOISE, MOST_NOISE
from banwu.terms import EMBEDDING_SIZE

from ..fit import fit
from .examples import Examples
from .net import Generator
from .resume import load_shipped

BATCH, RATE = 256, 0.006
RETRAINING_RATE = 0.004  # lower, so that what the network knows already is not shaken out of it
LEAST_SPREAD = {True: 0.02, False: 0.08}  # of a position, in metres, and of anything else; less is not magnified
MUSIC_JITTER = 0.25  # added to the cue, so that no song is known by heart
NO_EMBEDDING = 0.1  # the share of lessons without one, as a pack's network has none once the style network changes
CONTINUITY = 1.5


@dataclass(frozen=True)
class Recipe:
    name: str
    steps: int
    messages: bool = True
    continuity: float = CONTINUITY
    start: Path | None = None  # a generator to start from


def train(examples: Examples, recipe: Recipe, folder: Path) -> Generator:
    torch.manual_seed(0)
    network = Generator(messages=recipe.messages)
    some = examples.points[:: len(examples.points) // 4000 + 1].astype(np.float32)
    least = np.where(IS_POSITION, LEAST_SPREAD[True], LEAST_SPREAD[False])
    network.mean[:, 0] = torch.from_numpy(some.mean((0, 2)))
    network.spread[:, 0] = torch.from_numpy(np.maximum(some.std((0, 2)), least))
    if recipe.start:
        load_shipped(network, recipe.start)
    rate = RETRAINING_RATE if recipe.start else RATE
    fit(network, partial(_loss, examples, recipe.continuity), recipe.steps, rate, folder / f"{recipe.name}.pt")
    return network


def errors(network: nn.Module, examples: Examples, batch: np.ndarray, noise: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Of position, rotation and continuity, in phrases made from the batch's key poses under noise [batch, 1].

    Each is a mean of roots, so that the network does better to choose one phrase than to split the difference.
    """
    cue, previous, points = (
        torch.from_numpy(values[batch]).float() for values in (examples.cues, examples.previous, examples.points)
    )
    wanted = network.standardised(points)
    latent = wanted[..., KEYS] + noise[..., None] * torch.randn(len(batch), *LATENT_SHAPE)
    if network.training:
        cue = cue + MUSIC_JITTER * torch.randn_like(cue)
        cue[:, :EMBEDDING_SIZE] *= torch.rand(len(batch), 1) > NO_EMBEDDING
    wrong = network(latent, noise, cue, previous) - wanted
    by_trace = wrong.square().mean(2)
    position, rotation = (by_trace[:, kind].mean(1).sqrt().mean() for kind in (IS_POSITION, ~IS_POSITION))
    return position, rotation, wrong.diff().square().mean((1, 2)).sqrt().mean()


def _loss(examples: Examples, weight: float, network: nn.Module, rng: np.random.Generator) -> Tensor:
    noise = torch.empty(BATCH, 1).uniform_(np.log(LEAST_NOISE), np.log(MOST_NOISE)).exp()
    position, rotation, continuity = errors(
        network, examples, rng.choice(len(examples.odds), BATCH, p=examples.odds), noise
    )
    return position + rotation + weight * continuity
