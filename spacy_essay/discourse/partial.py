"""One label for each training sentence, since the paper's classifiers cannot learn from a set of candidates."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Ints
from ..labels import LABELS, SUPPORT
from .protocols import UNKNOWN

_MIN_CERTAIN = 20


def resolve_labels(texts: Sequence[str], candidates: Any, seed: int) -> Ints:
    """Where two labels are possible, draw one by the odds that naive Bayes learns from the certain sentences' words.

    The odds are even if either label has too few of those. A sentence with more candidates, or none, is UNKNOWN.
    """
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB

    counts = candidates.sum(axis=1)
    certain, labels = counts == 1, np.where(counts == 1, candidates.argmax(axis=1), UNKNOWN)
    doubtful = np.flatnonzero((counts > 1) & (counts <= len(SUPPORT)))
    logits = np.zeros((len(doubtful), len(LABELS)))
    informed = ~(candidates[doubtful] & (candidates[certain].sum(axis=0) < _MIN_CERTAIN)).any(axis=1)
    if informed.any():
        words = CountVectorizer(token_pattern=r"\w+|\S", binary=True).fit_transform(texts)
        bayes = MultinomialNB().fit(words[certain], labels[certain])
        logits[np.ix_(informed, bayes.classes_)] = bayes.predict_log_proba(words[doubtful[informed]])
    logits += np.random.default_rng(seed).gumbel(size=logits.shape)  # The highest is then a draw by the odds.
    labels[doubtful] = np.where(candidates[doubtful], logits, -np.inf).argmax(axis=1)
    return labels
