"""Training the network that `banwu.music.form.network` runs."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from banwu.music.form.network import DILATIONS, Layer, Matrix, Network, scaled_inputs

from ..chance import seeded
from .examples import Example

CHANNELS = 24
STEPS = 800
BATCH = 12  # songs
BATCH_REACH = 40  # places either side, in order of length, from which a batch is drawn so that little is padding
LEARNING_RATE = 8e-3
WEIGHT_DECAY = 0.1
INPUT_DROPOUT = 0.15  # share of features that a song loses whole, so that the network counts on none of them
HIDDEN_DROPOUT = 0.1
CHORUS_LOSS = 0.3  # against that of the boundaries


class BarNetwork(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.first = nn.Linear(3 * inputs, CHANNELS)
        self.blocks = nn.ModuleList(nn.Linear(4 * CHANNELS, CHANNELS) for _ in DILATIONS)
        self.last = nn.Linear(CHANNELS, 2)

    def forward(self, inputs: torch.Tensor, repeats: torch.Tensor, present: torch.Tensor) -> torch.Tensor:
        """From [songs, bars, inputs] to [songs, bars, 2]. `present` [songs, bars, 1] is 0 in the padding."""
        kept = functional.dropout(torch.ones_like(inputs[:, :1]), INPUT_DROPOUT, self.training)
        hidden = self.first(_with_neighbours(inputs * kept, 1)).relu() * present
        for block, dilation in zip(self.blocks, DILATIONS, strict=True):
            seen = torch.cat([_with_neighbours(hidden, dilation), repeats @ hidden], dim=2)
            hidden = (hidden + functional.dropout(block(seen).relu(), HIDDEN_DROPOUT, self.training)) * present
        return self.last(hidden)


def train_network(examples: Sequence[Example]) -> Network:
    torch.manual_seed(0)
    rng, inputs = seeded("form network"), _input_statistics(examples)
    songs = [_tensors(each, inputs) for each in sorted(examples, key=lambda each: len(each.repeats))]
    network = BarNetwork(len(inputs))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=STEPS)
    for _ in range(STEPS):
        chosen = rng.integers(len(songs)) + rng.integers(-BATCH_REACH, BATCH_REACH, BATCH)
        features, repeats, wanted, present = _batch([songs[index] for index in chosen.clip(0, len(songs) - 1)])
        weights = present * torch.tensor([1, CHORUS_LOSS])
        odds = network(features, repeats, present)
        loss = functional.binary_cross_entropy_with_logits(odds, wanted, weights, reduction="sum") / present.sum()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return exported(network, inputs)


def exported(network: BarNetwork, inputs: dict[str, tuple[float, float]]) -> Network:
    return Network(inputs, _int8(network.first), [_int8(block) for block in network.blocks], _int8(network.last))


def _input_statistics(examples: Sequence[Example]) -> dict[str, tuple[float, float]]:
    """The mean and the deviation of each feature that varies."""
    features = [each.features for each in examples]
    columns = {name: np.concatenate([each[name] for each in features]) for name in features[0]}
    return {
        name: (round(float(values.mean()), 4), round(float(values.std()), 4))
        for name, values in columns.items()
        if np.ptp(values) > 0
    }


def _tensors(example: Example, inputs: dict[str, tuple[float, float]]) -> list[torch.Tensor]:
    wanted = np.column_stack([example.starts_section, example.in_chorus])
    arrays = scaled_inputs(example.features, inputs), example.repeats, wanted, np.ones((len(wanted), 1))
    return [torch.as_tensor(array, dtype=torch.float32) for array in arrays]


def _batch(songs: list[list[torch.Tensor]]) -> list[torch.Tensor]:
    """Each of the songs' tensors, padded with zeros to the longest song and stacked."""
    features, repeats, wanted, present = zip(*songs, strict=True)
    bars = max(len(each) for each in repeats)
    widened = [functional.pad(each, (0, bars - len(each))) for each in repeats]
    return [nn.utils.rnn.pad_sequence(list(each), batch_first=True) for each in (features, widened, wanted, present)]


def _with_neighbours(values: torch.Tensor, distance: int) -> torch.Tensor:
    padded = functional.pad(values, (0, 0, distance, distance))
    return torch.cat([padded[:, : values.shape[1]], values, padded[:, 2 * distance :]], dim=2)


def _int8(layer: nn.Linear) -> Layer:
    weights = layer.weight.detach().numpy().T
    scale = float(np.abs(weights).max() / 127)
    steps = np.rint(weights / scale).astype(np.int8)
    return Layer(Matrix(len(steps), scale, steps.tobytes()), [round(bias, 4) for bias in layer.bias.tolist()])
