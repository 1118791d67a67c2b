"""Group a corpus's essays by their prompt or by a column of their metadata."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from math import isfinite

import numpy as np

from ..corpus.record import Record, prompt_key
from ..errors import EssayError

MISSING = "(none)"
_MAX_NUMBERS = 12
_NAME_LENGTH = 50


def group_by(records: Sequence[Record], column: str) -> dict[str, list[int]]:
    """The essays that have each value, in the values' order. A column of many numbers is cut at its quartiles."""
    values = column_values(records, column)
    numbers = {value: _number(value) for value in values if value != MISSING}
    order: dict[str, float | str] = {value: value.casefold() for value in numbers}
    if all(map(isfinite, numbers.values())):
        order = dict(numbers)
        if len(numbers) > _MAX_NUMBERS:
            values, order = _quartiles(values, numbers)
    groups: dict[str, list[int]] = defaultdict(list)
    for at, value in enumerate(values):
        groups[value].append(at)
    return {value: groups[value] for value in [*sorted(order, key=order.__getitem__), MISSING] if value in groups}


def column_values(records: Sequence[Record], column: str) -> list[str]:
    if column == "prompt":
        names = prompt_names(records)
        return [names.get(prompt_key(record["prompt"]), MISSING) for record in records]
    if not any(column in record["meta"] for record in records):
        known = dict.fromkeys(["prompt", *(name for record in records for name in record["meta"])])
        raise EssayError(f"The corpus has no column {column!r}. Its columns are {', '.join(map(repr, known))}.")
    return [_text(record["meta"].get(column)) for record in records]


def prompt_names(records: Sequence[Record]) -> dict[str, str]:
    """A short name of its own for each prompt, by `prompt_key`."""
    names: dict[str, str] = {}
    taken: Counter[str] = Counter()
    for record in records:
        if (key := prompt_key(record["prompt"])) and key not in names:
            name = shorten(str(record["meta"].get("prompt_name") or record["prompt"]), _NAME_LENGTH)
            taken[name] += 1
            names[key] = name if taken[name] == 1 else f"{name} ({taken[name]})"
    return names


def shorten(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def _text(value: object) -> str:
    if value is None or isinstance(value, str):
        return (value or "").strip() or MISSING
    return json.dumps(value, ensure_ascii=False, default=str)


def _number(value: str) -> float:
    with suppress(ValueError):
        return float(value)
    return float("nan")


def _quartiles(values: list[str], numbers: dict[str, float]) -> tuple[list[str], dict[str, float | str]]:
    known = np.array([numbers[value] for value in values if value != MISSING])
    cuts = np.quantile(known, [0.25, 0.5, 0.75])
    quarter_of = np.searchsorted(cuts, known)
    names = {q: f"{known[quarter_of == q].min():g} to {known[quarter_of == q].max():g}" for q in set(quarter_of)}
    renamed = [value if value == MISSING else names[np.searchsorted(cuts, numbers[value])] for value in values]
    return renamed, {name: float(quarter) for quarter, name in names.items()}
