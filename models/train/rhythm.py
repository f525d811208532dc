"""Training the rhythm networks. A first one helps to label the recordings, and the two that ship start from it."""

from collections import defaultdict
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from banwu.music.hearing.networks import rhythm_inputs
from banwu.music.hearing.spectrogram import FPS

from . import pseudo_labels
from .clips import CLIP_FPS, Clip, kept_array, load_clips, spectrum_of
from .export import load_quantised
from .fit import fit
from .nets import LiveRhythmNet, RhythmNet
from .places import Places
from .recorded import recorded_clips
from .recordings import Recording
from .rhythm_lessons import FILE, LIVE, VOICE, RhythmLessons, Setting, Source
from .singers import solo_singers

FIRST_STEPS, FIRST_RATE = 7000, 3e-3
STEPS, RATE = 1600, 8e-4
LIVE_STEPS, LIVE_RATE = 1400, 2.5e-3
SHARES = {  # of excerpts
    "gtzan pop": 0.11,
    "gtzan": 0.13,
    "jku": 0.07,
    "moods4q": 0.21,
    "moods5": 0.11,
    "mir1k": 0.06,
    "mir1k/backing": 0.02,
    "waltz": 0.02,
    "unlabelled": 0.05,
}
ARRANGED_SHARE, BEATLESS_SHARE = 0.19, 0.03
STRETCH, ARRANGED_STRETCH = 1.2, 1.07  # the renders already come at every tempo that suits their genre
SUNG = {"pop": 0.85, "hiphop": 0.9, "country": 0.7, "reggae": 0.7, "classical": 0, "jazz": 0}  # of the time, roughly


def first_network(places: Places, start: Path | None) -> RhythmNet:
    """Trained on people's beats and on renders; or, to save most of an hour, read from the int8 file `start`."""
    torch.manual_seed(0)
    network = RhythmNet()
    if start:
        load_quantised(network, start)
    else:
        clips = recorded_clips(places, "train")
        known = {recording: _with_genre(recording, clip) for recording, clip in clips.items() if len(clip.beats)}
        fit(network, _lessons(places, known, FILE).loss, FIRST_STEPS, FIRST_RATE, places.work / "rhythm first.pt")
    return network


def labelled_recordings(places: Places, first: RhythmNet) -> dict[Recording, Clip]:
    """The training recordings, with beats wherever they can be had. The rest teach only that they are music."""
    clips, labelled = recorded_clips(places, "train"), {}
    for recording, clip in clips.items():
        if "Comedy/Spoken" in recording.genres:  # it may not be music at all
            continue
        with_beats = clip if len(clip.beats) else pseudo_labels.label(places, first, recording, clip)
        if with_beats:
            voice = kept_array(places.work / "voice" / f"{recording.name}.npy", _heard_voice, first, clip)
            voice = np.interp(np.arange(len(clip.bands)) * FPS / CLIP_FPS, np.arange(len(voice)), voice)
            labelled[recording] = _with_genre(recording, replace(with_beats, voice=voice))
        else:
            labelled[recording] = replace(clip, beats_known=False)
    with_any = sum(clip.beats_known for clip in labelled.values())
    with_bars = sum(len(clip.positions) > 0 for clip in labelled.values())
    print(f"recordings: {with_any} of {len(clips)} have beats, and {with_bars} have bars", flush=True)
    return labelled


def train_rhythm(places: Places, first: RhythmNet, recorded: dict[Recording, Clip]) -> RhythmNet:
    network = deepcopy(first)
    network.front.requires_grad_(False)  # it already finds attacks well, and is a third of the cost
    fit(network, _lessons(places, recorded, FILE).loss, STEPS, RATE, places.work / "rhythm.pt")
    return network


def train_live_rhythm(places: Places, first: RhythmNet, recorded: dict[Recording, Clip]) -> LiveRhythmNet:
    network = LiveRhythmNet(first)
    fit(network, _lessons(places, recorded, LIVE).loss, LIVE_STEPS, LIVE_RATE, places.work / "live rhythm.pt")
    return network


def _lessons(places: Places, recorded: dict[Recording, Clip], setting: Setting) -> RhythmLessons:
    groups = defaultdict(list)
    for recording, clip in recorded.items():
        name = "gtzan pop" if recording.genres == ("pop",) else recording.collection
        groups[name if clip.beats_known else "unlabelled"].append(clip)
    arranged, beatless = (list(load_clips(places.clips(name)).values()) for name in ("arranged", "beatless"))
    sources = [Source(clips, SHARES[name], STRETCH) for name, clips in groups.items()]
    sources += [Source(arranged, ARRANGED_SHARE, ARRANGED_STRETCH), Source(beatless, BEATLESS_SHARE, STRETCH)]
    return RhythmLessons(sources, [clip for clip in beatless if not clip.music], solo_singers(places), setting)


def _with_genre(recording: Recording, clip: Clip) -> Clip:
    """With what a recording's collection or genre says of its meter and, if nothing else does, of its voice."""
    if recording.collection in ("gtzan", "waltz"):
        clip = replace(clip, compound=0.0)
    if recording.collection == "mir1k/backing":
        return replace(clip, voice=np.zeros(len(clip.bands)))
    if recording.collection == "gtzan" and recording.genres[0] in SUNG and not len(clip.voice):
        return replace(clip, voice=np.full(len(clip.bands), SUNG[recording.genres[0]]))
    return clip


@torch.no_grad()
def _heard_voice(network: RhythmNet, clip: Clip) -> np.ndarray:
    """No recording says when its singer sings. Left untaught, this output would drift, and the sections rely on it."""
    inputs = rhythm_inputs(spectrum_of(clip))
    return network(*map(torch.from_numpy, inputs.values()))[0, :, VOICE].sigmoid().numpy()
