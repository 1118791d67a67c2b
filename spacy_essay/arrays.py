"""Array types and small numeric helpers."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

# The names tell the reader what an array holds; NumPy's stubs lose track of it too often to check it.
Floats = NDArray[Any]
Ints = NDArray[Any]


def unit(vectors: Floats) -> Floats:
    """Vectors scaled to length one along the last axis; a zero vector stays zero."""
    return vectors / (np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None] + np.float32(1e-6))


def sigmoid(logits: Any) -> Any:
    return 0.5 * (1 + np.tanh(0.5 * logits))


def dump_arrays(**arrays: Any) -> bytes:
    """Arrays in NumPy's own format, which holds no code."""
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def load_arrays(data: bytes) -> dict[str, Any]:
    return dict(np.load(io.BytesIO(data), allow_pickle=False))
