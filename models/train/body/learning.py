"""The body's networks in PyTorch, and their training."""

from collections.abc import Callable

import numpy as np
import torch
from torch import nn

from banwu.library.authoring.body import between
from banwu.library.authoring.body.cues import CHEST, GROUPS, HEAD, PELVIS, SHIFT, TRUNK_SIGNS, TRUNK_SIZE, TRUNK_UNITS
from banwu.library.authoring.body.network import LAYERS, Weights
from banwu.library.authoring.body.posing import USUAL_SIZES, posing_inputs
from banwu.library.authoring.body.sizes import ENERGIES, limb_effort, sizes_of

from .lessons import Lessons, as_written

WIDTH, BATCH = 64, 32
LEARNING_RATE, WEIGHT_DECAY = 3e-3, 0.5
BETWEEN_STEPS, BETWEEN_DROPOUT = 800, 0.3  # after more steps, the validation split does worse
POSING_STEPS, POSING_DROPOUT = 2000, 0.05  # more dropout would supply a pace of its own, in training alone
LESSER_WEIGHT = 0.3  # of the hips' shift and the head, which captures measure least well
SIZE_WEIGHT = 3.0  # of the error in the trunk's sizes; without it, the network would give a small, safe average
SMALLEST_SIZE = 0.05  # times the usual one; a few captures stand quite still


class BodyNet(nn.Module):
    """`banwu.library.authoring.body.network.run` runs the same layers, by these names."""

    def __init__(self, outputs: int, dropout: float) -> None:
        super().__init__()
        self.first = nn.LazyLinear(WIDTH)
        self.layers = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in range(LAYERS))
        self.last = nn.Linear(WIDTH, outputs)
        self.dropout = nn.Dropout(dropout)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        state = self.first(_with_neighbours(inputs))
        for layer in self.layers:
            state = state + layer(_with_neighbours(self.dropout(state.relu())))
        return self.last(self.dropout(state.relu()))


def fit_sizes(lessons: Lessons) -> Weights:
    """By least squares. Paces are fitted as speeds of the whole curve, most of which a move's keys must supply."""
    keys = lessons.keys
    sizes = lessons.sizes + SMALLEST_SIZE * USUAL_SIZES
    sizes[:, 0] *= keys.tempo[:, None] / 60
    logs, effort = np.log(sizes), limb_effort(keys)
    slopes = np.polyfit(effort, logs.reshape(len(logs), -1), 1, w=np.sqrt(lessons.chances))[0].reshape(logs.shape[1:])
    remainders = logs - effort[:, None, None] * slopes
    heights = np.quantile(remainders, ENERGIES, 0, weights=lessons.chances, method="inverted_cdf")
    return {"sizes.slopes": slopes, "sizes.heights": heights}


def learn_between(lessons: Lessons, index: int) -> Weights:
    def loss(network: BodyNet, random: np.random.Generator) -> torch.Tensor:
        keys, strays = lessons.draw(BATCH, random)
        answers = network(torch.from_numpy(between.between_inputs(keys))).reshape(strays.shape)
        return _distance((answers - _tensor(strays / TRUNK_UNITS))[:, keys.inside])

    return _learn(f"between.{index}", index, between.OUTPUTS, BETWEEN_DROPOUT, BETWEEN_STEPS, loss)


def learn_posing(lessons: Lessons, manner: int) -> Weights:
    """The answer is to come near the dancer's keys, and to have their sizes."""

    def loss(network: BodyNet, random: np.random.Generator) -> torch.Tensor:
        real, _ = lessons.draw(BATCH, random)
        written, sizes = as_written(real, random), sizes_of(real.trunk[:, real.inside])
        (inputs, scales), (mirrored, _) = posing_inputs(written, sizes), posing_inputs(written.mirrored(), sizes)
        answer, mirrored_answer = network(_tensor(np.concatenate([inputs, mirrored]))).chunk(2)
        added = (answer + mirrored_answer * _tensor(TRUNK_SIGNS)) / 2 * _tensor(scales)
        posed = (_tensor(written.trunk) + added)[:, real.inside]
        posed = posed - posed.mean(1, keepdim=True)
        errors = (posed - _tensor(real.trunk[:, real.inside])) / _tensor(TRUNK_UNITS)
        missed = (_sizes(posed) - _tensor(sizes)) / _tensor(USUAL_SIZES)
        return _distance(errors) + SIZE_WEIGHT * missed.abs().sum(-1).mean()

    return _learn(f"posing.{manner}", manner, TRUNK_SIZE, POSING_DROPOUT, POSING_STEPS, loss)


def _learn(
    name: str,
    seed: int,
    outputs: int,
    dropout: float,
    steps: int,
    loss: Callable[[BodyNet, np.random.Generator], torch.Tensor],
) -> Weights:
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # the same sums in the same order, whatever the machine's cores
    network, random = BodyNet(outputs, dropout), np.random.default_rng(seed)
    losses = [loss(network, random).item()]  # which also tells the first layer its size
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=steps, pct_start=0.1)
    for _ in range(steps):
        error = loss(network, random)
        optimiser.zero_grad()
        error.backward()
        optimiser.step()
        schedule.step()
        losses.append(error.item())
    print(f"{name}: the loss fell from {losses[0]:.3f} to {np.mean(losses[-steps // 10 :]):.3f}", flush=True)
    return {f"{name}.{layer}": values.numpy() for layer, values in network.state_dict().items()}


def _distance(errors: torch.Tensor) -> torch.Tensor:
    """The mean length of the errors [..., 12] in the pelvis and the spine, and for less in the shift and the head."""
    spine = errors[..., CHEST] - errors[..., PELVIS]
    pelvis, spine, shift, head = (
        _length(part).mean() for part in (errors[..., PELVIS], spine, errors[..., SHIFT], errors[..., HEAD])
    )
    return pelvis + spine + LESSER_WEIGHT * (shift + head)


def _sizes(trunks: torch.Tensor) -> torch.Tensor:
    """`sizes_of`, for centred trunks [phrases, beats, 12]."""
    paces = [_length(trunks.diff(dim=1)[..., group]).mean(1) for group in GROUPS]
    spreads = [_length(trunks[..., group].flatten(1)) / trunks.shape[1] ** 0.5 for group in GROUPS]
    return torch.stack([torch.stack(paces, 1), torch.stack(spreads, 1)], 1)


def _length(vectors: torch.Tensor) -> torch.Tensor:
    return (vectors.square().sum(-1) + 1e-8).sqrt()


def _tensor(values: np.ndarray) -> torch.Tensor:
    return torch.tensor(values, dtype=torch.float32)


def _with_neighbours(values: torch.Tensor) -> torch.Tensor:
    earlier, later = torch.cat([values[:, :1], values[:, :-1]], 1), torch.cat([values[:, 1:], values[:, -1:]], 1)
    return torch.cat([earlier, values, later], 2)
