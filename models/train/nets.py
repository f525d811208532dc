"""The networks that hear. They are mostly matrix products, which a CPU trains fastest."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from banwu.music.hearing.features import CHANGES, PLANES
from banwu.music.hearing.spectrogram import BANDS
from banwu.music.live.rhythm import DILATIONS, WIDTH, WINDOW_FRAMES
from banwu.terms import EMBEDDING_SIZE, STYLES

RHYTHM_OUTPUTS = 5  # beat, downbeat, music, voice, compound
PHASES = 4  # cosine and sine of the place in the beat and in the bar; taught because every frame has one


class Block(nn.Module):
    """A residual convolution over three frames, `dilation` apart, of [batch, frames, width].

    They lie around each frame; or, if the block is `causal`, they end on it.
    """

    def __init__(self, width: int, dilation: int, causal: bool = False) -> None:
        super().__init__()
        self.dilation, self.causal = dilation, causal
        self.gather, self.mix = nn.Linear(3 * width, width), nn.Linear(width, width)
        self.mix.weight.data *= 0.2

    def forward(self, x: Tensor) -> Tensor:
        reach = 2 * self.dilation
        if self.causal:
            padded = functional.pad(x, (0, 0, reach, 0))
            taps = [padded[:, :-reach], padded[:, self.dilation : -self.dilation], x]
        else:
            padded = functional.pad(x, (0, 0, self.dilation, self.dilation))
            taps = [padded[:, :-reach], x, padded[:, reach:]]
        return self.combine(x, torch.cat(taps, dim=2))

    def combine(self, x: Tensor, taps: Tensor) -> Tensor:
        hidden = self.gather(taps).relu()
        return x + self.mix(_drop_channels(hidden, 0.1) if self.training else hidden)


def _drop_channels(x: Tensor, share: float) -> Tensor:
    return x * functional.dropout(torch.ones_like(x[:, :1]), share)


def _convolution(inputs: int, outputs: int, kernel: tuple[int, int], stride: int, padded: bool = True) -> nn.Module:
    """Over time and frequency, and then the greatest of each three bands. `stride` and `padded` are of time."""
    padding = ((kernel[0] - stride) // 2 if padded else 0, kernel[1] // 2)
    convolution = nn.Conv2d(inputs, outputs, kernel, (stride, 1), padding, bias=False)
    return nn.Sequential(convolution, nn.MaxPool2d((1, 3)), nn.BatchNorm2d(outputs), nn.ReLU())


class RhythmNet(nn.Module):
    """Sees 6.3 s either way. It thinks at 25 frames a second, and answers for two frames at a time."""

    def __init__(self, causal: bool = False) -> None:
        super().__init__()
        self.front = nn.Sequential(
            _convolution(PLANES, 16, (WINDOW_FRAMES, 3), 2, padded=not causal), _convolution(16, 24, (1, 5), 1)
        )
        self.enter = nn.Linear(24 * BANDS // 9 + 2 * CHANGES, WIDTH)
        self.blocks = nn.Sequential(*(Block(WIDTH, dilation, causal) for dilation in DILATIONS))
        self.head = nn.Linear(WIDTH, 2 * (RHYTHM_OUTPUTS + PHASES))

    def forward(self, planes: Tensor, changes: Tensor) -> Tensor:
        """Logits and phases [batch, frames, RHYTHM_OUTPUTS + PHASES], for an even number of frames."""
        x = self.measures(planes, changes)
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training):
            x = self.blocks(self.enter(_drop_channels(x, 0.1) if self.training else x))
        return self.answers(x.float())

    def measures(self, planes: Tensor, changes: Tensor) -> Tensor:
        heard = self.front(planes).permute(0, 2, 3, 1).flatten(2)
        return torch.cat([heard, 4 * changes.reshape(planes.shape[0], -1, 2 * CHANGES)], dim=2)

    def answers(self, x: Tensor) -> Tensor:
        return self.head(x).reshape(x.shape[0], -1, RHYTHM_OUTPUTS + PHASES)


class LiveRhythmNet(RhythmNet):
    """Sees the last 12.6 s. Each step answers for the newest frame that it has read, and for the frame after."""

    def __init__(self, start: RhythmNet) -> None:
        """It starts as `start`, with each block blind to what that one saw ahead."""
        super().__init__(causal=True)
        self.load_state_dict(start.state_dict())
        for block in self.blocks:
            behind, now, ahead = block.gather.weight.data.chunk(3, dim=1)
            block.gather.weight.data = torch.cat([torch.zeros_like(ahead), behind, now], dim=1)

    def forward(self, planes: Tensor, changes: Tensor) -> Tensor:
        planes = functional.pad(planes, (0, 0, WINDOW_FRAMES - 1, -1)).contiguous(memory_format=torch.channels_last)
        return super().forward(planes, functional.pad(changes, (0, 0, 1, -1)))


class LiveRhythmStep(nn.Module):
    """One step of a `LiveRhythmNet`, as `banwu.music.live.rhythm` runs it."""

    def __init__(self, network: LiveRhythmNet) -> None:
        super().__init__()
        self.network = network

    def forward(self, planes: Tensor, changes: Tensor, past: Tensor) -> tuple[Tensor, Tensor]:
        """Answers for two frames, and each block's input. `past` [batch, blocks, 2, WIDTH] has its earlier inputs."""
        x, inputs = self.network.enter(self.network.measures(planes, changes)), []
        for block, earlier in zip(self.network.blocks, past.flatten(2).split(1, dim=1), strict=True):
            inputs.append(x)
            x = block.combine(x, torch.cat([earlier, x], dim=2))
        return self.network.answers(x), torch.cat(inputs, dim=1)


class StyleNet(nn.Module):
    """An embedding for each 0.64 s, from the twelve seconds around it, and a classifier's head on that embedding."""

    WIDTH = 128
    POOLED = 4  # frames of `fine` to each embedding

    def __init__(self, taught: int) -> None:
        """`taught` is the number of a teacher's outputs that the head learns to give too."""
        super().__init__()
        self.front = nn.Sequential(
            _convolution(PLANES, 16, (4, 3), 4),
            _convolution(16, 48, (2, 3), 2),
        )
        self.enter = nn.Linear(48 * BANDS // 9, self.WIDTH)
        self.fine = nn.Sequential(Block(self.WIDTH, 1), Block(self.WIDTH, 2))
        self.coarse = nn.Sequential(*(Block(self.WIDTH, dilation) for dilation in (1, 2, 4)))
        self.embed = nn.Linear(self.WIDTH, EMBEDDING_SIZE)
        self.head = nn.Linear(EMBEDDING_SIZE, len(STYLES) + 1 + taught)

    def forward(self, planes: Tensor) -> Tensor:
        """[batch, frames / 32, outputs]: the embedding, then style logits, energy and the teacher's outputs."""
        heard = self.front(planes).permute(0, 2, 3, 1).flatten(2)
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training):
            x = self.fine(self.enter(_drop_channels(heard, 0.1) if self.training else heard))
            x = self.coarse(x.relu().reshape(planes.shape[0], -1, self.POOLED, self.WIDTH).mean(dim=2))
        embedding = self.embed(x.float().relu())
        return torch.cat([embedding, self.head(4 * functional.normalize(embedding, dim=2))], dim=2)
