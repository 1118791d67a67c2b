"""The signs, in one essay, that it answers its prompt."""

from typing import Any, NamedTuple

import numpy as np
from thinc.api import NumpyOps

from ..arrays import Floats, Ints, unit
from ..encoder.lexicon import Lexicon
from .prompt import Prompt

# Unrelated words stay below this cosine.
_RELATED = 0.15
_OPS: Any = NumpyOps()


class Vocabulary(NamedTuple):
    """The content words that an essay's writer chose, and how they bear on the prompt."""

    stems: Ints
    weights: Floats
    vectors: Floats
    closeness: Floats  # [stem, prompt stem], from 0 to 1
    uses: Ints  # For each use of a word, its row in the arrays above ...
    places: Ints  # ... and its index among the essay's pieces.
    copied: float  # The share of the prompt that the essay pastes in.

    @property
    def meaning(self) -> Floats:
        return unit(self.weights @ self.vectors)


def product(left: Floats, right: Floats) -> Floats:
    """A matrix product on one thread. NumPy's would wake others, which then spin on the next process's core."""
    return _OPS.gemm(_OPS.as_contig(left), _OPS.as_contig(right)) if left.size and right.size else left @ right


def read_vocabulary(pieces: Ints, prompt: Prompt, lexicon: Lexicon) -> Vocabulary:
    copied = prompt.copied(pieces)
    places = np.flatnonzero((lexicon.weights[pieces] > 0) & ~copied)
    stems, uses, counts = np.unique(lexicon.stems[pieces[places]], return_inverse=True, return_counts=True)
    vectors = lexicon.vectors(stems)
    closeness = np.maximum(product(vectors, prompt.vectors.T) - _RELATED, 0) / (1 - _RELATED)
    weights = (lexicon.weights[stems] * counts**0.75).astype(np.float32)
    return Vocabulary(stems, weights, vectors, closeness, uses, places, min(1, int(copied.sum()) / prompt.length))


def bearing(words: Vocabulary, prompt: Prompt) -> Floats:
    """For each of the essay's words, from 0 to 1, how near it is to a telling word of the prompt."""
    telling = np.minimum(prompt.weights / min(1, prompt.weights.max(initial=0.1)), 1)
    return (words.closeness * telling).max(axis=1, initial=0)


def alone_features(words: Vocabulary, prompt: Prompt) -> list[Any]:
    exact = words.closeness > 0.99
    asked = prompt.weights**2 / (prompt.weights @ prompt.weights + 1e-6)
    on_prompt = bearing(words, prompt)
    # Squared weights stress the essay's own theme, which in an off-topic essay the prompt lacks.
    theme = words.weights**2 / (words.weights @ words.weights + 1e-6)
    related = words.closeness * (words.closeness > 0.2)
    return [
        np.sqrt(unit(words.weights) @ exact @ unit(prompt.weights)),
        np.sqrt(unit(words.weights) @ related @ unit(prompt.weights)),
        words.meaning @ prompt.meaning,
        exact.any(axis=0) @ asked,
        words.closeness.max(axis=0, initial=0) @ asked,
        np.sqrt(theme @ on_prompt),
        np.sqrt(words.weights @ on_prompt / (words.weights.sum() + 1e-6)),
        np.log1p((words.weights * on_prompt**2).max(initial=0)),
        np.log1p((words.weights * (1 - on_prompt) ** 2).max(initial=0)),
        np.log1p(min(words.weights.sum(), 150)),
        *prompt_features(prompt),
    ]


def prompt_features(prompt: Prompt) -> list[float]:
    """How much the prompt pins its subject down."""
    return [np.log(0.2 + min(prompt.weights.sum(), 12)), min(prompt.weights.max(initial=0), 1.5), prompt.is_open]
