"""Letting a trained generator read the embeddings of a new style network, without training it again."""

from pathlib import Path

import numpy as np
import onnx

from banwu.choreo.generate.cue import CUE_SIZE
from banwu.files import replacing
from banwu.music.hearing.networks import Models
from banwu.terms import EMBEDDING_SIZE
from banwu.vectors import unit

RIDGE = 0.003  # against the embeddings' unit length; directions that the new network hardly uses are left out


def adapt(generator: Path, old: Models, new: Models, spectra: list[np.ndarray]) -> None:
    """Put a linear map from new embeddings to old ones, fitted on `spectra`, before the generator's cue.

    A generator that does not know the `old` style network is left as it is.
    """
    model = onnx.load(generator)
    stamp = {entry.key: entry.value for entry in model.metadata_props}
    if stamp["encoder"] != old.style_id:
        return
    known, given = (np.concatenate([models.style(spectrum)[0] for spectrum in spectra]) for models in (old, new))
    mapping = np.linalg.solve(given.T @ given + RIDGE * len(given) * np.eye(EMBEDDING_SIZE), given.T @ known)
    mapping /= np.linalg.norm(given @ mapping, axis=1).mean()
    matrix = np.eye(CUE_SIZE, dtype=np.float32)
    matrix[:EMBEDDING_SIZE, :EMBEDDING_SIZE] = mapping  # the embedding comes first in a cue
    matrix_name, cue_name = f"map to {old.style_id}", f"cue of {old.style_id}"
    for node in model.graph.node:
        node.input[:] = [cue_name if name == "cue" else name for name in node.input]
    model.graph.initializer.append(onnx.numpy_helper.from_array(matrix, matrix_name))
    model.graph.node.insert(0, onnx.helper.make_node("MatMul", ["cue", matrix_name], [cue_name]))
    onnx.helper.set_model_props(model, {**stamp, "encoder": new.style_id})
    with replacing(generator) as scratch:
        scratch.write_bytes(model.SerializeToString())
    likeness = (unit(given @ mapping) * known).sum(axis=1).mean()
    print(f"generator: mapped embeddings have a mean cosine of {likeness:.2f} to those that it learnt on", flush=True)
