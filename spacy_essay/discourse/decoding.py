"""From logits to labels and calibrated confidences, and the loss for partly known labels."""

from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..labels import LABEL_INDEX, SUPPORT

_SUPPORT = [LABEL_INDEX[label] for label in SUPPORT]


def softmax(logits: Floats) -> Floats:
    exponentials = np.exp(logits - logits.max(axis=1, keepdims=True))
    return exponentials / exponentials.sum(axis=1, keepdims=True)


def decode(probabilities: Floats, label_weights: Floats) -> Ints:
    """The likeliest labels. RI and ED pool their chances, so that doubt between them elects no third."""
    weighted = probabilities * label_weights
    support = weighted[:, _SUPPORT]
    weighted[:, _SUPPORT] = support.sum(axis=1, keepdims=True) * (support == support.max(axis=1, keepdims=True))
    return weighted.argmax(axis=1)


def partial_loss(logits: Floats, candidates: Any) -> tuple[float, Floats]:
    """Minus the log probability that each label is among its candidates, and its gradient. No candidates, no loss."""
    allowed = candidates | ~candidates.any(axis=1, keepdims=True)
    probabilities = softmax(logits)
    loss = -np.log((probabilities * allowed).sum(axis=1) + 1e-9).sum()
    return float(loss), probabilities - softmax(np.where(allowed, logits, -np.inf))


def fit_temperature(logits: Floats, candidates: Any) -> float:
    """The divisor of the logits that best fits held-out labels."""
    temperatures = np.geomspace(0.7, 3, 50)
    return round(float(min(temperatures, key=lambda t: partial_loss(logits / t, candidates)[0])), 3)
