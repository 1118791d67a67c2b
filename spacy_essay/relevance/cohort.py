"""The signs, in a whole cohort, that an essay belongs with the rest and that they belong with the prompt."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, sigmoid, unit
from .alone import prompt_features
from .prompt import Prompt


class Summary(NamedTuple):
    """All that screening needs of one essay: about a kilobyte."""

    fingerprint: bytes
    log_odds: float  # Of being on topic, judged alone.
    copied: float
    meaning: Floats
    stems: Ints
    weights: Floats


def cohort_features(essays: Sequence[Summary], prompt: Prompt) -> tuple[Floats, Floats]:
    """[essay, feature] and the cohort's own features, in time linear in its size."""
    count = len(essays)
    log_odds = np.array([essay.log_odds for essay in essays], dtype=np.float32)
    meanings = np.array([essay.meaning for essay in essays], dtype=np.float32)
    stems, columns = np.unique(np.concatenate([essay.stems for essay in essays]), return_inverse=True)
    rows = np.repeat(np.arange(count), [len(essay.stems) for essay in essays])
    weights = np.concatenate([essay.weights for essay in essays]).astype(np.float32)
    asked = np.isin(stems, prompt.stems)[columns]

    def by_essay(values: Floats) -> Floats:
        return np.bincount(rows, values, minlength=count)

    def normalised(values: Floats) -> Floats:
        return values / np.sqrt(by_essay(values**2) + 1e-6)[rows]

    def likeness(values: Floats, trust: Floats) -> Floats:
        """Each essay's cosine to the trusted others, by the words they use."""
        own = values * trust[rows]
        total = np.bincount(columns, own, minlength=len(stems))
        others = total[columns] - own
        norms = total @ total - by_essay(total[columns] ** 2 - others**2)
        return by_essay(values * others) / np.sqrt(np.maximum(norms, 0) + 1e-6)

    words = normalised(weights ** (2 / 3))
    # Words of the prompt are left out of this one, so that sprinkling them in gains nothing.
    own_words = normalised(words * ~asked)
    # Trust goes first to the essays that look on topic alone, then to those of them that are like one another.
    prior = sigmoid(log_odds - min(2, float(np.quantile(log_odds, 0.75)))) + 1e-4
    trust = prior
    for _ in range(2):
        alike = likeness(words, trust)
        trust = prior * (np.minimum(alike / (_median(alike, trust) + 1e-6), 1) ** 4 + 1e-3)
    alike = likeness(words, trust)

    others_trust = (trust.sum() - trust)[rows]
    usage = (np.bincount(columns, trust[rows], minlength=len(stems))[columns] - trust[rows]) / (others_trust + 0.5)
    centre = trust @ meanings
    core = usage**2 * np.minimum(weights, 1.5)
    signs = [
        alike,
        likeness(own_words, trust),
        np.einsum("ij,ij->i", meanings, unit(centre - meanings * trust[:, None])),
        by_essay(core),  # How much of the cohort's core vocabulary it has.
        by_essay(usage * normalised(weights) ** 2),  # How much of its own theme the cohort shares.
        by_essay(core * ~asked),
        by_essay(np.sqrt(usage) * normalised(weights * ~asked) ** 2),
        by_essay(asked * words**2),
    ]
    columns_out = []
    for sign in signs:
        usual = _median(sign, trust)
        spread = _median(np.abs(sign - usual), trust) + 0.08 * abs(usual) + 1e-3
        columns_out += [np.clip(sign / (abs(usual) + 0.01), -0.5, 1.5), np.clip((sign - usual) / spread, -10, 2)]
    length = np.log1p(by_essay(weights))
    suspects = likeness(words, (1 - trust / trust.max()) ** 3 + 1e-3)
    whole = [np.log(min(count, 50)), _median(alike, trust), np.clip(_median(log_odds, trust), -6, 8)]
    each = [
        *columns_out,
        suspects - alike,
        np.log1p(by_essay(np.maximum(weights - 1, 0) ** 2 * (1 - usage) ** 8 * ~asked)),  # A strong theme of its own.
        [essay.copied for essay in essays],
        np.clip(log_odds, -8, 8),
        np.clip(log_odds - _median(log_odds, trust), -12, 3),
        length,
        length - _median(length, trust),
        *(np.full(count, value) for value in whole),
    ]

    everyone = np.ones(count)
    shared = np.bincount(columns, normalised(weights), minlength=len(stems))
    in_prompt = np.zeros(len(stems))
    _, here, there = np.intersect1d(stems, prompt.stems, return_indices=True)
    in_prompt[here] = unit(prompt.weights)[there]
    users = np.bincount(columns, minlength=len(stems)) / count
    cohort = [
        whole[0],
        np.median(likeness(words, everyone)),
        *np.clip(np.quantile(log_odds, [0.5, 0.75]), -8, 8),
        unit(meanings.sum(axis=0)) @ prompt.meaning,
        np.sqrt(unit(shared) @ in_prompt),
        users @ in_prompt**2,
        np.sqrt(unit(shared**2) ** 2 @ (in_prompt > 0)),
        *prompt_features(prompt),
    ]
    return np.array(each, dtype=np.float32).T, np.array(cohort, dtype=np.float32)


def _median(values: Floats, weights: Floats) -> float:
    order = np.argsort(values)
    return float(values[order[np.searchsorted(np.cumsum(weights[order]), weights.sum() / 2)]])
