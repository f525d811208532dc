"""Training the rhythm network, in two rounds: the first network helps to label recordings for the second."""

from dataclasses import replace

import numpy as np
import torch

from banwu.music.hearing.networks import rhythm_inputs

from . import pseudo_labels
from .clips import Clip, load_clips, spectrum_of
from .fit import fit
from .nets import RhythmNet
from .places import Places
from .rhythm_lessons import RhythmLessons, Source
from .split import tunes_decoder

FIRST_STEPS, SECOND_STEPS = 1400, 6000
RATE = 3e-3
SUNG = {"pop": 0.85, "hiphop": 0.9, "country": 0.7, "reggae": 0.7, "classical": 0, "jazz": 0}  # of the time, roughly


def first_network(places: Places) -> RhythmNet:
    """Trained on exact labels alone, less some clips, on which the decoder's constants can then be tuned."""
    torch.manual_seed(0)
    network = RhythmNet()
    gtzan = {name: clip for name, clip in _gtzan(places).items() if not tunes_decoder(name)}
    _fit(network, places, gtzan, [], FIRST_STEPS, "rhythm first")
    return network


def train_rhythm(places: Places) -> RhythmNet:
    network = first_network(places)

    def taught(name: str, beats_per_bar: int | None = None) -> list[Clip]:
        labelled = []
        for clip in load_clips(places.clips(name)).values():
            ours = _likelihoods(network, clip)
            labelled.append(pseudo_labels.agree(clip, ours, beats_per_bar))
        return _kept(name, labelled)

    scores = load_clips(places.clips("game scores")).values()
    confirmed = _kept("game scores", [pseudo_labels.confirm(clip, _likelihoods(network, clip)) for clip in scores])
    recordings = [_with_voice(clip, 0) for clip in taught("game recordings")]
    waltzes = [replace(clip, compound=0.0) for clip in taught("waltzes train", 3)]
    more = [Source(recordings, 0.17, 1.2), Source(waltzes, 0.03, 1.3), Source(confirmed, 0.05, 1.15)]
    _fit(network, places, _gtzan(places), more, SECOND_STEPS, "rhythm second")
    return network


def _fit(network: RhythmNet, places: Places, gtzan: dict[str, Clip], more: list[Source], steps: int, name: str) -> None:
    classical = [clip for title, clip in gtzan.items() if title.startswith("classical")]
    pop = [clip for title, clip in gtzan.items() if title.startswith("pop")]
    others = [clip for title, clip in gtzan.items() if not title.startswith(("classical", "pop"))]
    arranged, beatless = (list(load_clips(places.clips(title)).values()) for title in ("arranged", "beatless"))
    sources = [Source(pop, 0.15, 1.2), Source(others, 0.14, 1.2), Source(classical, 0.025, 1.2)]
    sources += [Source(arranged, 0.41, 1.07), Source(beatless, 0.025, 1.2), *more]
    lessons = RhythmLessons(sources, [clip for clip in beatless if not clip.music])
    fit(network, lessons.loss, steps, RATE, places.work / f"{name}.pt")


def _gtzan(places: Places) -> dict[str, Clip]:
    clips = load_clips(places.clips("gtzan train"))
    return {
        name: _with_voice(replace(clip, compound=0.0), SUNG.get(name.split("_")[0])) for name, clip in clips.items()
    }


def _with_voice(clip: Clip, share: float | None) -> Clip:
    return clip if share is None else replace(clip, voice=np.full(len(clip.bands), share))


@torch.no_grad()
def _likelihoods(network: RhythmNet, clip: Clip) -> np.ndarray:
    inputs = rhythm_inputs(spectrum_of(clip))
    return network(*map(torch.from_numpy, inputs.values()))[0, :, :2].sigmoid().numpy()


def _kept(name: str, clips: list[Clip | None]) -> list[Clip]:
    kept = [clip for clip in clips if clip is not None]
    print(f"{name}: kept {len(kept)} of {len(clips)}, {sum(len(clip.positions) > 0 for clip in kept)} with bars")
    return kept
