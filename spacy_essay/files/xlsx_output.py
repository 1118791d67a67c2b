"""Results as an Excel workbook, written a row at a time."""

import json
import math
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ..corpus.record import Record
from ..errors import EssayError
from ..report.triage import advice_in, warnings_in
from .rows import COLUMNS, full_message, headings, to_row
from .writing import replacing

# Excel's own limits. It counts characters in UTF-16, and keeps 15 digits of a number.
MAX_ROWS, MAX_COLUMNS, _MAX_CELL, _MAX_WHOLE_NUMBER = 1_048_576, 16_384, 32_767, 10**15 - 1
_PART = 16_000
_CONTINUED = " [continued on the sheet Long text]"
_ESSAY_COLUMNS = (*COLUMNS, "text")
_FEEDBACK_COLUMNS = ("id", "author", "for", "code", "message", "passage", "start", "end")
_WIDTHS = {"id": 22, "author": 22, "needs_a_look": 26, "advice": 70, "message": 70, "passage": 70, "code": 30}
_WIDTHS |= dict.fromkeys(("topic_words", "sentence_labels", "paragraph_roles", "warnings", "prompt", "text"), 40)
_WRAPPED = ("needs_a_look", "advice", "message", "passage")
_SCORES = ("relevance", "structure_score")


def check_columns(meta_names: Sequence[str]) -> None:
    if len(meta_names) > (room := MAX_COLUMNS - len(_ESSAY_COLUMNS)):
        raise EssayError(f"Excel has room for {room:,} of your columns, not {len(meta_names):,}. Write .jsonl instead.")


def write_xlsx(path: Path, records: Iterable[Record], meta_names: Sequence[str]) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    check_columns(meta_names)
    # The rows wait in files, which must not outlive an interrupted run.
    with replacing(path) as scratch, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as waiting:
        book = Workbook(scratch, {"constant_memory": True, "tmpdir": waiting, "use_zip64": True})
        long_text = _Table(book, "Long text", ("sheet", "cell", "part", "text"))
        essays = _Table(book, "Essays", headings(_ESSAY_COLUMNS, meta_names), long_text)
        feedback = _Table(book, "Feedback", _FEEDBACK_COLUMNS, long_text)
        essays.start_sheet()
        feedback.start_sheet()
        for record in records:
            essays.add([*to_row(record).values(), record["text"], *map(record["meta"].get, meta_names)])
            for audience, notes in (("teacher", warnings_in(record)), ("pupil", advice_in(record))):
                for note in notes:
                    start, end = note["start"], note["end"]
                    said = (audience, note["code"], full_message(note), record["text"][start:end], start, end)
                    feedback.add([record["id"], record.get("author"), *said])
        try:
            book.close()
        except FileCreateError as error:
            raise EssayError(f"Cannot write {path}: {error}") from error


class _Table:
    """Rows that go on to another sheet when one is full. Text too long for its cell goes on in `long_text`."""

    def __init__(self, book: Any, name: str, columns: Sequence[str], long_text: "_Table | None" = None) -> None:
        self.book, self.name, self.columns, self.long_text = book, name, columns, long_text
        self.sheet: Any = None
        self.sheets = self.row = 0
        self.formats = [
            book.add_format({"valign": "top", "text_wrap": column in _WRAPPED})
            if column not in _SCORES
            else book.add_format({"valign": "top", "num_format": "0.00"})
            for column in columns
        ]

    def start_sheet(self) -> None:
        self.sheets, self.row = self.sheets + 1, 0
        self.sheet = self.book.add_worksheet(self.name if self.sheets == 1 else f"{self.name} {self.sheets}")
        self.sheet.freeze_panes(1, 1)
        self.sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        heading = self.book.add_format({"bold": True, "bg_color": "#E4EBF3", "bottom": 1})
        for at, column in enumerate(self.columns):
            self.sheet.set_column(at, at, _WIDTHS.get(column, min(40, len(column) + 5)))
            self._write(at, column, heading)

    def add(self, values: Sequence[Any]) -> None:
        if self.sheet is None or self.row + 1 == MAX_ROWS:
            self.start_sheet()
        self.row += 1
        for at, value in enumerate(values):
            self._write(at, value, self.formats[at])
        self.sheet.autofilter(0, 0, self.row, len(self.columns) - 1)

    def _write(self, column: int, value: Any, style: Any) -> None:
        """Never `write`, which would make formulas and links of text."""
        if isinstance(value, bool):
            self.sheet.write_boolean(self.row, column, value, style)
        elif (isinstance(value, float) and math.isfinite(value)) or (
            isinstance(value, int) and abs(value) <= _MAX_WHOLE_NUMBER
        ):
            self.sheet.write_number(self.row, column, value, style)
        elif value is not None and value != "":
            text = json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else str(value)
            self.sheet.write_string(self.row, column, self._fitted(column, text), style)

    def _fitted(self, column: int, text: str) -> str:
        from xlsxwriter.utility import xl_rowcol_to_cell

        encoded = text.encode("utf-16-le", errors="replace")
        text = encoded.decode("utf-16-le")
        if self.long_text is None or len(encoded) <= 2 * _MAX_CELL:
            return text
        for part, start in enumerate(range(_PART, len(text), _PART), start=2):
            cell = xl_rowcol_to_cell(self.row, column)
            self.long_text.add([self.sheet.name, cell, part, text[start : start + _PART]])
        return text[:_PART] + _CONTINUED
