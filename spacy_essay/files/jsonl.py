"""Essays from JSON and JSONL: this package's own records, or any objects with a text."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from ..corpus.record import FORMAT, Record, parse_line
from ..errors import EssayError
from .columns import Columns
from .essay import Essay
from .kinds import JSON_LINES
from .layout import Layout
from .readers.guards import check_parts
from .readers.text import read_head, read_lines, read_text
from .roll import Roll

_ONE_VALUE = re.compile(r"\s*(?:\[|\{\s*\n)")
_NEXT_OBJECT = re.compile(r"\}[ \t]*\n+\{")
_LAYOUTS_KEPT = 100


def read_json(file: IO[bytes], kind: str, name: str, columns: Columns, roll: Roll) -> Iterator[Essay]:
    # Each of the two formats is often saved under the other's name.
    head = read_head(file)
    by_line = not _ONE_VALUE.match(head) and (kind == JSON_LINES or _NEXT_OBJECT.search(head))
    lines = read_lines(file) if by_line else map(json.dumps, _items(file, columns))
    layouts: dict[tuple[str, ...], Layout] = {}
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        place = f"{name}:{number}"
        try:
            row = parse_line(line, f"{'Line' if by_line else 'Item'} {number}")
            meta = row.pop("meta") if isinstance(row.get("meta"), dict) else {}
            if row.get("format") == FORMAT:
                essays = [_from_record(row, place, roll)]
            else:
                layout = layouts.get(tuple(row)) or Layout(list(row), [row], columns, more_to_come=True)
                if len(layouts) < _LAYOUTS_KEPT:
                    layouts[tuple(row)] = layout
                essays = list(layout.essays(row, place, roll))
        except EssayError as error:
            essays, meta = [Essay(roll.new_id(place), error=str(error))], {"line": line.rstrip("\n")}
        for essay in essays:
            essay.meta = meta | essay.meta
            yield essay


def _from_record(record: Record, place: str, roll: Roll) -> Essay:
    """What was given, without what was found. The text stays exactly as it is."""
    text, prompt, author, error = map(record.get, ("text", "prompt", "author", "error"))
    if not all(isinstance(value, str | None) for value in (text, prompt, author, error)):
        raise EssayError(f"{place}: the essay, its prompt and its author must be text.")
    id = roll.new_id(place) if record.get("id") in (None, "") else roll.typed_id(str(record["id"]))
    return Essay(id, text or "", prompt or None, error=None if text else error, author=author or None)


def _items(file: IO[bytes], columns: Columns) -> Iterable[Any]:
    """The essays in a list, in a list under a key such as "essays", or under their ids."""
    source = read_text(file, "Save it as JSONL, with one essay a line.")
    check_parts(source.count("{") + source.count("["), "objects and lists in the JSON")
    try:
        content = json.loads(source)
    except (ValueError, RecursionError) as error:
        raise EssayError(f"The file is not JSON: {error}") from error
    if isinstance(content, dict):
        lists = [items for items in content.values() if isinstance(items, list) and _has_essay(items, columns)]
        if _has_essay([content], columns):
            return [content]
        if lists:
            return [item for items in lists for item in items]
        if _has_essay(list(content.values()), columns):
            return [{"id": id} | item if isinstance(item, dict) else item for id, item in content.items()]
    items = content if isinstance(content, list) else [content]
    return ({"text": item} if isinstance(item, str) else item for item in items)


def _has_essay(items: list[Any], columns: Columns) -> bool:
    for item in items[:10]:
        try:
            if isinstance(item, dict) and Layout(list(item), [item], Columns(columns.text), more_to_come=False):
                return True
        except EssayError:
            continue
    return False
