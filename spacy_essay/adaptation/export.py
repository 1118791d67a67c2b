"""Write the network as int8 ONNX."""

import tempfile
from pathlib import Path

import numpy as np
import torch

from ..encoder.features import FEATURE_COUNT
from ..encoder.packing import pack
from ..encoder.runtime import quantize

_AXES = {
    "pieces": {0: "rows", 1: "columns"},
    "positions": {0: "rows", 1: "columns"},
    "members": {0: "rows", 1: "slots", 2: "columns"},
    "order": {0: "sentences"},
    "features": {0: "sentences"},
}


def export(network: torch.nn.Module) -> bytes:
    # Any essay serves for tracing, if it fills several rows with several sentences each.
    sentences = [np.arange(length) for length in range(5, 30)]
    inputs = (*map(torch.from_numpy, pack(sentences)), torch.zeros(len(sentences), FEATURE_COUNT))
    with tempfile.TemporaryDirectory() as folder:
        exact, small = Path(folder, "float.onnx"), Path(folder, "int8.onnx")
        torch.onnx.export(
            network.eval(),
            inputs,
            exact,
            input_names=list(_AXES),
            output_names=["alone", "in_context", "disorder"],
            dynamic_axes=_AXES,
            opset_version=17,
            dynamo=False,
        )
        quantize(exact, small)
        return small.read_bytes()
