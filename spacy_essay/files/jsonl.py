"""Essays from JSONL: this package's own records, or any objects with a text."""

from collections.abc import Iterator

from ..corpus.record import FORMAT, parse_line
from ..errors import EssayError
from .columns import Columns
from .essay import Essay

_CARRIED_OVER = ("id", "text", "prompt", "author")


def read_jsonl(content: str, name: str, columns: Columns) -> Iterator[Essay]:
    # Not splitlines: a JSON string may hold a raw U+2028.
    for number, line in enumerate(content.split("\n"), start=1):
        if line.strip():
            place = f"{name}:{number}"
            try:
                row = parse_line(line, f"Line {number}")
                meta = row.pop("meta") if isinstance(row.get("meta"), dict) else {}
                if row.get("format") == FORMAT:
                    row = {key: row[key] for key in _CARRIED_OVER if key in row}
                essay = columns.find(list(row)).essay(row, place)
                essay.meta = meta | essay.meta
            except EssayError as error:
                essay = Essay(place, meta={"line": line}, error=str(error))
            yield essay
