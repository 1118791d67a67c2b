"""Wording that is repeated or copied, found as runs of equal words or word pieces."""

import numpy as np

from .arrays import Ints


def run_keys(values: Ints, length: int) -> Ints:
    """A hash of each run of `length` values."""
    if len(values) < length:
        return np.empty(0, dtype=np.int64)
    return np.convolve(values, np.int64(1_000_003) ** np.arange(length), mode="valid")


def repeated(values: Ints, length: int) -> Ints:
    """Which values lie in a run that has come before."""
    keys = run_keys(values, length)
    starts = np.ones(len(keys), dtype=bool)
    starts[np.unique(keys, return_index=True)[1]] = False
    return _covered(starts, length, len(values))


def copied(values: Ints, source_keys: Ints, length: int) -> Ints:
    """Which values lie in a run whose hash is among the sorted `source_keys`."""
    return _covered(among(run_keys(values, length), source_keys), length, len(values))


def among(values: Ints, ordered: Ints) -> Ints:
    """Like `np.isin` for sorted values, and several times quicker on arrays as small as an essay's."""
    return ordered[np.searchsorted(ordered, values) % len(ordered)] == values if len(ordered) else values != values


def _covered(starts: Ints, length: int, count: int) -> Ints:
    return np.convolve(starts, np.ones(length)) > 0 if starts.any() else np.zeros(count, dtype=bool)
