"""Divide a corpus into train, dev and test."""

from collections.abc import Sequence

from ..errors import EssayError
from .provenance import record_hash
from .record import Record

PARTS = ("train", "dev", "test")
_SYNONYMS = {"training": "train", "development": "dev", "val": "dev", "valid": "dev", "validation": "dev"}
_HELD_OUT_SHARE = 0.15


def split_corpus(records: Sequence[Record]) -> dict[str, list[Record]]:
    """As `meta.split` says. A part that no record names is drawn from the unmarked essays, or else from train.

    The draw is by a hash of the text, so the order of the files does not matter. Copies of an essay stay together,
    in the most held-out part that any of them names.
    """
    named: dict[str, str] = {}
    for record in records:
        if part := _named_part(record):
            key = record_hash(record)
            named[key] = max(part, named.get(key, part), key=PARTS.index)
    return _split(records, named, PARTS)


def split_dev(records: Sequence[Record]) -> dict[str, list[Record]]:
    """Train and dev alone, whatever `meta.split` says."""
    return _split(records, {}, PARTS[:2])


def _split(records: Sequence[Record], named: dict[str, str], names: Sequence[str]) -> dict[str, list[Record]]:
    keys = [record_hash(record) for record in records]
    missing = [part for part in reversed(names[1:]) if part not in named.values()]
    pool = sorted({key for key in keys if named.get(key, "train") == "train"}, key=lambda key: (key in named, key))
    if len(pool) <= len(missing):
        raise EssayError(
            f"A corpus needs at least {len(missing) + 1} different essays for {', '.join(['train', *missing[::-1]])}. "
            f"This has {len(pool)}{' that meta.split does not hold out' if named else ''}."
        )
    size, unmarked = max(1, round(_HELD_OUT_SHARE * len(pool))), sum(key not in named for key in pool)
    if missing and unmarked >= len(missing):
        size = min(size, unmarked // len(missing))
    part_of = named | {key: missing[rank // size] for rank, key in enumerate(pool[: size * len(missing)])}
    return {
        part: [record for key, record in zip(keys, records, strict=True) if part_of.get(key, "train") == part]
        for part in names
    }


def _named_part(record: Record) -> str:
    name = str(record.get("meta", {}).get("split") or "").strip().lower()
    if (name := _SYNONYMS.get(name, name)) and name not in PARTS:
        raise EssayError(f"Essay {record.get('id')} has meta.split {name!r}; it must be train, dev or test.")
    return name
