"""How surprising each sentence is to nine trigram models, one for each label."""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc

from ..arrays import Floats, Ints, dump_arrays, load_arrays
from ..errors import EssayError
from ..labels import LABELS
from ..structure.layout import sentence_words
from .trigrams import ORDER, Level, Runs, count_trigrams, log_perplexities


class Perplexities:
    def __init__(self, folds: int) -> None:
        if folds < 2:
            raise EssayError(f"Perplexities are cross-fitted, so folds must be at least 2, not {folds}.")
        self.folds = folds
        self.models: list[list[Level]] = []
        self.vocabulary_size = 1

    def __call__(self, doc: Doc) -> Floats:
        return self._rows(Runs.of(sentence_words(doc)))

    def fit(self, docs: Sequence[Doc], labels: Sequence[Ints]) -> list[Floats]:
        """A model is least surprised by its own sentences, so each essay's rows come from the other folds' models."""
        runs, label_of = Runs.of([words for doc in docs for words in sentence_words(doc)]), np.concatenate(labels)
        sizes = [len(essay) for essay in labels]
        fold_of = np.repeat(np.arange(len(docs)) % self.folds, sizes)
        # The nine share one vocabulary, with a place for any unseen word, so that their figures compare.
        self.vocabulary_size = len(np.unique(runs.keys[0])) + 1
        rows = np.empty((len(label_of), len(LABELS)))
        for fold in np.unique(fold_of):
            self._count(runs.within(fold_of != fold), label_of)
            rows[fold_of == fold] = self._rows(runs.within(fold_of == fold))
        self._count(runs, label_of)
        return np.split(rows, np.cumsum(sizes)[:-1])

    def to_bytes(self) -> bytes:
        arrays = {
            f"{label} {order} {name}": array
            for label, model in zip(LABELS, self.models, strict=True)
            for order, level in enumerate(model)
            for name, array in level._asdict().items()
        }
        return dump_arrays(vocabulary_size=self.vocabulary_size, **arrays)

    def from_bytes(self, data: bytes) -> None:
        arrays = load_arrays(data)
        self.vocabulary_size = int(arrays["vocabulary_size"])
        self.models = [
            [Level(*(arrays[f"{label} {order} {name}"] for name in Level._fields)) for order in range(ORDER)]
            for label in LABELS
        ]

    def _count(self, runs: Runs, label_of: Ints) -> None:
        self.models = [count_trigrams(runs.within(label_of == label)) for label in range(len(LABELS))]

    def _rows(self, runs: Runs) -> Floats:
        return np.column_stack([log_perplexities(model, runs, self.vocabulary_size) for model in self.models])
