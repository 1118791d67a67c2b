"""Spreadsheets to fill in: paragraph scores and off-topic judgements, and the decisions of a discussion."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..corpus.record import Record
from ..errors import EssayError
from ..files.writing import check_output, replacing
from ..labels import LABELS, ROLES
from ..segmentation import Bounds, segment
from .tasks import fingerprint, task_id
from .voting import Sentence, all_votes

SCORE_COLUMNS = ("essay", "part", "text", "off_topic", "role", "score", "key")
DISCUSSION_COLUMNS = ("essay", "before", "sentence", "after", "votes", "decision", "key")
_CHOICES = {"off_topic": ("yes", "no"), "role": ROLES, "decision": LABELS}
_WIDTHS = {"text": 100, "sentence": 60, "before": 40, "after": 40, "votes": 24, "key": 24}
_CONTEXT = 300
_MAX_CELL = 16_000

# None marks a cell to fill in.
_Row = Sequence[str | None]


def essay_key(record: Record) -> str:
    """Joins a row to its essay however the sheet is sorted. It begins with a letter, so that it is never a number."""
    return "k" + fingerprint(f"{task_id(record)} {record['text']}", 12)


def paragraph_bounds(text: str) -> list[Bounds]:
    return [(sentences[0][0], sentences[-1][1]) for sentences in segment(text) if sentences]


def write_score_sheet(path: Path, records: Iterable[Record]) -> None:
    """For each essay, a row with its prompt and a row for each paragraph. No prediction is shown."""
    _write(path, SCORE_COLUMNS, (row for record in records for row in _score_rows(record)))


def write_discussion_sheet(path: Path, splits: Iterable[tuple[Record, Sentence]]) -> None:
    _write(path, DISCUSSION_COLUMNS, (_discussion_row(record, sentence) for record, sentence in splits))


def sentence_key(record: Record, sentence: Sentence) -> str:
    return f"{essay_key(record)} {sentence['start']} {sentence['end']}"


def check_new_sheet(path: Path) -> None:
    check_output(path, (".xlsx",), ())
    if path.exists():
        raise EssayError(f"{path} exists, and someone may have filled it in. Name a new file.")


def _score_rows(record: Record) -> Iterator[_Row]:
    id, key, text = task_id(record), essay_key(record), record["text"]
    yield id, "prompt", record.get("prompt") or "", None if record.get("prompt") else "", "", "", key
    for number, (start, end) in enumerate(paragraph_bounds(text), start=1):
        yield id, f"paragraph {number}", text[start:end], "", None, None, f"{key} {start} {end}"


def _discussion_row(record: Record, sentence: Sentence) -> _Row:
    text, start, end = record["text"], sentence["start"], sentence["end"]
    votes = "\n".join(f"{name}: {label}" for name, label in sorted(all_votes(sentence).items()))
    before, after = text[max(0, start - _CONTEXT) : start].strip(), text[end : end + _CONTEXT].strip()
    return task_id(record), before, text[start:end], after, votes, None, sentence_key(record, sentence)


def _write(path: Path, columns: Sequence[str], rows: Iterable[_Row]) -> None:
    from xlsxwriter import Workbook

    check_new_sheet(path)
    with replacing(path) as scratch, Workbook(scratch) as book:
        sheet = book.add_worksheet()
        shown = book.add_format({"valign": "top", "text_wrap": True})
        wanted = book.add_format({"valign": "top", "bg_color": "#FFF6D5", "border": 1, "border_color": "#BBBBBB"})
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, columns, book.add_format({"bold": True, "bottom": 1}))
        number = 0
        for number, row in enumerate(rows, start=1):
            for at, cell in enumerate(row):
                if cell is None:
                    sheet.write_blank(number, at, None, wanted)
                elif cell:
                    # Never `write`, which would make formulas and links of text.
                    sheet.write_string(number, at, cell if len(cell) <= _MAX_CELL else f"{cell[:_MAX_CELL]}...", shown)
        for at, column in enumerate(columns):
            sheet.set_column(at, at, _WIDTHS.get(column, 14))
            if column in _CHOICES:
                sheet.data_validation(1, at, max(1, number), at, {"validate": "list", "source": list(_CHOICES[column])})
