"""A table of word vectors that is saved with the pipeline, so that its source is needed only once."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Self

import numpy as np

from ...arrays import Floats, dump_arrays, load_arrays, unit

_COMMON_WORDS = 5000
_COMMON_DIRECTIONS = 3
# Only common words expand a prompt: the nearest of all words are mostly misspellings and oddities.
_CANDIDATES = 60_000
_BATCH = 128


class WordVectors:
    """Lower-case content words, commonest first. Only directions matter, so they are kept as int8."""

    def __init__(self, words: Sequence[str], vectors: Floats) -> None:
        self.words, self.rows = list(words), {word: row for row, word in enumerate(words)}
        if vectors.dtype != np.int8:
            peaks = np.abs(vectors).max(axis=1, keepdims=True)
            vectors = np.rint(vectors * (127 / np.maximum(peaks, 1e-12))).astype(np.int8)
        self.directions = vectors

    def of(self, words: Sequence[str]) -> Floats:
        """Vectors of unit length."""
        return self._units([self.rows[word] for word in words])

    def nearest(self, words: Sequence[str], count: int) -> Iterator[list[str]]:
        """For each word, the `count` others with the highest cosine to it."""
        for start in range(0, len(words), _BATCH):
            batch = words[start : start + _BATCH]
            for word, cosines in zip(batch, self.of(batch) @ self._candidates.T, strict=True):
                best = np.argpartition(-cosines, min(count, len(cosines) - 1))[: count + 1]
                ranked = (self.words[row] for row in best[np.argsort(-cosines[best], kind="stable")])
                yield [other for other in ranked if other != word][:count]

    def centred(self) -> Self:
        """Without the mean and main directions of the common words, which make any two words look alike."""
        vectors = self._units(slice(None))
        vectors -= vectors[:_COMMON_WORDS].mean(axis=0)
        common = vectors[:_COMMON_WORDS]
        # A small table has no direction to spare.
        main = np.linalg.svd(common, full_matrices=False)[2][: min(_COMMON_DIRECTIONS, min(common.shape) // 10)]
        vectors -= vectors @ main.T @ main
        return type(self)(self.words, vectors)

    def joined(self, other: "WordVectors") -> Self:
        """These words, with vectors whose cosine is the mean of the two tables' where both know both words."""
        shared = [word for word in other.words if word in self.rows]
        extra = np.zeros((len(self.words), other.directions.shape[1]), dtype=np.float32)
        extra[[self.rows[word] for word in shared]] = other.of(shared)
        return type(self)(self.words, np.hstack([self._units(slice(None)), extra]))

    def _units(self, rows: list[int] | slice) -> Floats:
        return unit(self.directions[rows].astype(np.float32))

    @cached_property
    def _candidates(self) -> Floats:
        return self._units(slice(_CANDIDATES))

    def to_bytes(self) -> bytes:
        return dump_arrays(words=np.frombuffer(" ".join(self.words).encode(), np.uint8), directions=self.directions)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        arrays = load_arrays(data)
        return cls(arrays["words"].tobytes().decode().split(), arrays["directions"])
