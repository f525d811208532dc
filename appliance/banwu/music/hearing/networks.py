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
    return hashlib.sha256(model_bytes(name)).hexdigest()[:12]


def prototype_table() -> np.ndarray:
    return np.load(io.BytesIO(model_bytes(PROTOTYPES)))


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
