"""A classifier that labels an essay from first sentence to last, told each time the label that it chose before."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import srsly

from ..arrays import Floats, Ints, dump_arrays, load_arrays
from ..errors import EssayError
from ..labels import LABELS
from .protocols import UNKNOWN, Choose, Classifier

_FIRST = len(LABELS)
# A column for each label and one for the essay's start. The last row, which UNKNOWN picks, is empty.
_PREVIOUS = np.eye(_FIRST + 2, _FIRST + 1, dtype=np.float32)
_LEAST_PROBABILITY = 1e-3


class Chain:
    def __init__(self, classifier: Classifier, previous_label: bool) -> None:
        self.classifier, self.previous_label = classifier, previous_label
        self.labels: Ints = np.empty(0, dtype=int)
        self.mean: Floats = np.empty(0)
        self.spread: Floats = np.empty(0)

    def fit(self, essays: Sequence[Floats], labels: Sequence[Ints], settings: dict[str, Any]) -> None:
        """Learn from each essay's rows. As in the paper, training sees the true previous label."""
        previous = np.concatenate([np.append(_FIRST, essay[:-1]) for essay in labels])
        known = (label_of := np.concatenate(labels)) != UNKNOWN
        rows = self._joined(np.vstack(essays), previous)[known]
        self.labels, classes = np.unique(label_of[known], return_inverse=True)
        self.mean, self.spread = rows.mean(axis=0), np.where(np.ptp(rows, axis=0) > 0, rows.std(axis=0), 1)
        if len(self.labels) > 1:
            self.classifier.fit((rows - self.mean) / self.spread, classes, settings)

    def decode(self, essays: Sequence[Floats], choose: Choose, oracle: Sequence[Any] | None = None) -> list[Floats]:
        """Each essay's logits. `oracle` holds gold candidates that correct the previous label, as no new essay can."""
        rows, sizes = np.vstack(essays), np.array([len(essay) for essay in essays])
        if not self.previous_label:
            return [self._logits(essay, np.empty(0)) for essay in essays]
        starts, previous = np.cumsum(sizes) - sizes, np.full(len(essays), _FIRST)
        logits = np.empty((len(rows), len(LABELS)))
        allowed = np.ones_like(logits, dtype=bool) if oracle is None else np.vstack(oracle)
        allowed |= ~allowed.any(axis=1, keepdims=True)
        for position in range(sizes.max()):
            unfinished = sizes > position
            at = starts[unfinished] + position
            logits[at] = self._logits(rows[at], previous[unfinished])
            previous[unfinished] = choose(np.where(allowed[at], logits[at], -np.inf))
        return np.split(logits, starts[1:])

    def to_bytes(self) -> bytes:
        arrays = dump_arrays(labels=self.labels, mean=self.mean, spread=self.spread)
        return bytes(srsly.msgpack_dumps([arrays, self.classifier.to_bytes()]))

    def from_bytes(self, data: bytes) -> None:
        dumped, classifier = srsly.msgpack_loads(data)
        arrays = load_arrays(dumped)
        self.labels, self.mean, self.spread = arrays["labels"], arrays["mean"], arrays["spread"]
        self.classifier.from_bytes(classifier)

    def _joined(self, rows: Floats, previous: Ints) -> Floats:
        return np.hstack([rows, _PREVIOUS[previous]]) if self.previous_label else rows

    def _logits(self, rows: Floats, previous: Ints) -> Floats:
        rows = self._joined(rows, previous)
        if rows.shape[1] != len(self.mean):
            raise EssayError(f"The tagger was trained on {len(self.mean)} columns; its features give {rows.shape[1]}.")
        probabilities = np.zeros((len(rows), len(LABELS)))
        is_choice = len(self.labels) > 1
        probabilities[:, self.labels] = self.classifier.predict((rows - self.mean) / self.spread) if is_choice else 1
        return np.log(probabilities + _LEAST_PROBABILITY)
