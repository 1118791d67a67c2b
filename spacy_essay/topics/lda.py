"""Li and Wen's topic words: an essay's likeliest LDA topics share out its own words."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Protocol

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.tokens import Doc
from spacy.util import registry

from ..arrays import Floats, dump_arrays, load_arrays
from ..errors import EssayError
from ..words import CONTRACTIONS, rarity

_INFERENCE_STEPS = 20
_MIN_ESSAYS = 10
_IGNORED = frozenset(STOP_WORDS | CONTRACTIONS)


class TopicMethod(Protocol):
    """What the `method` of `topic_words` must offer."""

    def fit(self, docs: Iterable[Doc]) -> None: ...
    def __call__(self, doc: Doc) -> list[tuple[str, float]]: ...
    def to_bytes(self) -> bytes: ...
    def from_bytes(self, data: bytes) -> None: ...


@registry.misc("spacy_essay.LdaTopicWords.v1")
class LdaTopicWords:
    def __init__(
        self,
        topics: int = 90,
        essay_topics: int = 5,
        words: int = 30,
        alpha: float = 0.1,
        beta: float = 0.1,
        passes: int = 3,
    ) -> None:
        self.topics, self.essay_topics, self.words = topics, essay_topics, words
        self.alpha, self.beta, self.passes = alpha, beta, passes
        self.rows: dict[str, int] = {}
        # The last row of each table stands for any word that the background corpus lacks.
        self.word_given_topic: Floats = np.ones((1, topics), dtype=np.float32)
        self.rarity: Floats = np.ones(1, dtype=np.float32)

    def fit(self, docs: Iterable[Doc]) -> None:
        from gensim.models import LdaModel

        by_prompt = defaultdict(list)
        for doc in docs:
            by_prompt[doc._.prompt].append(_count_words(doc))
        essays = [counts for group in by_prompt.values() for counts in group]
        if len(essays) < _MIN_ESSAYS:
            raise EssayError(f"LDA needs a background of at least {_MIN_ESSAYS} essays, and got {len(essays)}.")
        spread = Counter(word for counts in essays for word in counts)
        self.rows = {word: row for row, word in enumerate(w for w, n in spread.items() if n > len(essays) / 2000)}
        bags = [[(self.rows[word], n) for word, n in counts.items() if word in self.rows] for counts in essays]
        # Online LDA takes the essays in order, and would forget the early prompts if they stayed grouped.
        bags = [bags[at] for at in np.random.default_rng(0).permutation(len(bags))]
        model = LdaModel(
            bags, self.topics, dict(enumerate(self.rows)), alpha=self.alpha, eta=self.beta, passes=self.passes,
            eval_every=None, random_state=0,
        )  # fmt: skip
        self.word_given_topic = np.vstack([model.get_topics().T, np.ones(self.topics)]).astype(np.float32)
        groups = [group for group in by_prompt.values() if len(group) >= 2 * _MIN_ESSAYS] or [essays]
        used = ([np.array([self.rows[w] for w in counts if w in self.rows], dtype=int) for counts in g] for g in groups)
        self.rarity = rarity(used, len(self.rows) + 1)

    def __call__(self, doc: Doc) -> list[tuple[str, float]]:
        words = _count_words(doc)
        if not words:
            return []
        names, counts = list(words), np.array(list(words.values()), dtype=np.float32)
        rows = np.array([self.rows.get(name, -1) for name in names])
        likelihoods = self.word_given_topic[rows]
        mixture = self._infer(likelihoods, counts)
        top = np.argsort(-mixture, kind="stable")[: self.essay_topics]
        shares = likelihoods[:, top] * mixture[top]
        # An unknown word that comes only once is more often a misspelling than a subject.
        weights = counts * self.rarity[rows] * np.where((rows < 0) & (counts == 1), 0.5, 1)
        # Ranked by their weight in this essay, not in the background, so that a new subject's words can lead.
        ranks = np.argsort(
            -weights[:, None] * np.sqrt(shares / shares.sum(axis=1, keepdims=True)), axis=0, kind="stable"
        )
        quotas = np.diff(np.round(self.words * np.cumsum(mixture[top]) / mixture[top].sum()), prepend=0).astype(int)
        chosen = np.unique(np.concatenate([ranks[:quota, topic] for topic, quota in enumerate(quotas)]))
        chosen = chosen[np.argsort(-weights[chosen], kind="stable")]
        total = weights[chosen].sum()
        return [(names[at], round(float(weights[at] / total), 4)) for at in chosen]

    def _infer(self, likelihoods: Floats, counts: Floats) -> Floats:
        """The variational step of LDA from a fixed start: gensim's random one would vary the result by batch."""
        from scipy.special import digamma

        mixture = np.ones(likelihoods.shape[1], dtype=np.float32)
        for _ in range(_INFERENCE_STEPS):
            expected = np.exp(digamma(mixture))
            mixture = self.alpha + expected * ((counts / (likelihoods @ expected)) @ likelihoods)
        return mixture

    def to_bytes(self) -> bytes:
        words = np.frombuffer(" ".join(self.rows).encode(), dtype=np.uint8)
        return dump_arrays(words=words, word_given_topic=self.word_given_topic, rarity=self.rarity)

    def from_bytes(self, data: bytes) -> None:
        arrays = load_arrays(data)
        self.rows = {word: row for row, word in enumerate(arrays["words"].tobytes().decode().split())}
        self.word_given_topic, self.rarity = arrays["word_given_topic"], arrays["rarity"]


def _count_words(doc: Doc) -> dict[str, int]:
    """Content words in order of first use; a plural and its singular count as the commoner of the two."""
    strings = doc.vocab.strings
    spelled = ((strings[key], count) for key, count in Counter(doc.to_array("LOWER").tolist()).items())
    counts = {word: count for word, count in spelled if len(word) > 2 and word.isalpha() and word not in _IGNORED}
    for plural in [word for word in counts if word[-1] == "s" and word[-2] != "s" and word[:-1] in counts]:
        rarer, commoner = sorted((plural, plural[:-1]), key=counts.__getitem__)
        counts[commoner] += counts.pop(rarer)
    return counts
