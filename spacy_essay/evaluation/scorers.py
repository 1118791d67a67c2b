"""The `score` of each component."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.training import Example

from ..corpus.gold import gold_candidates
from ..extensions import DISCOURSE, PARAGRAPHS
from ..labels import LABEL_INDEX, LABELS, SUPPORT
from ..segmentation.tokens import char_bounds, most_covering
from .metrics import mean, pearson, precision_recall_f1


def score_discourse(examples: Iterable[Example]) -> dict[str, Any]:
    return label_figures(*sentence_table(examples))


def sentence_table(examples: Iterable[Example]) -> tuple[Any, Any, Any]:
    """For each gold sentence: its candidates, the predicted label that covers most of it, and `fully_labelled`."""
    candidates, found, fully_labelled = [], [], []
    for example in examples:
        sentences = char_bounds(example.reference, DISCOURSE)
        possible = gold_candidates(example.reference, sentences)
        candidates.extend(possible)
        fully_labelled += [np.sum(possible.sum(axis=1) == len(SUPPORT)) <= len(sentences) / 10] * len(sentences)
        covering = most_covering(sentences, char_bounds(example.predicted, DISCOURSE))
        found += [-1 if at is None else LABEL_INDEX[example.predicted._.discourse[at]] for at in covering]
    table = np.array(candidates, dtype=bool).reshape(-1, len(LABELS))
    return table, np.array(found, dtype=int), np.array(fully_labelled, dtype=bool)


def label_figures(candidates: Any, found: Any, fully_labelled: Any) -> dict[str, Any]:
    """A prediction is right if it is among the candidates. A label is scored where it is certain or ruled out.

    RI and ED are scored only in `fully_labelled` essays: elsewhere their false alarms would count but not their hits.
    """
    chosen = found[:, None] == np.arange(len(LABELS))
    counts = candidates.sum(axis=1)
    per_label = {}
    for label, index in LABEL_INDEX.items():
        judged = (counts == 1) | ~candidates[:, index]
        if label in SUPPORT:
            judged &= fully_labelled
        if (candidates[judged, index]).any():
            per_label[label] = precision_recall_f1(candidates[judged, index], chosen[judged, index])
    return {
        "discourse_acc": mean((candidates & chosen).any(axis=1)[counts <= len(SUPPORT)]),
        "discourse_macro_f": mean([figures["f"] for figures in per_label.values()]),
        "discourse_per_type": per_label or None,
    }


def paragraph_pairs(examples: Iterable[Example]) -> Any:
    """For each paragraph with a gold score: that score, the predicted one, its length and its essay's."""
    rows = []
    for example in examples:
        gold, predicted = example.reference, example.predicted
        paragraphs = char_bounds(gold, PARAGRAPHS)
        covering = most_covering(paragraphs, char_bounds(predicted, PARAGRAPHS))
        for (start, end), score, at in zip(paragraphs, gold._.paragraph_scores or (), covering, strict=False):
            if score is not None and at is not None and (found := predicted._.paragraph_scores[at]) is not None:
                rows.append((score, found, end - start, paragraphs[-1][1]))
    return np.array(rows, dtype=float).reshape(-1, 4)


def score_paragraphs(examples: Iterable[Example]) -> dict[str, Any]:
    gold, found = paragraph_pairs(examples)[:, :2].T
    return {"paragraph_r": pearson(gold, found), "paragraph_mse": mean((gold - found) ** 2)}


def score_relevance(examples: Iterable[Example]) -> dict[str, Any]:
    pairs = [(example.reference._.off_topic, example.predicted._.off_topic) for example in examples]
    gold, found = np.array([pair for pair in pairs if None not in pair], dtype=bool).reshape(-1, 2).T
    figures = precision_recall_f1(gold, found) if gold.any() else dict.fromkeys("prf")
    return {f"off_topic_{name}": value for name, value in figures.items()} | {
        "off_topic_false_alarms": mean(found[~gold])
    }
