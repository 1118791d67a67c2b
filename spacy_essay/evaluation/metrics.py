"""Metrics on plain arrays. Each gives None where it is undefined."""

from typing import Any

import numpy as np

from ..arrays import Floats

Figures = dict[str, float | None]


def mean(values: Any) -> float | None:
    return float(np.mean(values)) if len(values) else None


def precision_recall_f1(gold: Any, found: Any) -> dict[str, float]:
    return from_counts(int((gold & found).sum()), int(gold.sum()), int(found.sum()))


def from_counts(hits: float, gold: float, found: float) -> dict[str, float]:
    """Precision, recall and F1, given how many cases were rightly found, should have been, and were."""
    return {"p": hits / max(1, found), "r": hits / max(1, gold), "f": 2 * hits / max(1, gold + found)}


def detection_figures(gold: Any, found: Any) -> Figures:
    """The off-topic paper's five measures, where true means off topic."""
    gold, found = np.asarray(gold, dtype=bool), np.asarray(found, dtype=bool)
    figures = precision_recall_f1(gold, found) if gold.any() else dict.fromkeys("prf")
    return {
        "precision": figures["p"] if found.any() else None,
        "recall": figures["r"],
        "f1": figures["f"],
        "false_positive_rate": mean(found[~gold]),
        "false_negative_rate": mean(~found[gold]),
    }


def precision_recall_curve(gold: Any, scores: Floats) -> tuple[Floats, Floats]:
    """Precision and recall at each distinct score, from the highest down. `gold` must hold a true case."""
    order = np.argsort(-scores, kind="stable")
    last_of_score = np.flatnonzero(np.append(np.diff(scores[order]) != 0, True))
    hits = np.cumsum(gold[order])[last_of_score]
    return hits / (last_of_score + 1), hits / hits[-1]


def average_precision(precision: Floats, recall: Floats) -> float:
    return float(np.diff(recall, prepend=0) @ precision)


def score_figures(gold: Floats, found: Floats, tolerance: float, step: float) -> Figures:
    """How well scores agree. `step` is the distance between two grades of the scale, for kappa."""
    error = mean((gold - found) ** 2)
    return {
        "mse": error,
        "r2": 1 - error / float(np.var(gold)) if error is not None and np.ptp(gold) > 0 else None,
        # The margin keeps 0.8 - 0.7 within 0.1.
        "within": mean(np.abs(gold - found) <= tolerance + 1e-9),
        "r": pearson(gold, found),
        "qwk": quadratic_kappa(gold, found, step),
    }


def pearson(first: Floats, second: Floats) -> float | None:
    varies = len(first) > 2 and np.ptp(first) > 0 and np.ptp(second) > 0
    return float(np.corrcoef(first, second)[0, 1]) if varies else None


def quadratic_kappa(first: Floats, second: Floats, step: float = 1) -> float | None:
    """Cohen's kappa with quadratic weights, after rounding to the nearest multiple of `step`, halves upwards."""
    if not len(first):
        return None
    first, second = np.floor(first / step + 0.5 + 1e-9), np.floor(second / step + 0.5 + 1e-9)
    by_chance = np.var(first) + np.var(second) + (first.mean() - second.mean()) ** 2
    return float(1 - np.mean((first - second) ** 2) / by_chance) if by_chance else None


def length_baseline(gold: Floats, lengths: Floats) -> Floats:
    """The least-squares fit of scores to the logarithms of `lengths`, [case, kind of length]."""
    terms = np.column_stack([np.log(lengths), np.ones(len(gold))])
    return terms @ np.linalg.lstsq(terms, gold, rcond=None)[0]


def calibration_error(confidences: Floats, correct: Any, bins: int = 10) -> float | None:
    """The mean gap between confidence and accuracy, over bins of equal width."""
    if not len(confidences):
        return None
    gaps = np.bincount(np.minimum(confidences * bins, bins - 1).astype(int), confidences - correct)
    return float(np.abs(gaps).sum() / len(confidences))
