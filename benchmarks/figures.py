"""Figures with bootstrap intervals, printed as Markdown rows."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from spacy_essay.evaluation.bootstrap import bootstrap
from spacy_essay.evaluation.metrics import precision_recall_f1


def interval(statistic: Callable[[Any], float], groups: Sequence[Any]) -> str:
    """A statistic of stacked rows, with a 95% interval from resampling whole groups (essays, as a rule)."""
    arrays = [np.asarray(group, dtype=float) for group in groups if len(group)]
    if not arrays:
        return "no cases"
    table, group_of = np.concatenate(arrays), np.repeat(np.arange(len(arrays)), list(map(len, arrays)))
    value, low, high = bootstrap(lambda rows: {"": statistic(table[rows])}, group_of)[""].values()
    return f"{value:.3f}" if low is None else f"{value:.3f} ({low:.3f} to {high:.3f})"


def share(values: Sequence[Any]) -> str:
    return interval(np.mean, [[value] for value in values])


def f1(gold: Any, found: Any) -> float:
    return precision_recall_f1(gold, found)["f"]


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)
