"""Metrics on plain arrays. Each gives None where it is undefined."""

from typing import Any

import numpy as np

from ..arrays import Floats


def precision_recall_f1(gold: Any, found: Any) -> dict[str, float]:
    hits = float((gold & found).sum())
    return {
        "p": hits / max(1, int(found.sum())),
        "r": hits / max(1, int(gold.sum())),
        "f": 2 * hits / max(1, int(gold.sum() + found.sum())),
    }


def mean(values: Any) -> float | None:
    return float(np.mean(values)) if len(values) else None


def pearson(first: Floats, second: Floats) -> float | None:
    varies = len(first) > 2 and np.ptp(first) > 0 and np.ptp(second) > 0
    return float(np.corrcoef(first, second)[0, 1]) if varies else None


def calibration_error(confidences: Floats, correct: Any, bins: int = 10) -> float | None:
    """The mean gap between confidence and accuracy, over bins of equal width."""
    if not len(confidences):
        return None
    gaps = np.bincount(np.minimum(confidences * bins, bins - 1).astype(int), confidences - correct)
    return float(np.abs(gaps).sum() / len(confidences))
