"""Open an input, and tell what kind of file it is."""

import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZipFile

from ..errors import EssayError
from .columns import Columns, usual
from .headers import HEAD_ROWS, find_header
from .readers.delimited import read_delimited
from .readers.guards import MAX_STREAM_BYTES, MAX_WORKBOOK_BYTES, MB, check_size, head_of, parsing
from .readers.text import read_head

STANDARD_INPUT = Path("-")

TEXT, MARKDOWN, HTML, WORD, PDF = DOCUMENTS = ".txt", ".md", ".html", ".docx", ".pdf"
TABLE, EXCEL, JSON, JSON_LINES, ZIP = COLLECTIONS = ".csv", ".xlsx", ".json", ".jsonl", ".zip"

_KINDS = {kind: kind for kind in DOCUMENTS + COLLECTIONS} | {
    ".text": TEXT,
    ".markdown": MARKDOWN,
    ".htm": HTML,
    ".tsv": TABLE,
    ".xlsm": EXCEL,
    ".ndjson": JSON_LINES,
}
_ADVICE = {
    ".doc .odt .rtf .pages .wps": "Save it as .docx.",
    ".xls .ods .numbers": "Save it as .xlsx.",
    ".gdoc .gsheet": "It is only a link to Google Drive: download it as .docx or .xlsx.",
    ".jpg .jpeg .png .heic .gif .tif .tiff .webp": "It is a picture: ask for the typed essay, or run OCR on it.",
}
_JSON = re.compile(r'\s*(?:\{\s*"|\[\s*(?:[{\]]|"(?:[^"\\\n]|\\.)*"\s*(?:,|\]\s*$)))')
_HTML = re.compile(r"\s*<(?:!doctype html|html|body|p|div)[\s>]", re.IGNORECASE)


@contextmanager
def open_input(path: Path) -> Iterator[IO[bytes]]:
    """A file that can be read more than once, even if it comes through a pipe."""
    try:
        with ExitStack() as stack:
            file: IO[bytes] = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
            if path == STANDARD_INPUT or not file.seekable():
                pipe, file = file, stack.enter_context(TemporaryFile())
                while block := pipe.read(MB):
                    file.write(block)
                    check_size(file.tell(), MAX_STREAM_BYTES, "The stream", "Save it as a file.")
                file.seek(0)
            yield file
    except OSError as error:
        raise EssayError(f"The file cannot be read: {error.strerror or error}.") from error


def ending(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def largest(name: str) -> int:
    """A size beyond which a file of this name is not worth unpacking."""
    return MAX_STREAM_BYTES if _KINDS.get(ending(name)) in (TABLE, JSON_LINES, ZIP) else MAX_WORKBOOK_BYTES


def check_ending(name: str) -> None:
    if ending(name) and ending(name) not in _KINDS:
        advice = (advice for endings, advice in _ADVICE.items() if ending(name) in endings.split())
        usual_advice = f"Save it as one of {', '.join(DOCUMENTS + COLLECTIONS)}."
        raise EssayError(f"This kind of file is not read. {next(advice, usual_advice)}")


def kind_of(file: IO[bytes], name: str, columns: Columns) -> str:
    """The kind that the name gives. Without an ending, and for tables saved as text, the content decides."""
    check_ending(name)
    kind, head = _KINDS.get(ending(name)), head_of(file)
    if not head and kind not in (TEXT, MARKDOWN, HTML):
        raise EssayError("The file is empty.")
    if kind == TEXT:
        # Excel gives its "Unicode Text" and "Tab delimited" tables this ending.
        return TABLE if b"\t" in head and _is_table(file, Columns()) else TEXT
    if kind:
        return kind
    if head.startswith(b"%PDF"):
        return PDF
    if head.startswith(b"PK\x03\x04"):
        with parsing("a zip"), ZipFile(file) as archive:
            names = archive.namelist()
        return WORD if "word/document.xml" in names else EXCEL if "xl/workbook.xml" in names else ZIP
    text = read_head(file)
    if _JSON.match(text):
        return JSON
    if _HTML.match(text):
        return HTML
    return TABLE if usual("text", re.findall(r"\A[a-z_]+(?=\n)", text)) or _is_table(file, columns) else TEXT


def _is_table(file: IO[bytes], columns: Columns) -> bool:
    """Whether there is a header with rows to match. An essay may open with "Name:" and "Date:" too."""
    wanted = list(filter(None, columns))
    rows: list[list[str]] = []
    with suppress(EssayError):
        rows.extend(islice(read_delimited(file, partial(find_header, wanted=wanted)), HEAD_ROWS))
    header = find_header(rows, wanted)
    below = [cells for cells in rows[header.at + 1 :] if any(cells)]
    matching = sum(len(cells) == len(header.cells) and sum(map(bool, cells)) > 1 for cells in below)
    if columns.text:
        return header.known > 0
    return header.known >= (1 if len(below) > 1 else 2) and 2 * matching > len(below)
