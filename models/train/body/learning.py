"""The body network in PyTorch, and its training.

The loss is the energy score (Gneiting and Raftery, 2007). The network dances each phrase in two manners, and each must
come near the capture while the two stay apart. That is least when its answers vary as widely as people's do, so unlike
a squared error it does not reward a small, safe average.
"""

import numpy as np
import torch
from torch import nn

from banwu.library.authoring.body.cues import HEAD, TRUNK_SIZE, TRUNK_UNITS, paces, spreads
from banwu.library.authoring.body.network import DILATIONS, MANNER_SIZE, Weights, rendition_inputs

from .lessons import Batch, Phrases, draw

WIDTH = 56
BATCH = 32
LEARNING_RATE, WEIGHT_DECAY, DROPOUT = 3e-3, 0.1, 0.1
SPEED_WEIGHT = 1.5  # of the error in changes from step to step, against that in poses
HEAD_WEIGHT = 0.5  # captures measure the head least well
REPORTS = 8


class BodyNet(nn.Module):
    """`banwu.library.authoring.body.network.additions` runs the same layers, by these names."""

    def __init__(self, step_size: int, rendition_size: int) -> None:
        super().__init__()
        self.manner = nn.Linear(rendition_size, 32)
        self.steering = nn.Linear(32, 2 * WIDTH * len(DILATIONS))
        self.first = nn.Linear(3 * step_size, WIDTH)
        self.layers = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.last = nn.Linear(WIDTH, TRUNK_SIZE)

    def forward(self, by_step: torch.Tensor, by_rendition: torch.Tensor, kept: torch.Tensor) -> torch.Tensor:
        """`kept` [renditions, 1, layers, WIDTH] is the dropout. Both manners of a phrase are given the same."""
        steering = self.steering(self.manner(by_rendition).relu()).reshape(len(by_rendition), 1, len(DILATIONS), 2, -1)
        state = self.first(_with_neighbours(by_step, 1))
        for index, (layer, dilation) in enumerate(zip(self.layers, DILATIONS, strict=True)):
            gain, offset = steering[:, :, index].unbind(2)
            steered = (state * (1 + gain) + offset).relu() * kept[:, :, index]
            state = state + layer(_with_neighbours(steered, dilation))
        return self.last(state)


def learn(lessons: Phrases, validation: Phrases, steps: int) -> Weights:
    torch.manual_seed(0)
    torch.set_num_threads(1)  # the same sums in the same order, whatever the machine's cores
    random, chances = np.random.default_rng(0), lessons.chances()
    unseen = draw(validation, np.arange(len(validation)), random)
    network = BodyNet(unseen.by_step.shape[-1], _in_random_manners(unseen, random).shape[-1])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=steps, pct_start=0.1)
    losses = []
    for step in range(1, steps + 1):
        loss = _energy_score(network, draw(lessons, random.choice(len(lessons), BATCH, p=chances), random), random)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % max(steps // REPORTS, 1) == 0:
            with torch.no_grad():
                score = _energy_score(network, unseen, np.random.default_rng(0), dropout=0)
            print(f"step {step}: training {np.mean(losses):.3f}, validation {score:.3f}", flush=True)
            losses.clear()
    return {name: values.numpy() for name, values in network.state_dict().items()}


def _energy_score(
    network: BodyNet, batch: Batch, random: np.random.Generator, dropout: float = DROPOUT
) -> torch.Tensor:
    by_step = torch.from_numpy(batch.by_step).repeat(2, 1, 1)
    by_rendition = torch.from_numpy(np.vstack([_in_random_manners(batch, random) for _ in range(2)]))
    kept = nn.functional.dropout(torch.ones(len(batch.tempi), 1, len(DILATIONS), WIDTH), dropout).repeat(2, 1, 1, 1)
    first, second = network(by_step, by_rendition, kept).chunk(2)
    wanted = torch.from_numpy((batch.wanted / TRUNK_UNITS).astype(np.float32))
    return _size(first - wanted) + _size(second - wanted) - _size(first - second)


def _in_random_manners(batch: Batch, random: np.random.Generator) -> np.ndarray:
    manners = random.standard_normal((len(batch.tempi), MANNER_SIZE))
    return rendition_inputs(manners, batch.tempi, paces(batch.trunks), spreads(batch.trunks))


def _size(errors: torch.Tensor) -> torch.Tensor:
    """The mean over phrases and channels of an error's RMS. A constant error is free, since renditions are centred."""
    poses = errors - errors.mean(1, keepdim=True)
    squares = poses.square().mean(1) + SPEED_WEIGHT**2 * errors.diff(dim=1).square().mean(1)
    weights = torch.ones(TRUNK_SIZE)
    weights[HEAD] = HEAD_WEIGHT
    by_channel = (squares + 1e-6).sqrt() @ weights / weights.sum()
    # The whole trunk's error is scored too, so that the channels learn to vary together.
    whole = (squares @ weights / weights.sum() + 1e-6).sqrt()
    return (by_channel + whole).mean() / 2


def _with_neighbours(values: torch.Tensor, distance: int) -> torch.Tensor:
    first, last = values[:, :1].expand(-1, distance, -1), values[:, -1:].expand(-1, distance, -1)
    return torch.cat(
        [torch.cat([first, values[:, :-distance]], 1), values, torch.cat([values[:, distance:], last], 1)], 2
    )
