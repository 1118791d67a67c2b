"""The rows of a CSV file, whatever its separator."""

import csv
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from io import StringIO
from itertools import islice
from typing import IO

from ...errors import EssayError
from ..headers import HEAD_ROWS, Header
from .guards import MAX_ROW_CHARACTERS
from .text import read_head, read_lines

# The first stands for a table of one column.
_SEPARATORS = "\x1f,;\t|"


class BrokenRow(list[str]):
    """A line whose cells cannot be told apart, as one cell."""


def read_delimited(file: IO[bytes], find_header: Callable[[list[list[str]]], Header]) -> Iterator[list[str]]:
    """The rows under the separator that gives the best header."""
    # An oversized essay is refused by its own record, not by the parser.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    head = read_head(file)
    headers = {separator: find_header(_first_rows(head, separator)) for separator in _SEPARATORS}
    separator = max(headers, key=lambda separator: headers[separator].rank)
    spaced = any(cell.startswith(" ") for cell in headers[separator].cells[1:2])
    with closing(read_lines(file)) as lines:
        yield from _rows(lines, separator, spaced)


def _first_rows(head: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(islice(csv.reader(StringIO(head), delimiter=separator), HEAD_ROWS))
    return rows


def _rows(lines: Iterator[str], separator: str, spaced: bool) -> Iterator[list[str]]:
    line = ""

    def noting() -> Iterator[str]:
        nonlocal line
        for line in lines:  # noqa: UP028
            yield line

    # Strict, because a quotation mark left open would otherwise swallow the essays after it.
    rows = csv.reader(noting(), delimiter=separator, skipinitialspace=spaced, strict=True)
    while True:
        first = rows.line_num + 1
        try:
            yield next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            if rows.line_num > first or line.count('"') % 2:
                raise EssayError(
                    f"Nothing from line {first} on can be read: a quotation mark is "
                    f"misplaced or never closed ({error})."
                ) from error
            # Many programs write tab-separated cells as they are, quotation marks and all.
            line = line.rstrip("\n")
            yield line.split(separator) if separator == "\t" else BrokenRow([line])
