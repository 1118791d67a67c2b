"""Grid search by cross-validation, with each essay's sentences kept in one fold."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from spacy.util import logger

from ..arrays import Floats, Ints
from ..errors import EssayError
from ..labels import LABELS, SUPPORT
from .chain import Chain
from .decoding import decode, softmax


class Essay(NamedTuple):
    rows: Floats
    labels: Ints
    candidates: Any


class Trial(NamedTuple):
    settings: dict[str, Any]
    accuracy: float
    oracle_accuracy: float


def choose_likeliest(logits: Floats) -> Ints:
    return decode(softmax(logits), np.ones(len(LABELS)))


def search_grid(chain: Chain, essays: Sequence[Essay], folds: int) -> tuple[list[Trial], list[Floats]]:
    """Every point of the classifier's grid, best first, and each essay's held-out logits at the best."""
    grid = chain.classifier.grid
    if empty := [name for name, values in grid.items() if not values]:
        raise EssayError(f"A grid gives a list of values to try for each setting; {', '.join(empty)} has none.")
    results = [_try(chain, essays, folds, dict(zip(grid, point, strict=True))) for point in product(*grid.values())]
    results.sort(key=lambda result: -result[0].accuracy)
    return [trial for trial, _ in results], results[0][1]


def _try(chain: Chain, essays: Sequence[Essay], folds: int, settings: dict[str, Any]) -> tuple[Trial, list[Floats]]:
    own: list[Any] = [None] * len(essays)
    told = own.copy()
    for fold in range(min(folds, len(essays))):
        rows, labels, _ = zip(*(essay for at, essay in enumerate(essays) if at % folds != fold), strict=True)
        chain.fit(rows, labels, settings)
        rows, _, candidates = zip(*essays[fold::folds], strict=True)
        own[fold::folds] = chain.decode(rows, choose_likeliest)
        told[fold::folds] = chain.decode(rows, choose_likeliest, oracle=candidates)
    trial = Trial(settings, _accuracy(own, essays), _accuracy(told, essays))
    logger.info("Cross-validated %s", trial)
    return trial, own


def _accuracy(logits: Sequence[Floats], essays: Sequence[Essay]) -> float:
    candidates, found = np.vstack([essay.candidates for essay in essays]), choose_likeliest(np.vstack(logits))
    judged = np.isin(candidates.sum(axis=1), range(1, len(SUPPORT) + 1))
    return round(float(candidates[np.arange(len(found)), found][judged].mean()), 4)
