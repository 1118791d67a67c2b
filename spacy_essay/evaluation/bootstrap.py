"""95% intervals from resampling whole essays, whose sentences and paragraphs are not independent."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypedDict

import numpy as np

from ..arrays import Ints

RESAMPLES = 1000
# Resampling fewer groups gives intervals that are far too narrow.
_MIN_GROUPS = 5


class Estimate(TypedDict):
    value: float | None
    low: float | None
    high: float | None


def bootstrap(
    statistic: Callable[[Ints], Mapping[str, float | None]], groups: Any, resamples: int = RESAMPLES, seed: int = 0
) -> dict[str, Estimate]:
    """Each figure of `statistic`, a function of row numbers, with its percentile interval.

    `groups` names the group of each row. A resample in which a figure is undefined does not count for that figure.
    """
    values = statistic(np.arange(len(groups)))
    draws = [statistic(rows) for rows in _resampled(np.asarray(groups), resamples, seed)]
    estimates = {}
    for name, value in values.items():
        found = [drawn for draw in draws if (drawn := draw.get(name)) is not None]
        low, high = np.quantile(found, [0.025, 0.975]).tolist() if found and value is not None else (None, None)
        if low == high:  # As after no mistake in a few cases, which does not show that there never is one.
            low = high = None
        estimates[name] = Estimate(value=None if value is None else float(value), low=low, high=high)
    return estimates


def _resampled(groups: Any, resamples: int, seed: int) -> Iterator[Ints]:
    names, group_of = np.unique(groups, return_inverse=True)
    rng, rows = np.random.default_rng(seed), np.arange(len(groups))
    for _ in range(resamples if len(names) >= _MIN_GROUPS else 0):
        times = np.bincount(rng.integers(len(names), size=len(names)), minlength=len(names))
        yield np.repeat(rows, times[group_of])
