"""The graph network: one node a joint, each with weights of its own, and rounds of messages along the skeleton."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, relu

from banwu.choreo.generate.cue import CUE_SIZE
from banwu.choreo.generate.joints import JOINT_OF, POINTS, TRACES
from banwu.choreo.generate.network import KEYS, LATENT_SHAPE
from banwu.motion.skeleton import BONES, PARENTS

WIDTH, HIDDEN, ROUNDS = 72, 80, 4  # of a node
MUSIC, MUSIC_HIDDEN = 64, 256
OCTAVES = 4  # of sines that tell the level of noise

_TRACES_OF = np.bincount(JOINT_OF).tolist()


def _edges() -> Tensor:
    """[BONES, BONES]: a node hears the joints up to two bones away, its twin on the other side, and the hips."""
    bones = torch.eye(len(BONES))
    for bone, parent in enumerate(PARENTS[1:], 1):
        bones[bone, parent] = bones[parent, bone] = 1
    parts = [bone.removeprefix("left").removeprefix("right") for bone in BONES]
    edges = (bones @ bones > 0) | torch.tensor([[a == b for a in parts] for b in parts])
    edges[0] = edges[:, 0] = True
    return edges.fill_diagonal_(False)


class PerNode(nn.Module):
    """A linear layer for each node of [BONES, batch, inputs]."""

    def __init__(self, inputs: int, outputs: int, gain: float = 1) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(len(BONES), inputs, outputs) * gain / inputs**0.5)
        self.bias = nn.Parameter(torch.zeros(len(BONES) * outputs))

    def forward(self, nodes: Tensor) -> Tensor:
        return nodes @ self.weight + self.bias.view(len(BONES), 1, -1)


class Round(nn.Module):
    def __init__(self, edges: Tensor) -> None:
        super().__init__()
        self.edges = edges
        self.attention = nn.Parameter(
            torch.randn(edges.numel()) / edges.sum(1).clamp(min=1).sqrt().repeat_interleave(len(BONES))
        )
        self.gain = nn.Linear(MUSIC, WIDTH)
        self.mix, self.update = PerNode(2 * WIDTH, HIDDEN), PerNode(HIDDEN, WIDTH, 0.3)

    def forward(self, nodes: Tensor, music: Tensor) -> Tensor:
        own = layer_norm(nodes, (WIDTH,)) * (1 + self.gain(music))
        heard = ((self.attention.view_as(self.edges) * self.edges) @ own.flatten(1)).view_as(own)
        return nodes + self.update(relu(self.mix(torch.cat([own, heard], -1))))


class Generator(nn.Module):
    """From a latent, which is the phrase's key poses under `noise`, to the phrase. All but `previous` are standardised.

    Without `messages`, each joint keeps its weights and hears no other.
    """

    mean: Tensor  # [TRACES, 1]
    spread: Tensor

    def __init__(self, *, messages: bool = True) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(TRACES, 1))
        self.register_buffer("spread", torch.ones(TRACES, 1))
        self.music = nn.Sequential(
            nn.Linear(CUE_SIZE + 2 * OCTAVES, MUSIC_HIDDEN), nn.ReLU(), nn.Linear(MUSIC_HIDDEN, MUSIC)
        )
        self.weigh = PerNode(MUSIC, WIDTH, 0.5)
        self.entries = nn.ModuleList(nn.Linear(traces * (LATENT_SHAPE[1] + 1), WIDTH) for traces in _TRACES_OF)
        self.rounds = nn.ModuleList(Round(_edges() & messages) for _ in range(ROUNDS))
        self.heads = nn.ModuleList(nn.Linear(WIDTH, traces * POINTS) for traces in _TRACES_OF)

    def forward(self, latent: Tensor, noise: Tensor, cue: Tensor, previous: Tensor) -> Tensor:
        """[batch, *LATENT_SHAPE], [batch, 1], [batch, CUE_SIZE] and [batch, TRACES] give [batch, TRACES, POINTS]."""
        waves = noise.log() * 2.0 ** torch.arange(-1, OCTAVES - 1)
        music = self.music(torch.cat([cue, waves.sin(), waves.cos()], 1))
        given = torch.cat([latent * (1 + noise[..., None] ** 2).rsqrt(), self.standardised(previous[..., None])], -1)
        nodes = torch.stack(
            [entry(own.flatten(1)) for entry, own in zip(self.entries, given.split(_TRACES_OF, 1), strict=True)]
        )
        nodes = nodes + self.weigh(music[None])
        for each in self.rounds:
            nodes = each(nodes, music)
        return torch.cat([head(node) for head, node in zip(self.heads, nodes.unbind(), strict=True)], 1).view(
            -1, TRACES, POINTS
        )

    def standardised(self, points: Tensor) -> Tensor:
        return (points - self.mean) / self.spread


class Shipped(nn.Module):
    """The network as the box runs it: it gives the standardised key poses, and the phrase in metres and quaternions."""

    def __init__(self, network: Generator) -> None:
        super().__init__()
        self.network = network

    def forward(self, latent: Tensor, noise: Tensor, cue: Tensor, previous: Tensor) -> tuple[Tensor, Tensor]:
        points = self.network(latent, noise, cue, previous)
        return points[..., KEYS], points * self.network.spread + self.network.mean
