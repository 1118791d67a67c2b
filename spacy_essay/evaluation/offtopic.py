"""Figures for off-topic detection."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..corpus.record import Record, prompt_key
from .columns import prompt_names
from .metrics import detection_figures, mean
from .planting import plant_essays
from .task import Settings, Statistic, Task, rows_by

_BINS = 24
_QUOTED = 300


class Trial(NamedTuple):
    """An essay under a prompt. One whose `gold` is None is not scored, but is part of its cohort."""

    essay: int
    prompt: str
    gold: bool | None
    planted: bool = False


class Judgement(NamedTuple):
    relevance: float
    off_topic: bool
    off_topic_alone: bool
    # The method's own threshold, if it has a fixed one.
    threshold: float | None


class OffTopic(Task):
    """A row is a trial with a gold answer."""

    name, baseline_name = "off_topic", "flag every essay"

    def __init__(self, records: Sequence[Record], settings: Settings) -> None:
        super().__init__(records, settings)
        self.trials = _trials(records, settings)
        self.scored = [at for at, trial in enumerate(self.trials) if trial.gold is not None]
        self.essay_of = np.array([self.trials[at].essay for at in self.scored], dtype=int)
        self.gold = np.array([self.trials[at].gold for at in self.scored], dtype=bool)
        names = prompt_names(records)
        self.prompts = [names[prompt_key(self.trials[at].prompt)] for at in self.scored]
        self.rows_of = rows_by(self.prompts, sorted(names.values()))
        self.prompt_of = np.unique(self.prompts, return_inverse=True)[1]

    def statistic(self, found: dict[int, Judgement], verdict: str = "off_topic") -> Statistic:
        return self._against_gold(np.array([getattr(found[at], verdict) for at in self.scored]))

    def baseline(self) -> Statistic:
        return self._against_gold(np.ones_like(self.gold))

    def breakdowns(self, statistic: Statistic, intervals: bool) -> dict[str, Any]:
        by_prompt = self.estimate_each(statistic, self.rows_of, intervals)
        for prompt, rows in self.rows_of.items():
            by_prompt[prompt]["off_topic"] = int(self.gold[rows].sum())
        return {"by_prompt": by_prompt}

    def details(self, found: dict[int, Judgement]) -> dict[str, Any]:
        relevance = np.array([found[at].relevance for at in self.scored], dtype=float)
        flagged = np.array([found[at].off_topic for at in self.scored])
        distributions, margins = {}, np.zeros(len(relevance))
        for prompt, rows in self.rows_of.items():
            threshold = found[self.scored[rows[0]]].threshold or _threshold(relevance[rows], flagged[rows])
            distributions[prompt] = _distribution(relevance[rows], self.gold[rows], threshold)
            margins[rows] = np.abs(relevance[rows] - (np.median(relevance[rows]) if threshold is None else threshold))
        wrong = np.flatnonzero(flagged != self.gold)
        # False alarms come first: they are the costlier mistake.
        surest = wrong[np.lexsort((-margins[wrong], self.gold[wrong]))][: self.settings.mistakes]
        return {
            "essays": len(self.gold),
            "off_topic": int(self.gold.sum()),
            "alone": self.estimate(self.statistic(found, "off_topic_alone")),
            "distributions": distributions,
            "mistakes": [self._mistake(at, relevance.item(at)) for at in surest],
        }

    def _against_gold(self, flagged: Any) -> Statistic:
        def statistic(rows: Ints) -> dict[str, float | None]:
            gold, found = self.gold[rows], flagged[rows]
            hits, strangers, flags = (np.bincount(self.prompt_of[rows], each) for each in (gold & found, gold, found))
            by_prompt = 2 * hits[strangers > 0] / (strangers + flags)[strangers > 0]
            return detection_figures(gold, found) | {"mean_f1": mean(by_prompt)}

        return statistic

    def _mistake(self, at: int, relevance: float) -> dict[str, Any]:
        trial = self.trials[self.scored[at]]
        return self.quote(trial.essay, 0, min(_QUOTED, len(self.records[trial.essay]["text"]))) | {
            "prompt": self.prompts[at],
            "gold": trial.gold,
            "planted": trial.planted,
            "relevance": relevance,
        }


def _trials(records: Sequence[Record], settings: Settings) -> list[Trial]:
    """With planting, an essay counts as on its own prompt unless the corpus says otherwise."""
    keys = [prompt_key(record["prompt"]) if record["text"].strip() else "" for record in records]
    judged = {key for key, record in zip(keys, records, strict=True) if key and record["off_topic"] is not None}
    own = [Trial(at, record["prompt"], record["off_topic"]) for at, record in enumerate(records)]
    if settings.plant is None:
        return [trial for trial in own if keys[trial.essay] in judged]
    # An essay that strays from its own prompt may well answer another, so it is never planted.
    donors = ["" if record["off_topic"] else key for key, record in zip(keys, records, strict=True)]
    cohorts: dict[str, list[Trial]] = defaultdict(list)
    for cohort in plant_essays(donors, settings.plant, settings.seed, settings.cohort_size):
        cohorts[cohort.prompt] += [own[at]._replace(gold=False) for at in cohort.own]
        cohorts[cohort.prompt] += [Trial(at, own[cohort.own[0]].prompt, True, True) for at in cohort.planted]
    strays = [trial for trial in own if trial.gold and keys[trial.essay]]
    return [trial for cohort in cohorts.values() for trial in cohort] + strays


def _threshold(relevance: Floats, flagged: Any) -> float | None:
    """Midway between the highest flagged score and the lowest other, if the verdicts make one cut."""
    if flagged.all() or not flagged.any() or relevance[flagged].max() > relevance[~flagged].min():
        return None
    return float(relevance[flagged].max() + relevance[~flagged].min()) / 2


def _distribution(relevance: Floats, gold: Any, threshold: float | None) -> dict[str, Any]:
    spanned = relevance if threshold is None else np.append(relevance, threshold)
    low, high = np.floor(spanned.min() * 10) / 10, np.ceil(spanned.max() * 10) / 10
    edges = np.linspace(min(low, high - 0.1), high, _BINS + 1)
    groups = {"on_topic": relevance[~gold], "off_topic": relevance[gold]}
    return {"threshold": threshold, "edges": edges.round(4).tolist()} | {
        name: {
            "median": float(np.median(scores)) if len(scores) else None,
            "counts": np.histogram(scores.clip(edges[0], edges[-1]), edges)[0].tolist(),
        }
        for name, scores in groups.items()
    }
