"""Batches for the rhythm networks, and their loss."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from banwu.music.hearing import features
from banwu.music.hearing.spectrogram import FPS, compress
from banwu.music.live import past_features

from .augment import Excerpt, degrade, echoed, excerpt, reverberated
from .chance import pick
from .clips import Clip
from .nets import PHASES, RHYTHM_OUTPUTS

FRAMES = 14 * FPS
BATCH = 10
BEAT, DOWNBEAT, MUSIC, VOICE, COMPOUND = range(RHYTHM_OUTPUTS)
BEAT_WIDTH = 1.3  # frames: the deviation of a beat's target, about that of people's annotations
MASHUPS, INTERRUPTED = 0.2, 0.12  # shares of excerpts


@dataclass(frozen=True)
class Setting:
    """Where a network listens: what it measures, and the shares of its excerpts that have each kind of company."""

    planes: Callable[[np.ndarray], np.ndarray]
    chord_changes: Callable[[np.ndarray], np.ndarray]
    sung_over: float
    talked_over: float
    in_a_room: float


FILE = Setting(features.planes, features.chord_changes, sung_over=0.2, talked_over=0.1, in_a_room=0.05)
LIVE = Setting(past_features.planes, past_features.chord_changes, sung_over=0.35, talked_over=0.15, in_a_room=0.2)


@dataclass(frozen=True, eq=False)
class Source:
    clips: list[Clip]
    share: float  # of excerpts
    stretch: float  # the greatest change of speed


class RhythmLessons:
    def __init__(self, sources: list[Source], no_music: list[Clip], singers: list[Clip], setting: Setting) -> None:
        self._sources, self._no_music, self._singers, self._setting = sources, no_music, singers, setting
        self._shares = np.array([source.share for source in sources]) / sum(source.share for source in sources)
        self._talk = [clip for clip in no_music if not len(clip.voice)]

    def batch(self, rng: np.random.Generator) -> list[Tensor]:
        """Planes, chord changes, targets and their weights."""
        examples = [self._example(rng) for _ in range(BATCH)]
        return [torch.from_numpy(np.stack(column)).float() for column in zip(*examples, strict=True)]

    def loss(self, network: torch.nn.Module, rng: np.random.Generator) -> Tensor:
        planes, changes, targets, weights = self.batch(rng)
        split = [RHYTHM_OUTPUTS, PHASES]
        logits, phases = network(planes.contiguous(memory_format=torch.channels_last), changes).split(split, dim=2)
        likelihoods, true_phases = targets.split(split, dim=2)
        errors = [functional.binary_cross_entropy_with_logits(logits, likelihoods, reduction="none")]
        errors.append((phases - true_phases) ** 2)
        return (torch.cat(errors, dim=2) * weights).sum(dim=2).mean()

    def _source(self, rng: np.random.Generator) -> Source:
        return self._sources[rng.choice(len(self._sources), p=self._shares)]

    def _example(self, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        source = self._source(rng)
        main = excerpt(pick(rng, source.clips), FRAMES, source.stretch, rng)
        power, (targets, weights) = main.power(rng, 4), _targets(main)
        if rng.random() < MASHUPS and (partner := self._partner(main, rng)):
            power += partner.power(rng, 4) * 10 ** rng.uniform(-1, 0)
            weights[:, VOICE] = 0
        if rng.random() < self._setting.sung_over and main.clip.music:
            guest = excerpt(pick(rng, self._singers), FRAMES, 1.3, rng)
            power += echoed(guest.power(rng, 6), rng) * 10 ** rng.uniform(-1, 0.2)
            targets[:, VOICE] = np.maximum(targets[:, VOICE], guest.clip.voice[guest.rows] * guest.inside)
        if rng.random() < self._setting.talked_over and main.clip.music:
            power += excerpt(pick(rng, self._talk), FRAMES, 1.5, rng).power(rng, 6) * 10 ** rng.uniform(-1.2, 0)
            weights[:, VOICE] = 0
        if rng.random() < INTERRUPTED:
            other = excerpt(pick(rng, self._no_music), FRAMES, 1.2, rng)
            span = slice(*sorted(np.clip(rng.integers(-FRAMES // 2, FRAMES * 3 // 2, 2), 0, FRAMES)))
            power[span] = other.power(rng, 4)[span] * 10 ** rng.uniform(-6, 0.3)
            targets[span], weights[span] = (values[span] for values in _targets(other))
        if rng.random() < self._setting.in_a_room:
            power = reverberated(power, rng)
        spectrum = compress(degrade(power, rng), 1)
        return self._setting.planes(spectrum), self._setting.chord_changes(spectrum), targets, weights

    def _partner(self, main: Excerpt, rng: np.random.Generator) -> Excerpt | None:
        """Another song of about the same tempo, warped so that its bars fall on this one's."""
        ours = main.clip
        if not _in_four(ours):
            return None
        count = np.interp(main.times, ours.beats, np.arange(len(ours.beats)), -1, -1)
        if (count < 0).any():
            return None
        for _ in range(8):
            theirs = pick(rng, self._source(rng).clips)
            if _in_four(theirs) and 0.8 < np.diff(theirs.beats).mean() / np.diff(ours.beats).mean() < 1.25:
                shifted = count + ours.positions[0] - theirs.positions[0]
                return Excerpt(
                    theirs, np.interp(shifted - shifted[0] // 4 * 4, range(len(theirs.beats)), theirs.beats, -1, -1)
                )
        return None


def _in_four(clip: Clip) -> bool:
    positions = clip.positions
    return len(positions) > 8 and (positions[1:] == positions[:-1] % 4 + 1).all()


def _targets(part: Excerpt) -> tuple[np.ndarray, np.ndarray]:
    """Targets and weights [frames, outputs]; a weight is 0 where its target is not known."""
    clip, inside = part.clip, part.inside
    targets, weights = np.zeros((2, len(inside), RHYTHM_OUTPUTS + PHASES), np.float32)
    targets[:, MUSIC], weights[:, MUSIC] = clip.music * inside, 0.2
    if len(clip.voice):
        targets[:, VOICE], weights[:, VOICE] = clip.voice[part.rows] * inside, 0.1
    if not np.isnan(clip.compound):
        targets[:, COMPOUND], weights[:, COMPOUND] = clip.compound, 0.1 * inside
    weights[:, BEAT] = 2 * clip.beats_known
    if len(clip.beats) < 2:
        return targets, weights
    count = np.interp(part.times, clip.beats, np.arange(len(clip.beats)))
    nearest = np.rint(count).astype(int)
    distance = (part.times - clip.beats[nearest]) / np.gradient(part.times)
    targets[:, BEAT] = np.exp(-0.5 * (distance / BEAT_WIDTH) ** 2)
    annotated = (part.times > clip.beats[0] - 0.1) & (part.times < clip.beats[-1] + 0.1)
    weights[:, BEAT] *= annotated | ~inside
    phases = [count]
    if len(clip.positions):
        targets[:, DOWNBEAT] = clip.positions[nearest] == 1
        weights[:, DOWNBEAT] = 2 * np.exp(-0.5 * (distance / (1.5 * BEAT_WIDTH)) ** 2)
        phases.append((clip.positions[nearest] - 1 + count - nearest) / clip.positions.max())
    for index, phase in enumerate(phases):
        columns = slice(RHYTHM_OUTPUTS + 2 * index, RHYTHM_OUTPUTS + 2 * index + 2)
        targets[:, columns] = np.column_stack([np.cos(2 * np.pi * phase), np.sin(2 * np.pi * phase)])
        weights[:, columns] = 0.2 * annotated[:, None]
    return targets, weights
