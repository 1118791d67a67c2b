"""The paper's score, and its tf-idf baseline."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
import srsly
from spacy.util import registry

from ...arrays import Floats
from ...errors import EssayError
from .parts import Passage
from .sources import VectorSource
from .vectors import WordVectors

_CACHED_PROMPTS = 100


@registry.misc("spacy_essay.MeanOfMaxima.v1")
class MeanOfMaxima:
    """The mean, over the words of the expanded prompt, of the best cosine to any of the essay's topic words."""

    def __init__(
        self,
        vectors: VectorSource,
        extra_vectors: VectorSource | None = None,
        neighbours: int = 10,
        centre: bool = True,
    ) -> None:
        if neighbours < 0:
            raise EssayError(f"neighbours cannot be negative: {neighbours}.")
        self.source, self.extra_source, self.neighbours, self.centre = vectors, extra_vectors, neighbours, centre
        self.vectors = WordVectors([], np.zeros((0, 1)))
        self._prompts: dict[tuple[tuple[str, int], ...], tuple[Floats, Floats]] = {}

    def fit(self, essays: Sequence[list[str]]) -> None:
        tables = [source(essays) for source in (self.source, self.extra_source) if source]
        first, *extra = [table.centred() for table in tables] if self.centre else tables
        self.vectors = first.joined(*extra) if extra else first
        self._prompts.clear()

    def __call__(self, essay: Passage, prompt: Passage) -> float | None:
        if (topic_words := essay.doc._.topic_words) is None:
            raise EssayError("The mean-of-maxima score needs topic_words before prompt_relevance in the pipeline.")
        asked, counts = self._expanded(prompt.words)
        if not len(asked):
            return None
        found = self.vectors.of([word for word, _ in topic_words if word in self.vectors.rows])
        return float(np.average((asked @ found.T).max(axis=1), weights=counts)) if len(found) else 0.0

    def expand(self, words: dict[str, int]) -> Counter[str]:
        """Each word that has a vector, and its nearest words, counted as often as the prompt brings them."""
        known = [word for word in words if word in self.vectors.rows]
        expanded: Counter[str] = Counter()
        for word, nearest in zip(known, self.vectors.nearest(known, self.neighbours), strict=True):
            expanded.update(dict.fromkeys([word, *nearest], words[word]))
        return expanded

    def _expanded(self, words: dict[str, int]) -> tuple[Floats, Floats]:
        if (found := self._prompts.get(key := tuple(words.items()))) is None:
            if len(self._prompts) > _CACHED_PROMPTS:
                self._prompts.clear()
            expanded = self.expand(words)
            found = self._prompts[key] = self.vectors.of(list(expanded)), np.array(list(expanded.values()))
        return found

    def to_bytes(self) -> bytes:
        return self.vectors.to_bytes()

    def from_bytes(self, data: bytes) -> None:
        self.vectors = WordVectors.from_bytes(data)
        self._prompts.clear()


@registry.misc("spacy_essay.TfIdf.v1")
class TfIdf:
    """The cosine between essay and prompt, each word weighing its count times 1 + ln((1 + essays) / (1 + users))."""

    def __init__(self) -> None:
        self.essays = 0
        self.users: dict[str, int] = {}

    def fit(self, essays: Sequence[list[str]]) -> None:
        if len(essays) < 2:
            raise EssayError(f"tf-idf needs a background of at least 2 essays, and got {len(essays)}.")
        self.essays, self.users = len(essays), dict(Counter(word for words in essays for word in dict.fromkeys(words)))

    def __call__(self, essay: Passage, prompt: Passage) -> float:
        found, asked = self._weights(essay), self._weights(prompt)
        shared = sum(weight * found.get(word, 0) for word, weight in asked.items())
        return shared / math.hypot(*found.values()) / math.hypot(*asked.values()) if shared else 0.0

    def _weights(self, passage: Passage) -> dict[str, float]:
        return {
            word: count * (1 + math.log((1 + self.essays) / (1 + self.users.get(word, 0))))
            for word, count in passage.words.items()
        }

    def to_bytes(self) -> bytes:
        return bytes(srsly.msgpack_dumps([self.essays, self.users]))

    def from_bytes(self, data: bytes) -> None:
        self.essays, self.users = srsly.msgpack_loads(data)
