"""Essays from CSV, whatever its separator and whatever stands above its header."""

import csv
import io
from collections.abc import Iterator
from itertools import islice, zip_longest

from ..errors import EssayError
from .columns import Columns
from .essay import Essay

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_HEADER_WITHIN = 30


def read_table(content: str, name: str, columns: Columns) -> Iterator[Essay]:
    # An oversized essay is refused by its own record, not by the parser.
    csv.field_size_limit(max(csv.field_size_limit(), len(content)))
    separator, header_row, spaced = _find_header(content[:100_000], columns)
    # Strict, because a quotation mark left open would otherwise swallow the essays after it.
    rows = csv.reader(io.StringIO(content, newline=""), delimiter=separator, skipinitialspace=spaced, strict=True)
    number = header_row + 1
    try:
        header = [cell.strip() for cell in next(islice(rows, header_row, None))]
        found = columns.find(header)
        names = _distinct(header)
        for number, cells in enumerate(rows, start=header_row + 2):
            if any(map(str.strip, cells)) and [cell.strip() for cell in cells] != header:
                extra = [f"column {at + 1}" for at in range(len(names), len(cells))]
                pairs = zip_longest(names + extra, cells, header, fillvalue="")
                essay = found.essay({key: cell for key, cell, titled in pairs if titled or cell}, f"{name}:{number}")
                if any(map(str.strip, cells[len(names) :])):
                    essay.error = f"Row {number} has more cells than the header. Put the essay in quotation marks."
                yield essay
    except csv.Error as error:
        raise EssayError(f"Nothing after row {number} can be read: a quotation mark is misplaced ({error}).") from error


def _find_header(head: str, columns: Columns) -> tuple[str, int, bool]:
    """The separator and the row that together give the most known names, and whether a space follows separators."""
    candidates = []
    for separator in _NO_SEPARATOR + _SEPARATORS:
        for number, cells in enumerate(
            islice(csv.reader(io.StringIO(head, newline=""), delimiter=separator), _HEADER_WITHIN)
        ):
            if any(map(str.strip, cells)):
                known = [bool(columns.matches(role, cells)) for role in Columns._fields]
                rank = (known[0], sum(known), len(cells) > 1, -number, len(cells))
                candidates.append((rank, (separator, number, len(cells) > 1 and cells[1].startswith(" "))))
    if not candidates:
        raise EssayError("The table is empty.")
    return max(candidates, key=lambda candidate: candidate[0])[1]


def _distinct(header: list[str]) -> list[str]:
    return [
        name if name and name not in header[:at] else f"{name} column {at + 1}".strip()
        for at, name in enumerate(header)
    ]
