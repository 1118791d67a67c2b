"""Turn the rows of a table, or the objects of a JSON file, into essays."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import EssayError
from .columns import Columns, all_usual, is_usual, unclear
from .essay import Essay
from .questions import essay_columns, numbered, prompt_in
from .readers.guards import MAX_COLUMNS
from .roll import Roll, is_somebody

Row = Mapping[str, Any]

# An essay that only mentions a tag is left as it is.
_OPENS_WITH_TAG = re.compile(r"\s*<(?:!doctype|html|meta|body|div|p|span|h[1-6]|ol|ul|table|blockquote)[\s>]", re.I)
_TAG_BETWEEN_SENTENCES = re.compile(r"[.!?>\"”](?:\s|&nbsp;){0,9}<(?:br ?/?|/p|/div|p|div)>", re.I)


class _Question(NamedTuple):
    column: str
    prompt_column: str | None
    heading: str | None
    suffix: str


class Layout:
    """Which column holds what, as the columns' names and the first rows show."""

    def __init__(self, names: list[str], sample: Sequence[Row], columns: Columns, more_to_come: bool) -> None:
        if len(names) > MAX_COLUMNS:
            raise EssayError(f"There are {len(names):,} columns; the limit is {MAX_COLUMNS:,}.")
        self.questions = _questions(names, sample, columns, more_to_come)
        self.id = columns.find("id", names)
        self.names = _name_columns(names, columns)
        self.keys, self.classes = all_usual("pupil key", names), all_usual("class", names)
        self.used = {name for question in self.questions for name in question[:2]}
        self.used.add(self.id or next((way[0] for way in self.names if self.names == [way[:1]]), None))

    def essays(self, row: Row, place: str, roll: Roll) -> Iterator[Essay]:
        """One essay for each question that was answered. A row's place stands in for a missing id."""
        author = self._author(row, roll)
        id = _typed(row.get(self.id)) if self.id else ""
        meta = {column: value for column, value in row.items() if column not in self.used}
        answered = [question for question in self.questions if _typed(row.get(question.column)) not in ("", "-")]
        for question in answered or self.questions[:1]:
            made = (id or author or place) + question.suffix
            essay = Essay(roll.typed_id(id) if made == id else roll.new_id(made), meta=dict(meta), author=author)
            prompt = row.get(question.prompt_column) if question.prompt_column else None
            try:
                essay.text = _cell_text(row.get(question.column), place)
                essay.prompt = _cell_text(prompt or question.heading, place).strip() or None
            except EssayError as error:
                essay.meta, essay.error = dict(row), str(error)
            yield essay

    def _author(self, row: Row, roll: Roll) -> str | None:
        names = (" ".join(_typed(row.get(column)) for column in way) for way in self.names)
        name, key = next(filter(is_somebody, names), ""), _first(row, self.keys)
        if is_somebody(key):
            return roll.author(name or key, key if name else "", "e-mail" if "@" in key else "number")
        return roll.author(name, _first(row, self.classes), "class") if name else None


def _questions(names: list[str], sample: Sequence[Row], columns: Columns, more_to_come: bool) -> list[_Question]:
    prompt = columns.find("prompt", names)
    asked = {number: name for name, number in numbered("question", names).items()}
    responses = numbered("response", names)
    if text := columns.find("text", names):
        found = [text]
    else:
        answers = {name: [_typed(row.get(name)) for row in sample] for name in names if name != prompt}
        # In a table without a header, the first essay would pass for the question.
        headed = any(columns) or any(map(is_usual, names))
        found = [name for name in essay_columns(answers, more_to_come) if headed or _heads(name, answers[name])]
    if not found:
        raise unclear("No column is", "text", names)
    if len(found) > 1 and not all(name in responses or prompt_in(name) for name in found):
        raise unclear("More than one column could be", "text", names)
    questions = []
    for at, name in enumerate(found, start=1):
        number, heading = responses.get(name, ""), prompt_in(name)
        own = not columns.prompt and (asked.get(number) or (heading and len(found) > 1))
        suffix = f" Q{number or at}" if len(found) > 1 else ""
        questions.append(_Question(name, asked.get(number) if own else prompt, heading, suffix))
    return questions


def _heads(name: str, answers: list[str]) -> bool:
    return len(name) < min(300, max(map(len, answers), default=0) / 2)


def _name_columns(names: list[str], columns: Columns) -> list[list[str]]:
    """The ways in which a row may give a name, the best first."""
    if columns.author:
        return [[str(columns.find("author", names))]]
    whole, first, last = (all_usual(role, names) for role in ("author", "first name", "last name"))
    halves = [(first or whole)[:1] + last[:1]] if last else []
    return halves + [[name] for name in whole + first]


def _first(row: Row, columns: list[str]) -> str:
    return next(filter(None, (_typed(row.get(column)) for column in columns)), "")


def _typed(value: Any) -> str:
    return "" if value is None else str(value).strip()


def _cell_text(value: Any, place: str) -> str:
    if not isinstance(value, str | None):
        raise EssayError(f"{place}: the essay and its prompt must be text.")
    if value and "<" in value and (_OPENS_WITH_TAG.match(value) or _TAG_BETWEEN_SENTENCES.search(value)):
        from .readers.html import html_text

        return html_text(value)
    return value or ""
