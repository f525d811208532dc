"""The two networks. Both read `features.planes`, and both are mostly matrix products, which a CPU trains fastest."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from banwu.music.hearing.features import CHANGES, PLANES
from banwu.music.hearing.spectrogram import BANDS
from banwu.terms import EMBEDDING_SIZE, STYLES

RHYTHM_OUTPUTS = 5  # beat, downbeat, music, voice, compound
PHASES = 4  # cosine and sine of the place in the beat and in the bar; taught because every frame has one


class Block(nn.Module):
    """A residual convolution over three frames, `dilation` apart, of [batch, frames, width]."""

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.gather, self.mix = nn.Linear(3 * width, width), nn.Linear(width, width)
        self.mix.weight.data *= 0.2

    def forward(self, x: Tensor) -> Tensor:
        padded = functional.pad(x, (0, 0, self.dilation, self.dilation))
        taps = torch.cat([padded[:, : -2 * self.dilation], x, padded[:, 2 * self.dilation :]], dim=2)
        hidden = self.gather(taps).relu()
        return x + self.mix(_drop_channels(hidden, 0.1) if self.training else hidden)


def _drop_channels(x: Tensor, share: float) -> Tensor:
    return x * functional.dropout(torch.ones_like(x[:, :1]), share)


def _convolution(inputs: int, outputs: int, kernel: tuple[int, int], stride: int, pool: tuple[int, int]) -> nn.Module:
    """Over time and frequency; `stride` is in time."""
    padding = ((kernel[0] - stride) // 2, kernel[1] // 2)
    convolution = nn.Conv2d(inputs, outputs, kernel, (stride, 1), padding, bias=False)
    return nn.Sequential(convolution, nn.MaxPool2d(pool), nn.BatchNorm2d(outputs), nn.ReLU())


class RhythmNet(nn.Module):
    """Sees 6.3 s either way. It thinks at 25 frames a second, and answers for two frames at a time."""

    WIDTH = 96
    DILATIONS = (1, 2, 4, 8, 16, 32, 3, 6, 12, 24, 48, 1)

    def __init__(self) -> None:
        super().__init__()
        self.front = nn.Sequential(_convolution(PLANES, 16, (4, 3), 2, (1, 3)), _convolution(16, 24, (1, 5), 1, (1, 3)))
        self.enter = nn.Linear(24 * BANDS // 9 + 2 * CHANGES, self.WIDTH)
        self.blocks = nn.Sequential(*(Block(self.WIDTH, dilation) for dilation in self.DILATIONS))
        self.head = nn.Linear(self.WIDTH, 2 * (RHYTHM_OUTPUTS + PHASES))

    def forward(self, planes: Tensor, changes: Tensor) -> Tensor:
        """Logits and phases [batch, frames, RHYTHM_OUTPUTS + PHASES], for an even number of frames."""
        batch = planes.shape[0]
        heard = self.front(planes).permute(0, 2, 3, 1).flatten(2)
        x = torch.cat([heard, 4 * changes.reshape(batch, -1, 2 * CHANGES)], dim=2)
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training):
            x = self.blocks(self.enter(_drop_channels(x, 0.1) if self.training else x))
        return self.head(x.float()).reshape(batch, -1, RHYTHM_OUTPUTS + PHASES)


class StyleNet(nn.Module):
    """An embedding for each 0.64 s, from the five seconds around it, and a classifier's head on that embedding."""

    WIDTH = 96

    def __init__(self, tags: int) -> None:
        super().__init__()
        self.front = nn.Sequential(
            _convolution(PLANES, 16, (4, 3), 2, (2, 2)),
            _convolution(16, 24, (3, 3), 1, (2, 3)),
            _convolution(24, 48, (3, 3), 1, (2, 3)),
        )
        self.enter = nn.Linear(2 * 48 * BANDS // 18, self.WIDTH)
        self.blocks = nn.Sequential(Block(self.WIDTH, 1), Block(self.WIDTH, 2))
        self.embed = nn.Linear(self.WIDTH, EMBEDDING_SIZE)
        self.head = nn.Linear(EMBEDDING_SIZE, len(STYLES) + 1 + tags)

    def forward(self, planes: Tensor) -> Tensor:
        """[batch, frames / 32, outputs]: the embedding, then style logits, energy and tag logits."""
        heard = self.front(planes).permute(0, 2, 3, 1).reshape(planes.shape[0], -1, self.enter.in_features)
        x = self.blocks(self.enter(_drop_channels(heard, 0.2) if self.training else heard))
        embedding = self.embed(x.relu())
        return torch.cat([embedding, self.head(4 * functional.normalize(embedding, dim=2))], dim=2)
