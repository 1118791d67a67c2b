"""Figures for paragraph scores."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..arrays import Floats
from ..corpus.record import Record
from ..extensions import PARAGRAPHS
from ..labels import ROLES
from ..segmentation.tokens import char_bounds, most_covering
from .metrics import length_baseline, score_figures
from .task import Settings, Statistic, Task, rows_by

# For each scored gold paragraph of an essay: the predicted score and role, or None.
Scoring = list[tuple[float | None, str | None]]
_PAPER_TOLERANCE = 0.5
_MAX_GRADES = 20
_POINTS = 600


class Scores(Task):
    """A row is a paragraph with a gold score."""

    name, baseline_name = "scores", "length alone"

    def __init__(self, records: Sequence[Record], settings: Settings) -> None:
        super().__init__(records, settings)
        self.paragraphs = [paragraph for record in records for paragraph in _scored(record)]
        self.essay_of = np.repeat(np.arange(len(records)), [len(_scored(record)) for record in records])
        self.gold = np.array([paragraph["score"] for paragraph in self.paragraphs], dtype=float)
        self.roles = [paragraph.get("role") for paragraph in self.paragraphs]
        self.within_unit = bool(np.all((self.gold >= 0) & (self.gold <= 1)))
        # Half a point, the paper's tolerance, would be half of the scale from 0 to 1.
        default = 0.1 if self.within_unit else _PAPER_TOLERANCE
        self.tolerance = default if settings.tolerance is None else settings.tolerance
        self.step = settings.step or _grade_step(self.gold)

    def read(self, essay: int, doc: Doc) -> Scoring:
        bounds = [(paragraph["start"], paragraph["end"]) for paragraph in _scored(self.records[essay])]
        return [
            (None, None) if at is None else (doc._.paragraph_scores[at], doc.spans[PARAGRAPHS][at].label_)
            for at in most_covering(bounds, char_bounds(doc, PARAGRAPHS))
        ]

    def fill_roles(self, found: dict[int, Scoring]) -> None:
        """Where the corpus gives no role, take one model's, so that all are compared on the same paragraphs."""
        self.roles = [role or guess for role, (_, guess) in zip(self.roles, _joined(found), strict=True)]

    def statistic(self, found: dict[int, Scoring]) -> Statistic:
        return self._against_gold(self._scores(found))

    def baseline(self) -> Statistic:
        essays = [len(self.records[at]["text"]) for at in self.essay_of]
        lengths = np.column_stack([[paragraph["end"] - paragraph["start"] for paragraph in self.paragraphs], essays])
        return self._against_gold(length_baseline(self.gold, lengths))

    def breakdowns(self, statistic: Statistic, intervals: bool) -> dict[str, Any]:
        rows = rows_by(self.roles, ROLES)
        by_role = self.estimate_each(statistic, rows, intervals)
        return {"by_role": {role: {"paragraphs": len(rows[role])} | found for role, found in by_role.items()}}

    def details(self, found: dict[int, Scoring]) -> dict[str, Any]:
        scores = self._scores(found)
        given = np.array([score is not None for score, _ in _joined(found)])
        errors = np.abs(scores - self.gold) * given
        worst = [at for at in np.argsort(-errors, kind="stable") if errors[at] > self.tolerance]
        shown = np.sort(np.random.default_rng(self.settings.seed).permutation(len(scores))[:_POINTS])
        return {
            "paragraphs": len(scores),
            "unscored": int((~given).sum()),
            "tolerance": self.tolerance,
            "step": self.step,
            "other_scale": bool(not self.within_unit and given.any() and scores[given].max() <= 1),
            "points": np.column_stack([self.gold, scores])[shown].round(4).tolist(),
            "mistakes": [
                self.quote(self.essay_of[at], self.paragraphs[at]["start"], self.paragraphs[at]["end"])
                | {"gold": self.gold.item(at), "found": scores.item(at)}
                for at in worst[: self.settings.mistakes]
            ],
        }

    def _scores(self, found: dict[int, Scoring]) -> Floats:
        """A paragraph that was left unscored counts as given the lowest score: no model gains by passing."""
        lowest = 0 if self.within_unit else self.gold.min()
        return np.array([lowest if score is None else score for score, _ in _joined(found)], dtype=float)

    def _against_gold(self, scores: Floats) -> Statistic:
        # Grades such as 1, 3 and 5 are multiples of their step only when counted from the lowest.
        origin = 0 if self.settings.step else self.gold.min()
        gold, scores = self.gold - origin, scores - origin
        return lambda rows: score_figures(gold[rows], scores[rows], self.tolerance, self.step)


def _scored(record: Record) -> list[dict[str, Any]]:
    return [paragraph for paragraph in record["paragraphs"] if paragraph.get("score") is not None]


def _joined(found: dict[int, Scoring]) -> Scoring:
    return [pair for essay in sorted(found) for pair in found[essay]]


def _grade_step(gold: Floats) -> float:
    """The scale's own step where its scores fall on a few grades, else a tenth of its range."""
    grades = np.unique(gold.round(6))
    if len(grades) < 2:
        return 1.0
    step = np.gcd.reduce(np.rint(np.diff(grades) * 1e6).astype(np.int64)) / 1e6
    on_grades = np.ptp(grades) / step <= _MAX_GRADES or np.all(grades % 1 == 0)
    return float(step if on_grades else np.ptp(grades) / 10)
