"""The rows of an Excel workbook, as text."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from itertools import islice
from typing import IO, Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from .archives import check_office_file
from .guards import MAX_WORKBOOK_BYTES, MB, parsing
from .text import unix_newlines

_KIND = "an Excel workbook"
_LAST_ROW = 1_048_576
_FORMULA_WITHOUT_VALUE = re.compile(rb'<c r="\w+"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>|</c>)')
_ZERO_PADDED = re.compile(r"0{2,}")


def read_sheets(file: IO[bytes]) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """The title and rows of each sheet that is not hidden."""
    with parsing(_KIND), warnings.catch_warnings(action="ignore"):
        check_office_file(file, MAX_WORKBOOK_BYTES, MAX_WORKBOOK_BYTES)
        workbook = load_workbook(file, read_only=True, data_only=_is_calculated(file), keep_links=False)
    with closing(workbook):
        for sheet in workbook.worksheets:
            if sheet.sheet_state == "visible":
                yield sheet.title, _rows(sheet)


def _is_calculated(file: IO[bytes]) -> bool:
    """Programs that export a table store text that opens with = as a formula, and give it no value."""
    with ZipFile(file) as archive:
        sheets = (archive.open(name) for name in archive.namelist() if name.startswith("xl/worksheets/sheet"))
        return not any(_FORMULA_WITHOUT_VALUE.search(sheet.read(10 * MB)) for sheet in sheets)


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Many programs state them wrongly.
    rows = islice(sheet.iter_rows(), _LAST_ROW)
    while True:
        # openpyxl warns of every feature that it could not write back, such as a drop-down list.
        with parsing(_KIND), warnings.catch_warnings(action="ignore"):
            batch = [[_shown(cell) for cell in row] for row in islice(rows, 100)]
        if not batch:
            return
        yield from batch


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        # An emoji may be escaped as the two halves of its UTF-16 form.
        return unix_newlines(unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, int | float):
        number = f"{value:.15g}" if isinstance(value, float) else str(value)
        return number.zfill(len(cell.number_format)) if _ZERO_PADDED.fullmatch(cell.number_format) else number
    return str(value)
