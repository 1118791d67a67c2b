"""Results as CSV, in which no cell runs as a formula."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ..corpus.record import Record
from .rows import COLUMNS, headings, to_row
from .writing import replacing

_FORMULA = re.compile(r"^(?![-+]\d+(?:[.,]\d+)?\Z)(?=\s*[=+\-@＝＋－＠]|[\t\r])")
# Where Excel expects semicolons, it starts a new cell after each one and after each line break, even within quotes.
_INNER_FORMULA = re.compile(r"(?<=[;\r\n])(?=[ \t\"]*(?:=|[+\-@][^;\r\n]*[(|]))")


def write_csv(path: Path, records: Iterable[Record], meta_names: Sequence[str]) -> None:
    """One row an essay. The byte-order mark tells Excel that it is UTF-8."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_cell, headings(COLUMNS, meta_names)))
        for record in records:
            writer.writerow(map(_cell, [*to_row(record).values(), *map(record["meta"].get, meta_names)]))


def _cell(value: Any) -> Any:
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False)
    return _INNER_FORMULA.sub("'", _FORMULA.sub("'", value)) if isinstance(value, str) else value
