"""Essays, or plain rows, from a CSV file or a workbook."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

from ..errors import EssayError
from .columns import Columns, NoColumnError
from .essay import Essay
from .headers import HEAD_ROWS, distinct, find_header
from .kinds import EXCEL, TABLE, TEXT, kind_of, open_input
from .layout import Layout
from .readers.delimited import BrokenRow, read_delimited
from .readers.guards import MAX_COLUMNS
from .roll import Roll

_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 500, 5_000_000

_T = TypeVar("_T")


class _Row(NamedTuple):
    number: int
    cells: dict[str, str]
    error: str | None


class _Sheet(NamedTuple):
    title: str
    names: list[str]
    rows: Iterator[_Row]


def read_table(file: IO[bytes], kind: str, name: str, columns: Columns, roll: Roll) -> Iterator[Essay]:
    """The essays on every sheet that has any."""
    passed_over: EssayError | None = None
    found = False
    for index, sheet in enumerate(_sheets(file, kind, list(filter(None, columns)))):
        place = f"{name}:{sheet.title}" if index else name
        try:
            for essay in _essays(sheet, place, columns, roll):
                found = True
                yield essay
        except NoColumnError as error:
            passed_over = passed_over or error
        except EssayError as error:
            found = True
            yield Essay(roll.new_id(place), error=str(error))
    if not found:
        raise passed_over or EssayError("The table is empty.")


def read_rows(path: Path, expected: Iterable[str] = ()) -> Iterator[dict[str, str]]:
    """The rows of a CSV file, or of a workbook's first sheet, by heading. `expected` helps to find the header."""
    try:
        with open_input(path) as file:
            kind = kind_of(file, path.name, Columns())
            if kind not in (TABLE, TEXT, EXCEL):
                raise EssayError("The file is not a table. Save it as .csv or .xlsx.")
            sheets = _sheets(file, kind, list(expected))
            for row in chain.from_iterable(sheet.rows for sheet in islice(sheets, 1)):
                if row.error:
                    raise EssayError(row.error)
                yield row.cells
    except EssayError as error:
        raise EssayError(f"{path}: {error}") from error


def _essays(sheet: _Sheet, place: str, columns: Columns, roll: Roll) -> Iterator[Essay]:
    sample, rest = _look_ahead(sheet.rows, _SAMPLE_ROWS, lambda row: row.cells.values())
    following, rest = _look_ahead(rest, 1, lambda row: ())
    layout = Layout(sheet.names, [row.cells for row in sample], columns, more_to_come=bool(following))
    for row in chain(sample, following, rest):
        if row.error:
            yield Essay(roll.new_id(f"{place}:{row.number}"), meta=row.cells, error=row.error)
        else:
            yield from layout.essays(row.cells, f"{place}:{row.number}", roll)


def _sheets(file: IO[bytes], kind: str, wanted: list[str]) -> Iterator[_Sheet]:
    sheets: Iterable[tuple[str, Iterator[list[str]]]]
    if kind == EXCEL:
        from .readers.excel import read_sheets

        sheets = read_sheets(file)
    else:
        sheets = [("", read_delimited(file, partial(find_header, wanted=wanted)))]
    for title, rows in sheets:
        head, rest = _look_ahead(rows, HEAD_ROWS, iter)
        head = head or list(islice(rest, 1))
        _, at, cells = find_header(head, wanted)
        header = [cell.strip() for cell in cells]
        while header and not header[-1]:
            header.pop()
        if header:
            body = islice(enumerate(chain(head, rest), start=1), at + 1, None)
            # In CSV, a cell beyond the header's separators is a piece of an essay that lacks its quotation marks.
            yield _Sheet(title, distinct(header), _rows(body, header, None if kind == EXCEL else len(cells)))


def _look_ahead(rows: Iterator[_T], count: int, cells: Callable[[_T], Iterable[str]]) -> tuple[list[_T], Iterator[_T]]:
    """The first rows and the rest. Trouble among the first is put off, so that the rows before it are not lost."""
    head: list[_T] = []
    size = 0
    try:
        for row in islice(rows, count):
            head.append(row)
            if (size := size + sum(len(cell) + 1 for cell in cells(row))) > _SAMPLE_CHARACTERS:
                break
    except EssayError as error:
        return head, _failing(error)
    return head, rows


def _failing(error: EssayError) -> Iterator[Any]:
    yield from ()
    raise error


def _rows(rows: Iterable[tuple[int, list[str]]], header: list[str], width: int | None) -> Iterator[_Row]:
    names = distinct(header)
    for number, cells in rows:
        if len(cells) > MAX_COLUMNS:
            cells[MAX_COLUMNS:] = [" ".join(filter(None, cells[MAX_COLUMNS:]))]
        stripped = [cell.strip() for cell in cells]
        if not any(stripped) or stripped[: len(header)] == header:
            continue
        pairs = zip_longest(names, cells[: len(names)], header, fillvalue="")
        named = {name: cell for name, cell, heading in pairs if heading or cell}
        named |= {f"column {at + 1}": cells[at] for at in range(len(names), len(cells)) if stripped[at]}
        error = None
        if isinstance(cells, BrokenRow):
            error = f'Row {number} has a misplaced quotation mark. Inside a quoted cell, write each " twice.'
        elif width and any(stripped[width:]):
            error = f"Row {number} has more cells than the header. Put the essay in quotation marks."
        yield _Row(number, named, error)
