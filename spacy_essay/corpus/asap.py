"""Read ASAP's TSV, which has one row an essay, with scores for the whole essay and a number for its prompt."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

from ..errors import EssayError
from ..files.readers.text import read_lines
from .record import FORMAT, Record
from .sources import find, naming

_COLUMNS = ["essay_id", "essay_set", "essay"]
_ROW_START = re.compile(r'"?[A-Za-z_-]*\d[\w-]*"?\t"?\d+"?\t')


def read_asap(path: Path) -> Iterator[Record]:
    """Records without labels. Every column but the id and the essay goes to `meta`."""
    for file in find(path, "*.tsv"):
        with file.open("rb") as stream, naming(file):
            lines = iter(list(read_lines(stream)))
            header = _cells(next(lines, ""))
            if header[:3] != _COLUMNS:
                raise EssayError(f"ASAP's TSV begins with the columns {', '.join(_COLUMNS)}, and this does not.")
            yield from (_record(header, _cells(row)) for row in _rows(lines))


def _rows(lines: Iterable[str]) -> Iterator[str]:
    # Not the csv module: essays hold quotation marks that are not doubled, and it would join such a row to the next.
    row: list[str] = []
    for line in lines:
        if _ROW_START.match(line) and row:
            yield "".join(row)
            row = []
        if row or line.strip():
            row.append(line)
    if row:
        yield "".join(row)


def _cells(row: str) -> list[str]:
    return [
        cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell
        for cell in row.rstrip().split("\t")
    ]


def _record(header: list[str], cells: list[str]) -> Record:
    if not 2 <= len(cells) <= len(header):
        raise EssayError(f"The row that begins {cells[0][:20]!r} has {len(cells)} cells; the header has {len(header)}.")
    row = dict(zip_longest(header, cells, fillvalue=""))
    id, text = row.pop("essay_id"), row.pop("essay")
    meta = {name: int(cell) if re.fullmatch(r"\d{1,9}", cell) else cell for name, cell in row.items() if cell}
    meta["prompt_name"] = f"ASAP set {row['essay_set']}"
    return {"format": FORMAT, "id": id, "prompt": None, "text": text, "meta": meta}
