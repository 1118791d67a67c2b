"""Interpolated Kneser-Ney trigram models. They hold hashes of word runs, and no word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints

ORDER = 3
_START, _END = np.uint64(1), np.uint64(2)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_USUAL_DISCOUNT = 0.75


class Runs(NamedTuple):
    """For each word and each sentence's end: [order, word] keys of the run that ends with it, and of its context."""

    keys: Ints
    contexts: Ints
    sentence_of: Ints

    @classmethod
    def of(cls, sentences: Sequence[Ints]) -> "Runs":
        """From each sentence's word hashes."""
        before, after = np.full(ORDER - 1, _START), np.array([_END])
        words = np.concatenate([part for sentence in sentences for part in (before, sentence, after)], dtype=np.uint64)
        keys = [np.zeros_like(words)]
        for _ in range(ORDER):
            keys.append(np.roll(keys[-1], 1) * _MIXER + words)
        stacked, predicted = np.array(keys), words != _START
        sentence_of = np.repeat(np.arange(len(sentences)), [len(sentence) + 1 for sentence in sentences])
        return cls(stacked[1:, predicted], np.roll(stacked[:-1], 1, axis=1)[:, predicted], sentence_of)

    def within(self, sentences: Ints) -> "Runs":
        """The runs in the sentences of a mask."""
        kept = sentences[self.sentence_of]
        return Runs(self.keys[:, kept], self.contexts[:, kept], self.sentence_of[kept])


class Level(NamedTuple):
    """One order of a model: P(word | context) = share of the run + backoff of the context * P of the order below."""

    keys: Ints
    shares: Floats
    contexts: Ints
    backoffs: Floats


def count_trigrams(runs: Runs) -> list[Level]:
    """A model, lowest order first. Below the top, a run counts once for each different word before it."""
    levels: list[Level] = []
    rows = np.arange(len(runs.sentence_of))
    for order in reversed(range(ORDER)):
        keys, first, counts = np.unique(runs.keys[order, rows], return_index=True, return_counts=True)
        rows = rows[first]
        contexts, context_of, kinds = np.unique(runs.contexts[order, rows], return_inverse=True, return_counts=True)
        totals = np.bincount(context_of, counts)
        once, twice = (counts == 1).sum(), (counts == 2).sum()
        discount = once / (once + 2 * twice) if once and twice else _USUAL_DISCOUNT
        shares, backoffs = (counts - discount) / totals[context_of], discount * kinds / totals
        levels.insert(0, Level(keys, shares.astype(np.float32), contexts, backoffs.astype(np.float32)))
    return levels


def word_probabilities(model: Sequence[Level], runs: Runs, vocabulary_size: int) -> Floats:
    probabilities = np.full(len(runs.sentence_of), 1 / vocabulary_size)
    for level, keys, contexts in zip(model, runs.keys, runs.contexts, strict=True):
        backoffs = _look_up(level.contexts, level.backoffs, contexts, missing=1)
        probabilities = _look_up(level.keys, level.shares, keys, missing=0) + backoffs * probabilities
    return probabilities


def log_perplexities(model: Sequence[Level], runs: Runs, vocabulary_size: int) -> Floats:
    """One for each sentence that `runs` has."""
    surprises = -np.log(word_probabilities(model, runs, vocabulary_size))
    starts = np.flatnonzero(np.diff(runs.sentence_of, prepend=-1))
    return np.add.reduceat(surprises, starts) / np.diff(starts, append=len(surprises))


def _look_up(keys: Ints, values: Floats, wanted: Ints, missing: float) -> Floats:
    if not len(keys):
        return np.full(len(wanted), missing)
    at = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
    return np.where(keys[at] == wanted, values[at], missing)
