"""Paragraphs from the printed lines of a PDF. Lengths are in points, and heights rise up the page."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

_PAGE_NUMBER = re.compile(
    r"\W*(?:p(?:age|g|\.)?\s*)?\d{1,3}(?:\s*(?:of|/)\s*\d{1,3})?\W*(?:p ?a ?g ?e)?", re.IGNORECASE
)
_NUMBERED_HEAD = re.compile(r".{0,60}\s\d{1,3}")
_FINISHED = re.compile(r"""[.!?…:]["'”’)\]]*\s*$""")
_LIST_ITEM = re.compile(r"(?:[•◦▪\uf0b7]|\d{1,2}[.)]\s)\s*")
_BULLET = re.compile(r"^[•◦▪\uf0b7]\s*")
_WORD = re.compile(r"\w+(?:-\w+)*")
_MARGIN_SHARE = 0.12


class Line(NamedTuple):
    text: str
    left: float
    right: float
    first_word: float
    baseline: float
    size: float


class Page(NamedTuple):
    top: float
    bottom: float
    pictured: float
    lines: list[Line]


class _Column(NamedTuple):
    """How the body of the text is set."""

    right: float
    pitch: float
    spaced: bool
    marked: bool


def reflow(pages: list[Page]) -> str:
    """The text without its wrapping, running heads and page numbers, with a blank line between paragraphs."""
    lines = list(_body(pages))
    if not lines:
        return ""
    column, words = _measure(lines), Counter(_WORD.findall(" ".join(line.text for line in lines).lower()))
    hyphenated = sum(line.text.endswith("-") for line in lines) >= max(3, len(lines) / 20)
    pieces = [_BULLET.sub("", lines[0].text).rstrip()]
    for line, following in pairwise(lines):
        if _ends_paragraph(line, following, column):
            pieces.append("\n\n")
        elif not re.search(r"\S[-–—\xad]$", line.text):
            pieces.append(" ")
        elif _splits_word(line, following, words, hyphenated):
            pieces[-1] = pieces[-1][:-1]
        pieces.append(_BULLET.sub("", following.text).rstrip())
    return "".join(pieces)


def _body(pages: list[Page]) -> Iterator[Line]:
    margins = [_in_margins(page) for page in pages]
    repeats = Counter(key for lines in margins for key in set(map(_likeness, lines)))
    for number, (page, margin) in enumerate(zip(pages, margins, strict=True), start=1):
        for line in page.lines:
            text = line.text.strip()
            is_head = _NUMBERED_HEAD.fullmatch(text) and text.split()[-1] == str(number)
            if line not in margin or not (repeats[_likeness(line)] > 1 or is_head or _PAGE_NUMBER.fullmatch(text)):
                yield line


def _in_margins(page: Page) -> list[Line]:
    lines, margin = sorted(page.lines, key=lambda line: line.baseline), (page.top - page.bottom) * _MARGIN_SHARE
    low = [line for line in lines[:3] if line.baseline < page.bottom + margin]
    return low + [line for line in lines[-3:] if line.baseline > page.top - margin]


def _likeness(line: Line) -> tuple[str, int]:
    return re.sub(r"\d+", "0", line.text.strip()), round(line.baseline)


def _measure(lines: list[Line]) -> _Column:
    right = max(line.right for line in lines)
    pairs = list(pairwise(lines))
    # A full line that stops in mid-sentence was wrapped, so it shows how lines are set within a paragraph.
    wrapped = [(a, b) for a, b in pairs if _is_full(a, b, right) and not _FINISHED.search(a.text)]
    drops = sorted(a.baseline - b.baseline for a, b in wrapped if a.baseline > b.baseline)
    pitch = drops[len(drops) // 2] if drops else 0
    spaced = sum(a.text.endswith((" ", "-")) for a, _ in wrapped) > 0.9 * len(wrapped)
    marked = sum(_is_set_apart(a, b, pitch) for a, b in pairs) > 2
    return _Column(right, pitch, spaced, marked)


def _ends_paragraph(line: Line, following: Line, column: _Column) -> bool:
    if _is_set_apart(line, following, column.pitch) or not _is_full(line, following, column.right):
        return True
    # Some programs keep the space at which they wrapped a line, so a full line without one was ended by its writer.
    return column.spaced and not line.text.endswith(" ") and bool(_FINISHED.search(line.text))


def _is_set_apart(line: Line, following: Line, pitch: float) -> bool:
    indented = following.left - line.left > following.size / 2 and not _LIST_ITEM.match(line.text)
    return (
        indented
        or line.baseline - following.baseline > pitch + line.size / 4
        or abs(line.size - following.size) > line.size / 5
        or bool(_BULLET.match(following.text))
    )


def _is_full(line: Line, following: Line, right: float) -> bool:
    """Whether the next word would not have fitted on this line."""
    return line.right + line.size / 2 + following.first_word > right


def _splits_word(line: Line, following: Line, words: Counter[str], hyphenated: bool) -> bool:
    """Whether a line's last hyphen is the typesetter's, as in "of-ten", and not the writer's, as in "well-known"."""
    before, after = _WORD.findall(line.text.lower())[-1:], _WORD.findall(following.text.lower())[:1]
    if not line.text.endswith("-"):
        return line.text.endswith("\xad")
    return "-".join(before + after) not in words and (hyphenated or "".join(before + after) in words)
