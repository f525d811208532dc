"""musicnn (Pons and Serra, 2019), which tags music and gives it an embedding of 200 numbers."""

from pathlib import Path

import librosa
import numpy as np
from onnxruntime import InferenceSession

from banwu.music.hearing.networks import session
from banwu.music.hearing.spectrogram import SAMPLE_RATE

from ..export import quantise

MODEL, LABELS = "teachers/musicnn_msd.onnx", "teachers/musicnn_msd_labels.txt"
HOP, PATCH_FRAMES, MELS = 256, 187, 96
PATCH_SECONDS = PATCH_FRAMES * HOP / SAMPLE_RATE
USUAL_LEVEL = 0.15  # RMS of a typical record, which musicnn expects


def load(data: Path, work: Path, examples: list[np.ndarray]) -> InferenceSession:
    """The teacher in int8, which is nearly twice as quick. The sounds in `examples` set its ranges."""
    path = work / "musicnn int8.onnx"
    if not path.exists():
        quantise(data / MODEL, [{"mel": patches(sound)[:2]} for sound in examples], path)
    return session(path.read_bytes())


def listen(teacher: InferenceSession, sound: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each PATCH_SECONDS of `sound`: the likelihoods of tags [patches, 50], and embeddings [patches, 200]."""
    outputs = [teacher.run(None, {"mel": patch[None]}) for patch in patches(sound)]
    tags, embeddings = (np.concatenate(parts) for parts in zip(*outputs, strict=True))
    return tags, embeddings


def patches(sound: np.ndarray) -> np.ndarray:
    """[patches, PATCH_FRAMES, MELS]. A quiet master is raised halfway, in decibels, to a typical level."""
    sound = sound * np.float32(max(1, USUAL_LEVEL / (sound.std() + 1e-6)) ** 0.5)
    sound = np.resize(sound, max(len(sound), PATCH_FRAMES * HOP))
    power = librosa.feature.melspectrogram(y=sound, sr=SAMPLE_RATE, n_fft=2 * HOP, hop_length=HOP, n_mels=MELS).T
    whole_patches = power[: len(power) // PATCH_FRAMES * PATCH_FRAMES].reshape(-1, PATCH_FRAMES, MELS)
    return np.log10(1 + 1e4 * whole_patches).astype(np.float32)
