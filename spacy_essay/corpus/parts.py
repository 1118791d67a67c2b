"""Divide a corpus into train, dev and test."""

import hashlib
from collections.abc import Sequence

from ..errors import EssayError
from .record import Record

_HELD_OUT_SHARE = 0.15


def split_corpus(records: Sequence[Record]) -> dict[str, list[Record]]:
    """By a hash of the text, so that the order of the files does not matter and copies of an essay stay together."""
    keys = [hashlib.sha256(" ".join(record["text"].split()).encode()).digest() for record in records]
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    if len(ranks) < 3:
        raise EssayError(f"A corpus needs at least 3 different essays, for train, dev and test. This has {len(ranks)}.")
    held_out = max(1, round(_HELD_OUT_SHARE * len(ranks)))
    parts: dict[str, list[Record]] = {"train": [], "dev": [], "test": []}
    for key, record in zip(keys, records, strict=True):
        parts["test" if ranks[key] < held_out else "dev" if ranks[key] < 2 * held_out else "train"].append(record)
    return parts
