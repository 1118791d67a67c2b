"""Figures with bootstrap intervals, printed as Markdown rows."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

_RESAMPLES = 300


def interval(statistic: Callable[[Any], float], groups: Sequence[Any]) -> str:
    """A statistic of stacked rows, with a 95% interval from resampling whole groups (essays, as a rule)."""
    arrays = [np.asarray(group, dtype=float) for group in groups if len(group)]
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(arrays), size=len(arrays)) for _ in range(_RESAMPLES))
    low, high = np.nanquantile(
        [statistic(np.concatenate([arrays[at] for at in draw])) for draw in draws], [0.025, 0.975]
    )
    return f"{statistic(np.concatenate(arrays)):.3f} ({low:.3f} to {high:.3f})"


def share(values: Sequence[Any]) -> str:
    return interval(np.mean, [[value] for value in values])


def f1(gold: Any, found: Any) -> float:
    return float(2 * (gold & found).sum() / max(1, gold.sum() + found.sum()))


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)
