"""From PyTorch to ONNX, and statically to int8."""

import logging
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization
from torch import nn

from banwu.files import replacing

Inputs = dict[str, np.ndarray]


class _Calibration(quantization.CalibrationDataReader):
    def __init__(self, examples: list[Inputs]) -> None:
        self._examples = iter(examples)

    def get_next(self) -> Inputs | None:
        return next(self._examples, None)


def export_float(network: torch.nn.Module, example: Inputs, path: Path, free_axis: int = -2) -> None:
    """One axis of each input may have any length: by default time, the last but one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.onnx.export(
        network.eval(),
        tuple(map(torch.from_numpy, example.values())),
        path,
        input_names=list(example),
        dynamic_axes={name: {free_axis % array.ndim: "frames"} for name, array in example.items()},
        opset_version=17,
        dynamo=False,
    )


def quantise(source: Path, examples: list[Inputs], path: Path) -> None:
    """Every convolution and matrix product runs in int8. Residual sums stay in float32, so errors don't pile up."""
    logging.getLogger().setLevel(logging.ERROR)
    with replacing(path) as scratch:
        quantization.quantize_static(
            source,
            scratch,
            _Calibration(examples),
            op_types_to_quantize=["Conv", "MaxPool", "MatMul"],
            per_channel=True,
            reduce_range=True,  # 7-bit weights: x86 CPUs without VNNI overflow on 8
            activation_type=quantization.QuantType.QUInt8,
            extra_options={"CalibMovingAverage": True, "CalibMovingAverageConstant": 0.05},
        )


def load_quantised(network: torch.nn.Module, path: Path) -> None:
    """Give `network` the weights of an int8 file that was exported from one of its kind."""
    graph = onnx.load(path).graph
    stored = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    state = network.state_dict()
    state.update({name: torch.tensor(stored[name]) for name in state if name in stored})
    layers = {name: layer for name, layer in network.named_modules() if isinstance(layer, (nn.Conv2d, nn.Linear))}
    products = [node for node in graph.node if node.op_type in ("Conv", "MatMul")]
    for name, node in zip(layers, products, strict=True):  # both are in the order in which the layers run
        weight = node.input[1].removesuffix("_DequantizeLinear_Output")
        steps, scales = stored[f"{weight}_quantized"], stored[f"{weight}_scale"]
        values = (steps * scales).T if node.op_type == "MatMul" else steps * scales[:, None, None, None]
        state[f"{name}.weight"] = torch.tensor(values)
    network.load_state_dict(state)
    network.eval()
