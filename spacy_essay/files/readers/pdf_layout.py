"""Paragraphs from the printed lines of a PDF. Lengths are in points, and heights rise up the page."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise
from statistics import median_low
from typing import NamedTuple

from ...segmentation.paragraphs import FINISHED, OPENING

_PAGE_NUMBER = re.compile(
    r"\W*(?:p(?:age|g|\.)?\s*)?\d{1,3}(?:\s*(?:of|/)\s*\d{1,3})?\W*(?:p ?a ?g ?e)?", re.IGNORECASE
)
_BREAKS_WITHOUT_SPACE = re.compile(r"\S[-–—\xad]$")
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


class _Setting(NamedTuple):
    """How the body of the text is set."""

    left: float
    right: float
    pitch: float
    justified: bool
    keeps_spaces: bool
    has_gaps: bool
    has_indents: bool
    has_short_lines: bool


def reflow(pages: list[Page]) -> str:
    """The text without its wrapping, running heads and page numbers, with a blank line between paragraphs."""
    lines = list(_body(pages))
    if not lines:
        return ""
    setting, hyphens = _measure(lines), _Hyphens(lines)
    pieces = [_BULLET.sub("", lines[0].text).rstrip()]
    for line, following in pairwise(lines):
        if _ends_paragraph(line, following, setting):
            pieces.append("\n\n")
        elif not _BREAKS_WITHOUT_SPACE.search(line.text):
            pieces.append(" ")
        elif hyphens.splits_word(line, following):
            pieces[-1] = pieces[-1][:-1]
        pieces.append(_BULLET.sub("", following.text).rstrip())
    return "".join(pieces)


def _body(pages: list[Page]) -> Iterator[Line]:
    sizes: Counter[float] = Counter()
    for line in chain.from_iterable(page.lines for page in pages):
        sizes[round(line.size, 1)] += len(line.text)
    small = 0.8 * max(sizes, key=sizes.__getitem__, default=0)
    margins = [_in_margins(page) for page in pages]
    repeats = Counter(key for lines in margins for key in set(map(_likeness, lines)))
    for number, (page, margin) in enumerate(zip(pages, margins, strict=True), start=1):
        for line in page.lines:
            text = line.text.strip()
            numbered = _PAGE_NUMBER.fullmatch(text) or re.fullmatch(rf"\S+(?: \S+)? {number}", text)
            if line not in margin or not (numbered or repeats[_likeness(line)] > 1 or line.size < small):
                yield line


def _in_margins(page: Page) -> list[Line]:
    lines, margin = sorted(page.lines, key=lambda line: line.baseline), (page.top - page.bottom) * _MARGIN_SHARE
    low = [line for line in lines[:3] if line.baseline < page.bottom + margin]
    return low + [line for line in lines[-3:] if line.baseline > page.top - margin]


def _likeness(line: Line) -> tuple[str, int]:
    return re.sub(r"\d+", "0", line.text.strip()), round(line.baseline)


def _measure(lines: list[Line]) -> _Setting:
    pairs = list(pairwise(lines))
    # A long line that runs on in mid-sentence was wrapped, so it shows how lines are set within a paragraph.
    longest = max(line.right - line.left for line in lines)
    wrapped = [(a, b) for a, b in pairs if a.right - a.left > longest * 0.6 and _runs_on(a, b)]
    drops = [a.baseline - b.baseline for a, b in wrapped if a.baseline > b.baseline]
    pitch = median_low(drops) if drops else 0
    right = max(line.right for line in lines)
    roomy = [a.text.endswith((" ", "-")) for a, _ in wrapped if _has_room_for_space(a, right)]
    left = median_low(b.left for _, b in wrapped) if wrapped else min(line.left for line in lines)
    ends = [(a, b) for a, b in pairs if FINISHED.search(a.text)]
    gaps = sum(_is_gap(a, b, pitch) for a, b in ends)
    return _Setting(
        left,
        right,
        pitch,
        justified=len(wrapped) > 3 and len(roomy) < len(wrapped) / 10,
        keeps_spaces=len(roomy) > 3 and sum(roomy) > 0.9 * len(roomy),
        has_gaps=gaps > 1,
        has_indents=sum(_is_indented(b, left) for _, b in ends) > max(1, 0.7 * gaps),
        has_short_lines=sum(_room(a, b, right) > 0 for a, b in ends) > 1,
    )


def _ends_paragraph(line: Line, following: Line, setting: _Setting) -> bool:
    room = _room(line, following, setting.right)
    if _is_set_apart(line, following, setting.pitch) or room > 6 * line.size:
        return True
    # A page break hides a gap, but not an indent.
    marked = setting.has_indents or (setting.has_gaps and following.baseline < line.baseline)
    if _runs_on(line, following) or (marked and not _is_indented(following, setting.left)):
        return False
    if not FINISHED.search(line.text):
        return room > 0
    if room > 0 or setting.has_indents:
        return True
    # Some programs keep the space at which they wrapped a line, and some fill the line to the margin.
    unwrapped = setting.justified or (setting.keeps_spaces and not line.text.endswith(" "))
    if unwrapped and _has_room_for_space(line, setting.right):
        return True
    return setting.has_short_lines and bool(OPENING.match(following.text))


def _is_set_apart(line: Line, following: Line, pitch: float) -> bool:
    hangs = _LIST_ITEM.match(line.text) or _runs_on(line, following)
    return (
        (_is_indented(following, line.left) and not hangs)
        or _is_gap(line, following, pitch)
        or abs(line.size - following.size) > line.size / 5
        or bool(_BULLET.match(following.text))
    )


def _is_gap(line: Line, following: Line, pitch: float) -> bool:
    return line.baseline - following.baseline > pitch + line.size / 4


def _is_indented(line: Line, left: float) -> bool:
    return line.left - left > line.size / 2


def _room(line: Line, following: Line, right: float) -> float:
    """What would be left of this line with the next word on it."""
    return right - line.right - line.size / 2 - following.first_word


def _runs_on(line: Line, following: Line) -> bool:
    return following.text[0].islower() and not FINISHED.search(line.text)


def _has_room_for_space(line: Line, right: float) -> bool:
    return right - line.right > line.size * 0.3


class _Hyphens:
    """Tells the typesetter's hyphen at a line's end, as in "of-ten", from the writer's, as in "well-known"."""

    def __init__(self, lines: list[Line]) -> None:
        words = _WORD.findall(" ".join(line.text for line in lines).lower())
        self.words = set(words)
        ends = [_halves(line, following) for line, following in pairwise(lines) if line.text.endswith("-")]
        # Few of a writer's own hyphens happen to fall at a line's end, and their halves are not found joined.
        many = len(ends) > sum("-" in word for word in words) / 3
        self.typeset = many and any("".join(halves) in self.words for halves in ends)

    def splits_word(self, line: Line, following: Line) -> bool:
        if line.text.endswith("-"):
            return self.typeset and "-".join(_halves(line, following)) not in self.words
        return line.text.endswith("\xad")


def _halves(line: Line, following: Line) -> list[str]:
    return _WORD.findall(line.text.lower())[-1:] + _WORD.findall(following.text.lower())[:1]
