"""Reading a shipped generator back into PyTorch, so that training can start from what it knows."""

from pathlib import Path

import numpy as np
import onnx
import torch

from banwu.choreo.generate.cue import CUE_SIZE
from banwu.choreo.generate.network import Network

from .net import Generator


def load_shipped(network: Generator, path: Path) -> None:
    Network(path.read_bytes())  # refuses any other kind of file
    graph = onnx.load(path).graph
    stored = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    # The exporter reshapes the nodes' biases and the messages' weights, which lose their names but keep their order.
    unnamed_biases = (values for name, values in stored.items() if name.startswith("onnx::Add"))
    unnamed_messages = (values for name, values in stored.items() if name.startswith("onnx::MatMul"))

    def weights(name: str) -> np.ndarray:
        if name in stored:
            return stored[name]
        if name.endswith("bias"):
            return next(unnamed_biases).ravel()
        if name.endswith("attention"):
            return next(unnamed_messages).ravel()
        is_transposed = f"{name}_Transposed_quantized" in stored
        stem = f"{name}_Transposed" if is_transposed else name
        steps = stored[f"{stem}_quantized"].astype(np.float32) - stored[f"{stem}_zero_point"]
        return stored[f"{stem}_scale"] * (steps.T if is_transposed else steps)

    state = {name: weights(f"network.{name}") for name in network.state_dict()}
    for name, matrix in stored.items():
        if name.startswith("map to"):  # see `adapt`
            state["music.0.weight"][:, :CUE_SIZE] = state["music.0.weight"][:, :CUE_SIZE] @ matrix.T
    network.load_state_dict({name: torch.tensor(values) for name, values in state.items()})
