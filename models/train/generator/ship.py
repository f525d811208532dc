"""Writing the trained network as the file that the box loads."""

import logging
from pathlib import Path

import numpy as np
import onnx
from onnxruntime import quantization

from banwu.choreo.generate.network import FORMAT, INPUTS
from banwu.files import replacing
from banwu.music.style import prototypes

from ..export import export_float
from .net import Generator, Shipped


def ship(network: Generator, floats: Path, path: Path) -> None:
    """Quantised dynamically: no one range for a layer's inputs would suit every level of noise.

    Weights have one scale a layer, since onnxruntime takes none by channel for a stack of matrices.
    """
    export_float(
        Shipped(network), {name: np.ones((2, *shape), np.float32) for name, shape in INPUTS.items()}, floats, 0
    )
    model = onnx.load(floats)
    onnx.helper.set_model_props(model, {"format": FORMAT, "encoder": prototypes().model})
    onnx.save(model, floats)
    logging.getLogger().setLevel(logging.ERROR)
    with replacing(path) as scratch:
        quantization.quantize_dynamic(floats, scratch, ["MatMul", "Gemm"], reduce_range=True)
