"""What the three tasks share: figures with intervals, overall, by column and as differences between models."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ..arrays import Ints
from ..corpus.record import Record
from ..errors import EssayError
from .bootstrap import RESAMPLES, Estimate, bootstrap
from .metrics import Figures

Statistic = Callable[[Ints], Figures]
# For each column, the essays that have each of its values.
Columns = Mapping[str, Mapping[str, Sequence[int]]]
# Resampling takes a tenth of a second for each group, however small.
_MAX_GROUPS_WITH_INTERVALS = 50


@dataclass
class Settings:
    """The options of `evaluate`."""

    by: Sequence[str] = ()
    plant: float | None = None
    cohort_size: int | None = None
    tolerance: float | None = None
    step: float | None = None
    folds: int | None = None
    fold_by: str = "essay"
    mistakes: int = 10
    resamples: int = RESAMPLES
    seed: int = 0

    def __post_init__(self) -> None:
        if isinstance(self.by, str):
            self.by = [self.by]
        for name in ("cohort_size", "step", "folds", "tolerance", "mistakes", "resamples", "seed"):
            value, may_be_zero = getattr(self, name), name not in ("cohort_size", "step", "folds")
            if value is not None and not (0 < value < float("inf") or (may_be_zero and value == 0)):
                raise EssayError(f"{name} must be {'0 or more' if may_be_zero else 'more than 0'}, not {value}.")
        if self.cohort_size and self.plant is None:
            raise EssayError("A cohort size is for planting: add --plant 0.1, or --plant 0 for clean cohorts.")


class Task(ABC):
    """Gold cases, as rows. `found` is what one model said of them, by essay or by trial."""

    name: ClassVar[str]
    baseline_name: ClassVar[str]
    essay_of: Ints

    def __init__(self, records: Sequence[Record], settings: Settings) -> None:
        self.records, self.settings = records, settings

    @abstractmethod
    def statistic(self, found: dict[int, Any]) -> Statistic: ...

    @abstractmethod
    def baseline(self) -> Statistic:
        """What can be had without reading the essays. It is fitted to the gold cases, which can only flatter it."""

    @abstractmethod
    def details(self, found: dict[int, Any]) -> dict[str, Any]: ...

    def breakdowns(self, statistic: Statistic, intervals: bool) -> dict[str, Any]:
        return {}

    def figures(self, statistic: Statistic, columns: Columns, intervals: bool = True) -> dict[str, Any]:
        """`intervals` is for the groups; the overall figures always have them."""
        by = {}
        for column, values in columns.items():
            value_of = {essay: value for value, essays in values.items() for essay in essays}
            groups = rows_by([value_of[at] for at in self.essay_of.tolist()], values)
            by[column] = self.estimate_each(statistic, groups, intervals)
        return {"overall": self.estimate(statistic), **self.breakdowns(statistic, intervals), "by": by}

    def difference(self, statistic: Statistic, other: Statistic) -> dict[str, Estimate]:
        """One model's figures less another's, both on the same resamples."""

        def gap(rows: Ints) -> Figures:
            theirs = other(rows)
            pairs = {name: (value, theirs.get(name)) for name, value in statistic(rows).items()}
            return {name: None if a is None or b is None else a - b for name, (a, b) in pairs.items()}

        return self.estimate(gap)

    def estimate(self, statistic: Statistic, rows: Ints | None = None, intervals: bool = True) -> dict[str, Estimate]:
        chosen = np.arange(len(self.essay_of)) if rows is None else rows
        resamples = self.settings.resamples if intervals else 0
        return bootstrap(lambda at: statistic(chosen[at]), self.essay_of[chosen], resamples, self.settings.seed)

    def estimate_each(
        self, statistic: Statistic, groups: Mapping[str, Ints], intervals: bool
    ) -> dict[str, dict[str, Any]]:
        intervals &= len(groups) <= _MAX_GROUPS_WITH_INTERVALS
        return {
            name: {"essays": len(np.unique(self.essay_of[rows])), **self.estimate(statistic, rows, intervals)}
            for name, rows in groups.items()
        }

    def quote(self, essay: int, start: int, end: int) -> dict[str, Any]:
        record = self.records[essay]
        return {"id": record["id"], "start": start, "end": end, "text": record["text"][start:end]}


def rows_by(values: Iterable[str | None], order: Iterable[str]) -> dict[str, Ints]:
    """The rows that have each value in `order`, where any do."""
    rows = defaultdict(list)
    for row, value in enumerate(values):
        rows[value].append(row)
    return {value: np.array(rows[value]) for value in order if value in rows}
