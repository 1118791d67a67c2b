"""The `score` of each component."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.training import Example

from ..corpus.gold import gold_candidates
from ..extensions import DISCOURSE, PARAGRAPHS
from ..labels import LABELS
from ..segmentation.tokens import char_bounds, most_covering
from .counts import count_figures, count_labels, is_fully_labelled, macro_f1, read_labels
from .metrics import mean, pearson, precision_recall_f1


def score_discourse(examples: Iterable[Example]) -> dict[str, Any]:
    return label_figures(*sentence_table(examples))


def sentence_table(examples: Iterable[Example]) -> tuple[Any, Any, Any]:
    """For each gold sentence: its candidates, the predicted label that covers most of it, and `fully_labelled`."""
    candidates, fully_labelled = [], []
    found: list[int] = []
    for example in examples:
        sentences = char_bounds(example.reference, DISCOURSE)
        possible = gold_candidates(example.reference, sentences)
        candidates.extend(possible)
        fully_labelled += [is_fully_labelled(possible)] * len(sentences)
        found.extend(read_labels(example.predicted, sentences).label)
    table = np.array(candidates, dtype=bool).reshape(-1, len(LABELS))
    return table, np.array(found, dtype=int), np.array(fully_labelled, dtype=bool)


def label_figures(candidates: Any, found: Any, fully_labelled: Any) -> dict[str, Any]:
    right, per_label = count_figures(count_labels(candidates, found, fully_labelled).sum(axis=0), LABELS)
    return {
        "discourse_acc": right,
        "discourse_macro_f": macro_f1(per_label),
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
