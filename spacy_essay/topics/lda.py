"""Li and Wen's topic words: an essay's likeliest LDA topics share out its own words."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Literal, Protocol, get_args

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry

from ..arrays import Floats, Ints, dump_arrays, load_arrays
from ..errors import EssayError
from ..libraries import library
from ..words import rarity
from .forms import WordForms

_INFERENCE_STEPS = 20
_MIN_ESSAYS = 10
# The probability in any topic of a word that the background lacks: below that of every other word.
_UNSEEN = 1e-12

Ranking = Literal["salience", "paper", "updated", "vocabulary"]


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
        ranking: Ranking = "salience",
        refill: bool = False,
        merge_plurals: bool = True,
        spelling: bool = False,
        lemmas: bool = False,
    ) -> None:
        if ranking not in get_args(Ranking):
            raise EssayError(f"The ranking of topic words must be one of {', '.join(get_args(Ranking))}.")
        if min(topics, essay_topics, words, passes, alpha, beta) <= 0:
            raise EssayError("topics, essay_topics, words, passes, alpha and beta must be above 0.")
        self.ranking, self.refill, self.merge_plurals = ranking, refill, merge_plurals
        self.forms = WordForms(spelling, lemmas)
        self.topics, self.essay_topics, self.words = topics, essay_topics, words
        self.alpha, self.beta, self.passes = alpha, beta, passes
        self.rows: dict[str, int] = {}
        # The last row of each table stands for any word that the background corpus lacks.
        self.word_given_topic: Floats = np.ones((1, topics), dtype=np.float32)
        self.rarity: Floats = np.ones(1, dtype=np.float32)

    def fit(self, docs: Iterable[Doc]) -> None:
        by_prompt = defaultdict(list)
        for doc in docs:
            by_prompt[doc._.prompt].append(self._count_words(doc))
        essays = [counts for group in by_prompt.values() for counts in group]
        if len(essays) < _MIN_ESSAYS:
            raise EssayError(f"LDA needs a background of at least {_MIN_ESSAYS} essays, and got {len(essays)}.")
        spread = Counter(word for counts in essays for word in counts)
        self.rows = {word: row for row, word in enumerate(w for w, n in spread.items() if n > len(essays) / 2000)}
        if not self.rows:
            raise EssayError("LDA's background has no content words.")
        bags = [[(self.rows[word], n) for word, n in counts.items() if word in self.rows] for counts in essays]
        # Online LDA takes the essays in order, and would forget the early prompts if they stayed grouped.
        bags = [bags[at] for at in np.random.default_rng(0).permutation(len(bags))]
        model = library("gensim").models.LdaModel(
            bags, self.topics, dict(enumerate(self.rows)), alpha=self.alpha, eta=self.beta, passes=self.passes,
            eval_every=None, random_state=0,
        )  # fmt: skip
        self.word_given_topic = np.vstack([model.get_topics().T, np.ones(self.topics)]).astype(np.float32)
        groups = [group for group in by_prompt.values() if len(group) >= 2 * _MIN_ESSAYS] or [essays]
        used = ([np.array([self.rows[w] for w in counts if w in self.rows], dtype=int) for counts in g] for g in groups)
        self.rarity = rarity(used, len(self.rows) + 1)

    def __call__(self, doc: Doc) -> list[tuple[str, float]]:
        words = self._count_words(doc)
        if not words:
            return []
        names, counts = list(words), np.array(list(words.values()), dtype=np.float32)
        rows = np.array([self.rows.get(name, -1) for name in names])
        likelihoods = self.word_given_topic[rows]
        mixture = self._infer(likelihoods, counts)
        top = np.argsort(-mixture, kind="stable")[: self.essay_topics]
        mixture = mixture[top]
        if self.ranking == "vocabulary":
            names, merits = list(self.rows), self.word_given_topic[:-1, top]
            weights = merits @ mixture
        else:
            merits, weights = self._rank(likelihoods[:, top], mixture, counts, rows)
        chosen = share_out(merits, mixture, self.words, self.refill)
        chosen = chosen[np.argsort(-weights[chosen], kind="stable")]
        total = weights[chosen].sum()
        return [(names[at], round(float(weights[at] / total), 4)) for at in chosen]

    def _rank(self, likelihoods: Floats, mixture: Floats, counts: Floats, rows: Ints) -> tuple[Floats, Floats]:
        """Each of the essay's words: its merit in each of the essay's topics, and its weight in the essay."""
        shares = likelihoods * mixture
        shares /= shares.sum(axis=1, keepdims=True)
        if self.ranking == "salience":
            # An unknown word that comes only once is more often a misspelling than a subject.
            weights = counts * self.rarity[rows] * np.where((rows < 0) & (counts == 1), 0.5, 1)
            # Ranked by their weight in this essay, not in the background, so that a new subject's words can lead.
            return weights[:, None] * np.sqrt(shares), weights
        merits = np.where(rows[:, None] < 0, _UNSEEN, likelihoods)
        if self.ranking == "updated":
            given = counts[:, None] * shares
            merits = (merits + given / given.sum(axis=0)) / 2
        return merits, merits @ mixture

    def _count_words(self, doc: Doc) -> dict[str, int]:
        counts = self.forms.counts(doc)
        return _merge_plurals(counts) if self.merge_plurals else counts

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


def share_out(merits: Floats, mixture: Floats, words: int, refill: bool) -> Ints:
    """Rows of `merits` [word, topic]: each topic's best, as many as its share of `mixture` earns it of `words`.

    A word that an earlier topic took is dropped or, with `refill`, gives way to the topic's next.
    """
    quotas = np.diff(np.round(words * np.cumsum(mixture) / mixture.sum()), prepend=0).astype(int)
    taken = np.zeros(len(merits), dtype=bool)
    for ranks, quota in zip(np.argsort(-merits, axis=0, kind="stable").T, quotas, strict=True):
        taken[(ranks[~taken[ranks]] if refill else ranks)[:quota]] = True
    return np.flatnonzero(taken)


def _merge_plurals(counts: dict[str, int]) -> dict[str, int]:
    """A plural and its singular count as the commoner of the two."""
    for plural in [word for word in counts if word[-1] == "s" and word[-2] != "s" and word[:-1] in counts]:
        rarer, commoner = sorted((plural, plural[:-1]), key=counts.__getitem__)
        counts[commoner] += counts.pop(rarer)
    return counts
