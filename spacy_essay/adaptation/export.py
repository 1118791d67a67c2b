"""Write the network as int8 ONNX."""

import tempfile
from pathlib import Path

import torch
from onnxruntime.quantization import quantize_dynamic

from ..encoder.packing import pack
from .batches import Sample
from .objective import Objective

_AXES = {
    "pieces": {0: "rows", 1: "columns"},
    "positions": {0: "rows", 1: "columns"},
    "members": {0: "rows", 1: "slots", 2: "columns"},
    "order": {0: "sentences"},
    "features": {0: "sentences"},
}


def export(objective: Objective, sample: Sample) -> bytes:
    inputs = tuple(map(torch.from_numpy, (*pack(sample.sentences), sample.features)))
    with tempfile.TemporaryDirectory() as folder:
        exact, small = Path(folder, "float.onnx"), Path(folder, "int8.onnx")
        torch.onnx.export(
            objective.network.eval(),
            inputs,
            exact,
            input_names=list(_AXES),
            output_names=["alone", "in_context", "disorder"],
            dynamic_axes=_AXES,
            opset_version=17,
            dynamo=False,
        )
        # Seven-bit weights cannot saturate on processors without VNNI, so all give the same result.
        quantize_dynamic(exact, small, ["MatMul", "Gather", "LSTM"], per_channel=True, reduce_range=True)
        return small.read_bytes()
