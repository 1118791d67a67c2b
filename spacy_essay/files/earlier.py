"""Know this package's own output, which is often written into the folder of essays."""

import re
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

from ..errors import EssayError
from .kinds import EXCEL, HTML, JSON_LINES, TABLE, ending
from .readers.archives import check_member
from .readers.guards import parsing

_SIGNS = {
    HTML: rb'<meta name="generator" content="spacy-essay">',
    JSON_LINES: rb'\A\{"format": \d+, "model": ',
    TABLE: rb"\A\W*id\W+author\W+needs_a_look\b",
    EXCEL: rb">needs_a_look<",
    ".cohort": rb"",
}
# Excel moves the headings to the second part when it saves the workbook again.
_SHEET_PARTS = ("xl/worksheets/sheet1.xml", "xl/sharedStrings.xml")
_HEAD = 100_000


def is_earlier_output(path: Path) -> bool:
    kind = ending(path.name)
    with suppress(EssayError), parsing("output"):
        if kind == EXCEL:
            with ZipFile(path) as archive:
                parts = [part for part in archive.infolist() if part.filename in _SHEET_PARTS]
                for part in parts:
                    check_member(part)
                return any(re.search(_SIGNS[kind], archive.open(part).read(_HEAD)) for part in parts)
        if kind in _SIGNS:
            with path.open("rb") as file:
                return bool(re.search(_SIGNS[kind], file.read(500)))
    return False
