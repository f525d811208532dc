"""Running the two int8 networks over a compressed spectrogram."""

import hashlib
import io
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

import numpy as np

from banwu.music.hearing import features
from banwu.music.hearing.spectrogram import FPS
from banwu.terms import EMBEDDING_SIZE, STYLES
from banwu.vectors import unit

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

RHYTHM, STYLE, PROTOTYPES = "rhythm.onnx", "style.onnx", "prototypes.npy"
FIRST_STYLE_MODEL = "9ec5f00e6339"  # the id of release 0.1's style network, whose hearings name none
STYLE_STRIDE = 32  # frames to each embedding
STYLE_FPS = FPS / STYLE_STRIDE
CHUNK = 256 * STYLE_STRIDE  # frames run at once, which bounds memory
CONTEXT = 12 * STYLE_STRIDE  # frames either side of a chunk: as far as the networks see


def session(model: bytes) -> "InferenceSession":
    import onnxruntime  # a tenth of a second that a stored hearing never needs

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # songs are heard side by side, and the show keeps a core
    options.enable_cpu_mem_arena = False  # an arena would keep the peak for the life of the process
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class Models:
    """A rhythm network and a style network, from the bytes of their ONNX files."""

    def __init__(self, rhythm: bytes, style: bytes) -> None:
        self._rhythm, self._style = session(rhythm), session(style)
        self.style_id = _id_of(style)

    def rhythm(self, spectrum: np.ndarray) -> np.ndarray:
        """Likelihoods [frames, 5] of beat, downbeat, music, voice and compound meter."""
        logits = in_chunks(spectrum, 1, lambda chunk: self._rhythm.run(None, rhythm_inputs(chunk))[0][0, :, :5])
        return 0.5 + 0.5 * np.tanh(logits / 2)

    def style(self, spectrum: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """At STYLE_FPS: unit embeddings [steps, EMBEDDING_SIZE] and likelihoods [steps, STYLES]."""
        outputs = in_chunks(spectrum, STYLE_STRIDE, lambda chunk: self._style.run(None, style_inputs(chunk))[0][0])
        embedding, logits = np.split(outputs[:, : EMBEDDING_SIZE + len(STYLES)], [EMBEDDING_SIZE], axis=1)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return unit(embedding), odds / odds.sum(axis=1, keepdims=True)


def rhythm_inputs(spectrum: np.ndarray) -> dict[str, np.ndarray]:
    return {"planes": features.planes(spectrum)[None], "changes": features.chord_changes(spectrum)[None]}


def style_inputs(spectrum: np.ndarray) -> dict[str, np.ndarray]:
    return {"planes": features.planes(spectrum)[None]}


@cache
def shipped() -> Models:
    return Models(model_bytes(RHYTHM), model_bytes(STYLE))


@cache
def model_id(name: str) -> str:
    return _id_of(model_bytes(name))


def _id_of(model: bytes) -> str:
    return hashlib.sha256(model).hexdigest()[:12]


def prototypes_name(style_model: str) -> str:
    return PROTOTYPES if style_model == model_id(STYLE) else earlier_prototypes_name(style_model)


def earlier_prototypes_name(style_model: str) -> str:
    """The prototypes of earlier style networks are kept, for the hearings that they made."""
    return f"prototypes-{style_model}.npy"


def has_prototypes(style_model: str) -> bool:
    return files("banwu_models").joinpath(prototypes_name(style_model)).is_file()


def prototype_table(style_model: str) -> np.ndarray:
    return np.load(io.BytesIO(model_bytes(prototypes_name(style_model))))


def model_bytes(name: str) -> bytes:
    return files("banwu_models").joinpath(name).read_bytes()


def in_chunks(spectrum: np.ndarray, stride: int, run: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Join the outputs of `run`, one row to each `stride` frames, as if it had seen the whole song between silences."""
    frames, pieces = len(spectrum), []
    end = frames + -frames % STYLE_STRIDE + STYLE_STRIDE
    for start in range(0, frames, CHUNK):
        first, after = max(start - CONTEXT, -STYLE_STRIDE), min(start + CHUNK + CONTEXT, end)
        chunk = np.pad(spectrum[max(first, 0) : after], ((max(-first, 0), max(after - frames, 0)), (0, 0)))
        pieces.append(run(chunk)[(start - first) // stride :][: CHUNK // stride])
    return np.concatenate(pieces)[: -(-frames // stride)]
