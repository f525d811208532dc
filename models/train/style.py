"""Training the style network, and averaging its embeddings into prototypes."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from banwu.music.hearing import features
from banwu.music.hearing.networks import STYLE_STRIDE, Models
from banwu.music.hearing.spectrogram import compress
from banwu.terms import EMBEDDING_SIZE, STYLES
from banwu.vectors import unit

from .augment import degrade, excerpt
from .chance import pick
from .clips import Clip, load_clips, spectrum_of
from .fit import fit
from .nets import StyleNet
from .places import Places
from .style_labels import GTZAN, Styles, gtzan_styles, tagged_styles
from .synthetic.genres import GENRES

STEPS, RATE, BATCH = 1400, 2e-3, 24
FRAMES = 8 * STYLE_STRIDE
ORIGINS = {"gtzan": 0.35, "gtzan pop": 0.2, "games": 0.14, "arranged": 0.27, "plain": 0.04}  # shares of excerpts
VAGUE = 0.35  # how much less often a label of several styles is drawn
RAPPED, BLENDED = 0.05, 0.3  # shares of excerpts: talk over a dance beat, and two clips of one label at once
SMOOTHING = 0.05
ENERGIES = 3  # prototypes to a style


@dataclass(frozen=True, eq=False)
class Group:
    origin: str
    styles: Styles
    clips: list[Clip]


class StyleLessons:
    def __init__(self, places: Places) -> None:
        gtzan, games = load_clips(places.clips("gtzan train")), load_clips(places.clips("game recordings"))
        tags = np.log([clip.tags for clip in (*gtzan.values(), *games.values())])
        self._mean, self._deviation = tags.mean(axis=0), tags.std(axis=0)
        self.tags = tags.shape[1]
        grouped = defaultdict(list)
        for name, clip in gtzan.items():
            grouped["gtzan pop" if name.startswith("pop") else "gtzan", gtzan_styles(name, clip)].append(clip)
        for clip in games.values():
            grouped["games", tagged_styles(self._scores(clip))].append(clip)
        for name, clip in load_clips(places.clips("arranged")).items():
            genre = name.split("_")[0]
            grouped["plain" if genre == "plain" else "arranged", GENRES[genre].styles].append(clip)
        self.groups = [Group(*key, clips) for key, clips in grouped.items()]
        weights = np.array([VAGUE if len(group.styles) > 1 else 1 for group in self.groups])
        origins = np.array([group.origin for group in self.groups])
        self._shares = weights * [ORIGINS[origin] / weights[origins == origin].sum() for origin in origins]
        self._grooves = grouped["games", ("energetic",)] + grouped["gtzan pop", ("lyrical", "energetic")]
        self._grooves += 3 * grouped["gtzan", GTZAN["reggae"]] + 3 * grouped["gtzan", ("rap",)]
        self._talk = list(load_clips(places.clips("patter")).values())

    def loss(self, network: torch.nn.Module, rng: np.random.Generator) -> Tensor:
        examples = [self._example(rng) for _ in range(BATCH)]
        planes, allowed, energy, tags = (
            torch.from_numpy(np.stack(part)).float() for part in zip(*examples, strict=True)
        )
        outputs = network(planes.contiguous(memory_format=torch.channels_last))
        _, logits, heard_energy, heard_tags = outputs.split([EMBEDDING_SIZE, len(STYLES), 1, self.tags], dim=2)
        likelihoods = functional.log_softmax(logits, dim=2)
        style = -(likelihoods + allowed.log()[:, None]).logsumexp(dim=2).mean() - SMOOTHING * likelihoods.mean()
        tagging = ((heard_tags.mean(dim=1) - tags.nan_to_num()) ** 2 * tags.isfinite()).mean()
        return style + tagging + 2 * functional.mse_loss(heard_energy[..., 0], energy)

    def _scores(self, clip: Clip) -> np.ndarray:
        """A clip's tags as standard scores; NaN where it has none."""
        return (np.log(clip.tags) - self._mean) / self._deviation if len(clip.tags) else np.full(self.tags, np.nan)

    def _example(self, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        def power(clip: Clip, stretch: float = 1.12) -> np.ndarray:
            return excerpt(clip, FRAMES, stretch, rng).power(rng, 4)

        group = self.groups[rng.choice(len(self.groups), p=self._shares)]
        clip, styles = pick(rng, group.clips), group.styles
        mix, tags = power(clip), self._scores(clip)
        if group.origin == "arranged" and "tender" not in styles:  # a hushed passage says nothing of the band
            mix = max([mix, power(clip), power(clip)], key=_busyness)
        if rng.random() < RAPPED:
            talk = power(pick(rng, self._talk), 1.3)
            mix, styles, tags = (
                power(pick(rng, self._grooves)) + talk * 10 ** rng.uniform(-0.7, 0.1),
                ("rap",),
                tags * np.nan,
            )
        elif rng.random() < BLENDED:
            alike = pick(rng, [other for other in self.groups if other.styles == styles])
            mix += power(pick(rng, alike.clips)) * 10 ** rng.uniform(-1.2, -0.2)
        spectrum = compress(degrade(mix, rng), 1)
        return features.planes(spectrum), np.isin(STYLES, styles), _energy(spectrum), tags


def train_style(places: Places) -> StyleNet:
    torch.manual_seed(0)
    lessons = StyleLessons(places)
    network = StyleNet(lessons.tags)
    fit(network, lessons.loss, STEPS, RATE, places.work / "style.pt")
    return network


def average_prototypes(places: Places, models: Models) -> np.ndarray:
    """[STYLES, ENERGIES, EMBEDDING_SIZE]: the mean embedding of each style's training music, from calm to busy."""
    embeddings, energies = defaultdict(list), defaultdict(list)
    for group in StyleLessons(places).groups:
        for clip in group.clips[:12] if len(group.styles) == 1 else ():
            for gain in (1, 0.4):  # a clip alone is always at its song's loudest, and verses are not
                spectrum = spectrum_of(clip, gain)
                embeddings[group.styles[0]].append(models.style(spectrum)[0])
                energies[group.styles[0]].append(_energy(spectrum))
    ranked = [np.concatenate(embeddings[style])[np.argsort(np.concatenate(energies[style]))] for style in STYLES]
    means = [[part.mean(axis=0) for part in np.array_split(rows, ENERGIES)] for rows in ranked]
    return unit(np.array(means, np.float32))


def _busyness(power: np.ndarray) -> float:
    return float(features.flux(compress(np.sqrt(power), 1)).mean())


def _energy(spectrum: np.ndarray) -> np.ndarray:
    """How loud and busy each step is, from 0 to about 2. The embedding is taught to carry it."""
    return features.pool((0.5 * spectrum + 3 * features.flux(spectrum)).mean(axis=1), STYLE_STRIDE)
