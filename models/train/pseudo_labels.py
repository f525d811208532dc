"""Beats for recordings that have none, kept only where the evidence is strong.

Our own network hears each clip at several speeds and in several keys. Where those answers are all the same, they are
the label. Elsewhere All-In-One is asked, which is slow, and the clip is labelled if the two can be brought to agree.
"""

from dataclasses import replace

import numpy as np
import torch

from banwu.music.hearing.networks import STYLE_STRIDE, rhythm_inputs
from banwu.music.hearing.spectrogram import FPS, compress
from banwu.music.pulse.beats import find_beats, refine
from banwu.music.pulse.meter import count_bars

from .augment import transposition
from .clips import CLIP_FPS, Clip, kept_array, read_sound, unknown
from .nets import RhythmNet
from .places import Places
from .recorded import LONGEST_CLIP
from .recordings import Recording
from .scoring import f_measure
from .teachers import all_in_one

VIEWS = ((1.0, 0), (0.88, 3), (1.14, -3))  # speeds and semitones
# All-In-One learnt on pop, and is no judge of these genres.
NOT_POP = {"Avant-Garde", "Blues", "Classical", "Easy Listening", "Jazz", "New Age", "Stage & Screen", "Vocal"}
STEADY = 0.93  # the least mean F between each view's beats and those of all views together
AGREED = 0.85  # the least F between the joint beats and one side's own, with the other side on their grid
ON_GRID = 0.6  # the least F of that other side, which double or half the tempo just passes
EVEN = 0.08  # the share by which nine periods in ten may differ from the usual one
CLEAR_BARS = 0.25  # the least gap in downbeat likelihood between the first beat of the bar and the next likeliest


def label(places: Places, network: RhythmNet, recording: Recording, clip: Clip) -> Clip | None:
    """The clip with beats, and with bars if those are clear too; or None."""
    views = kept_array(places.work / "views" / f"{recording.name}.npy", hear_views, network, clip)
    ours = views.mean(axis=0)
    our_beats = _beats(ours)
    beats_per_bar = 3 if recording.collection == "waltz" else None
    if np.mean([f_measure(our_beats, _beats(view)) for view in views]) >= STEADY:
        return _labelled(clip, ours, beats_per_bar)
    if NOT_POP & set(recording.genres):
        return None
    theirs = kept_array(places.work / "all-in-one" / f"{recording.name}.npy", _ask_teacher, places, recording)
    frames = min(len(ours), len(theirs))
    joint = (ours[:frames] + theirs[:frames]) / 2
    joint_beats = _beats(joint)
    lesser, greater = sorted(f_measure(joint_beats, beats) for beats in (our_beats, _beats(theirs)))
    return _labelled(clip, joint, beats_per_bar) if greater >= AGREED and lesser >= ON_GRID else None


@torch.no_grad()
def hear_views(network: RhythmNet, clip: Clip) -> np.ndarray:
    """[VIEWS, frames, 2]: likelihoods of beat and downbeat, on the clip's own time."""
    times, views = np.arange(len(clip.bands) * FPS // CLIP_FPS) / FPS, []
    for speed, semitones in VIEWS:
        heard_at = np.arange(0, times[-1], speed / FPS)
        power = clip.bands[np.rint(heard_at * CLIP_FPS).astype(int)].astype(np.float32) ** 2
        spectrum = compress(np.sqrt(power @ transposition(semitones)), 1)
        inputs = rhythm_inputs(np.pad(spectrum, ((0, -len(spectrum) % STYLE_STRIDE), (0, 0))))
        curves = network(*map(torch.from_numpy, inputs.values()))[0, : len(heard_at), :2].sigmoid().numpy()
        views.append(np.column_stack([np.interp(times, heard_at, curve) for curve in curves.T]))
    return np.array(views, np.float32)


def _ask_teacher(places: Places, recording: Recording) -> np.ndarray:
    return all_in_one.likelihoods(places.data, read_sound(recording.path, all_in_one.RATE, seconds=LONGEST_CLIP))


def _beats(likelihoods: np.ndarray) -> np.ndarray:
    return find_beats(likelihoods[:, 0]) / FPS


def _labelled(clip: Clip, likelihoods: np.ndarray, beats_per_bar: int | None) -> Clip | None:
    frames = find_beats(likelihoods[:, 0])
    beats = refine(frames, likelihoods[:, 0])
    periods = np.diff(beats)
    if np.percentile(np.abs(periods / np.median(periods) - 1), 90) > EVEN:
        return None
    downbeat = likelihoods[frames, 1]
    counts = {size: count_bars(downbeat, size) for size in ([beats_per_bar] if beats_per_bar else [4, 3])}
    size = max(counts, key=lambda size: counts[size][1])
    positions = counts[size][0]
    means = [downbeat[positions == position].mean() for position in range(1, positions.max() + 1)]
    clear = len(means) == size and means[0] - max(means[1:]) > CLEAR_BARS
    return replace(clip, beats=beats, positions=positions if clear else unknown())
