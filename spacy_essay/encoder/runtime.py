"""ONNX Runtime, with its reports to its makers turned off."""

import os

# On import it would store a device id and report itself, before any call could forbid that.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

# For a program that had imported it already.
onnxruntime.disable_telemetry_events()


def new_session(network: bytes, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # That fused kernel is several times slower than the two that it replaces.
    slow = ["SkipLayerNormFusion"]
    return onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"], disabled_optimizers=slow)


def quantize(exact: os.PathLike[str], small: os.PathLike[str]) -> None:
    from onnxruntime.quantization import quantize_dynamic

    # Seven-bit weights cannot saturate on processors without VNNI, so all give the same result.
    quantize_dynamic(exact, small, ["MatMul", "Gather", "LSTM"], per_channel=True, reduce_range=True)
