"""The clips of real recordings, with people's beats where there are any, and with what musicnn hears in them."""

from dataclasses import replace
from pathlib import Path

from onnxruntime import InferenceSession

from .clips import Clip, clip_of, keep, load_clip, read_sound
from .places import Places
from .recordings import Recording, list_recordings
from .split import Split
from .synthetic.score import read_beats
from .teachers import musicnn

LONGEST_CLIP = 90  # seconds
CALIBRATION_STEP = 60  # one training recording in so many sets the ranges of the int8 teacher


def make_recorded_clips(places: Places, split: Split) -> None:
    """The teacher hears only the training clips."""
    teacher = None
    if split == "train":
        examples = [read_sound(one.path) for one in list_recordings(places.data, "train")[::CALIBRATION_STEP]]
        teacher = musicnn.load(places.data, places.work, examples)
    for recording in list_recordings(places.data, split):
        keep(_clip_path(places, recording), _recorded_clip, recording.path, teacher)


def recorded_clips(places: Places, split: Split) -> dict[Recording, Clip]:
    return {recording: load_clip(_clip_path(places, recording)) for recording in list_recordings(places.data, split)}


def _clip_path(places: Places, recording: Recording) -> Path:
    return places.clips("recorded") / f"{recording.name}.npz"


def _recorded_clip(path: Path, teacher: InferenceSession | None) -> Clip:
    sound = read_sound(path, seconds=LONGEST_CLIP)
    clip = clip_of(sound)
    if path.with_suffix(".beats").exists():
        beats, positions = read_beats(path.with_suffix(".beats"))
        clip = replace(clip, beats=beats, positions=positions)
    if teacher:
        tags, embeddings = musicnn.listen(teacher, sound)
        clip = replace(clip, tags=tags, embeddings=embeddings)
    return clip
