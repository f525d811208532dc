"""The training loop: seeded by step, and resumed from its checkpoint."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from banwu.files import replacing

from .chance import seeded

CHECKPOINT_STEPS = 200
WARM_UP = 50  # steps
COOL_DOWN = 0.6  # the share of the steps over which the rate falls to nothing
DECAY = 0.05

Loss = Callable[[nn.Module, np.random.Generator], Tensor]


class Muon(torch.optim.Optimizer):
    """Momentum, orthogonalised (Jordan, 2024). PyTorch's own does it in bfloat16, which is far slower on a CPU."""

    @torch.no_grad()
    def step(self) -> None:
        rate = self.param_groups[0]["lr"]
        for weight in self.param_groups[0]["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight)).lerp_(weight.grad, 0.05)
            update = weight.grad.lerp(momentum, 0.95)
            update /= update.norm(dim=(-2, -1), keepdim=True) + 1e-9
            update = _orthogonal(update.mT).mT if weight.shape[-2] > weight.shape[-1] else _orthogonal(update)
            weight.mul_(1 - rate * DECAY).sub_(update, alpha=rate * 0.2 * max(weight.shape[-2:]) ** 0.5)


def _orthogonal(wide: Tensor) -> Tensor:
    """A Newton-Schulz iteration that takes every singular value near 1."""
    for _ in range(5):
        square = wide @ wide.mT
        wide = 3.4445 * wide + (2.0315 * square @ square - 4.775 * square) @ wide
    return wide


def fit(network: nn.Module, loss: Loss, steps: int, rate: float, checkpoint: Path) -> None:
    """Train in place. Muon, for the hidden matrices, needs about half of AdamW's steps."""
    hidden = [weight for name, weight in network.named_parameters() if weight.ndim in (2, 3) and "head" not in name]
    others = [weight for weight in network.parameters() if all(weight is not matrix for matrix in hidden)]
    optimisers = [
        Muon(hidden, {"lr": rate}),
        torch.optim.AdamW(others, rate, weight_decay=0),
    ]
    parts: list[nn.Module | torch.optim.Optimizer] = [network, *optimisers]
    done, losses = 0, []
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    network.train()
    for step in range(done + 1, steps + 1):
        rng = seeded(checkpoint.stem, step)
        torch.manual_seed(rng.integers(1 << 31))
        network.zero_grad()
        error = loss(network, rng)
        error.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min(step / WARM_UP, 1, (steps + 1 - step) / (COOL_DOWN * steps))
            optimiser.step()
        losses.append(error.item())
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            with replacing(checkpoint) as scratch:
                torch.save([step, *(part.state_dict() for part in parts)], scratch)
            print(
                f"{checkpoint.stem}: step {step} of {steps}, loss {np.mean(losses[-CHECKPOINT_STEPS:]):.4f}", flush=True
            )
    network.eval()
