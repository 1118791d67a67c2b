"""Figures for sentence labels."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..arrays import Floats, Ints
from ..corpus.gold import OR
from ..corpus.record import Record, sentence_labels
from ..labels import LABELS
from .counts import (
    MERGED,
    Labelling,
    count_figures,
    count_labels,
    count_merged,
    is_fully_labelled,
    is_judged,
    is_scored,
    macro_f1,
    read_labels,
)
from .metrics import Figures, average_precision, calibration_error, precision_recall_curve
from .task import Settings, Statistic, Task

_FOUND = (*LABELS, "none")
_MEASURES = {"p": "precision", "r": "recall", "f": "f1"}
_CURVE_POINTS = 100


class Discourse(Task):
    """A row is an essay, with the counts of its sentences summed, so that resampling is quick."""

    name, baseline_name = "discourse", "commonest label"

    def __init__(self, records: Sequence[Record], settings: Settings) -> None:
        super().__init__(records, settings)
        self.essay_of = np.flatnonzero([bool(record["sentences"]) for record in records])
        self.sentences = [(at, sentence) for at, record in enumerate(records) for sentence in record["sentences"]]
        possible = [sentence_labels(sentence) for _, sentence in self.sentences]
        self.candidates = np.array([[label in each for label in LABELS] for each in possible], bool)
        sizes = [len(record["sentences"]) for record in records if record["sentences"]]
        self.starts = np.cumsum([0, *sizes])[:-1]
        essays = (self.candidates[start : start + size] for start, size in zip(self.starts, sizes, strict=True))
        self.fully_labelled = np.repeat(np.array(list(map(is_fully_labelled, essays)), dtype=bool), sizes)

    def read(self, essay: int, doc: Doc) -> Labelling:
        return read_labels(doc, [(s["start"], s["end"]) for s in self.records[essay]["sentences"]])

    def statistic(self, found: dict[int, Labelling], counted: Any = True) -> Statistic:
        return self._overall(self._joined(found).label, counted)

    def baseline(self) -> Statistic:
        commonest = self.candidates[is_scored(self.candidates)].sum(axis=0).argmax()
        return self._overall(np.full(len(self.candidates), commonest), True)

    def details(self, found: dict[int, Labelling]) -> dict[str, Any]:
        said = self._joined(found)
        scored, judged = is_scored(self.candidates), is_judged(self.candidates, self.fully_labelled)
        right = self.candidates[np.arange(len(scored)), said.label] & (said.label >= 0)
        certain = (self.candidates.sum(axis=1) == 1) & self.fully_labelled
        by_label = self.by_label(found)
        for label, figures in by_label.items():
            at = LABELS.index(label)
            figures |= _curve(self.candidates[judged[:, at], at], said.probabilities[judged[:, at], at])
        wrong = np.flatnonzero(~right & (said.label >= 0))
        surest = wrong[np.argsort(-said.confidence[wrong], kind="stable")][: self.settings.mistakes]
        return {
            "sentences": int(scored.sum()),
            "calibration_error": calibration_error(said.confidence[certain], right[certain]),
            "by_label": by_label,
            "confusion": self._confusion(said.label, scored),
            "mistakes": [self._mistake(at, said) for at in surest],
        }

    def by_label(self, found: dict[int, Labelling]) -> dict[str, dict[str, Any]]:
        counts = self._by_essay(count_labels(self.candidates, self._joined(found).label, self.fully_labelled))

        def statistic(rows: Ints) -> Figures:
            _, per_label = count_figures(counts[rows].sum(axis=0), LABELS)
            return {label + key: value for label, figures in per_label.items() for key, value in figures.items()}

        estimates = self.estimate(statistic)
        gold = (self.candidates & is_judged(self.candidates, self.fully_labelled)).sum(axis=0).tolist()
        return {
            label: {"sentences": count} | {name: estimates[label + key] for key, name in _MEASURES.items()}
            for label, count in zip(LABELS, gold, strict=True)
            if count
        }

    def suggested_by(self, model: str) -> Any:
        return np.array([sentence.get("suggested_by") == model for _, sentence in self.sentences], dtype=bool)

    def _overall(self, labels: Ints, counted: Any) -> Statistic:
        counted = np.reshape(counted, (-1, 1))
        nine = self._by_essay(count_labels(self.candidates, labels, self.fully_labelled) & counted)
        six = self._by_essay(count_merged(self.candidates, labels) & counted)

        def statistic(rows: Ints) -> Figures:
            accuracy, per_label = count_figures(nine[rows].sum(axis=0), LABELS)
            merged_accuracy, per_class = count_figures(six[rows].sum(axis=0), list(MERGED))
            return {
                "accuracy": accuracy,
                "macro_f1": macro_f1(per_label),
                "merged_accuracy": merged_accuracy,
                "merged_macro_f1": macro_f1(per_class),
            }

        return statistic

    def _by_essay(self, counts: Any) -> Floats:
        return np.add.reduceat(counts, self.starts, dtype=float)

    def _joined(self, found: dict[int, Labelling]) -> Labelling:
        return Labelling(*map(np.concatenate, zip(*(found[at] for at in self.essay_of), strict=True)))

    def _gold_name(self, at: int) -> str:
        return OR.join(label for label, possible in zip(LABELS, self.candidates[at], strict=True) if possible)

    def _confusion(self, labels: Ints, scored: Any) -> dict[str, dict[str, int]]:
        pairs = Counter((self._gold_name(at), _FOUND[labels[at]]) for at in np.flatnonzero(scored).tolist())
        rows = [*LABELS, *sorted({gold for gold, _ in pairs} - set(LABELS))]
        columns = _FOUND if (labels[scored] < 0).any() else LABELS
        table = {gold: {found: pairs[gold, found] for found in columns} for gold in rows}
        return {gold: row for gold, row in table.items() if any(row.values())}

    def _mistake(self, at: int, said: Labelling) -> dict[str, Any]:
        essay, sentence = self.sentences[at]
        verdict = {"gold": self._gold_name(at), "found": LABELS[said.label[at]]}
        return (
            self.quote(essay, sentence["start"], sentence["end"]) | verdict | {"confidence": said.confidence.item(at)}
        )


def _curve(gold: Any, probabilities: Floats) -> dict[str, Any]:
    """The curve's area, and its first point at or past each hundredth of recall, as [recall, precision]."""
    precision, recall = precision_recall_curve(gold, probabilities)
    shown = np.unique(np.searchsorted(recall, np.arange(1, _CURVE_POINTS + 1) / _CURVE_POINTS))
    points = np.column_stack([recall, precision])[shown].round(4).tolist()
    return {"average_precision": average_precision(precision, recall), "curve": points}
