"""Tell the line breaks that end a paragraph from those that wrapping or a slip put there."""

import re
from itertools import pairwise
from typing import NamedTuple

Bounds = tuple[int, int]

_LINE = re.compile(r"([^\n\r\v\f\x85\u2028\u2029]*)(?:\r\n|.|$)", re.DOTALL)
FINISHED = re.compile(r"""[.!?…][\s"'”’)\]]*$""")
_DANGLING = re.compile(
    r"(?:[,;(]|\b(?:the|a|an|of|and|or|but|to|in|for|with|that|because|from|by|as|at|is|are|my|their))$"
)
_GREETING = re.compile(r"(?:dear|to|hello|hi|greetings|good (?:morning|afternoon|evening))\b", re.IGNORECASE)
_SIGN_OFF = re.compile(r"(?:sin[cs]\w*ly|yours|regards|respectfully|best wishes|thank(?:s| you))\b", re.IGNORECASE)
OPENING = re.compile(
    r"In conclusion|To (?:conclude|sum)|All in all|Overall|First(?:ly| of|,)|Second|Third|Lastly|Finally|"
    r"(?:Another|One|(?:My|The) (?:first|second|third|next|last|final)) reason|Sincerely"
)
_LIST_ITEM = re.compile(r"(?:[-*•]|\w[.)])\s")
_WRAP_WIDTHS = range(30, 161)
_HEADING_WORDS = 10


class _Line(NamedTuple):
    start: int
    end: int
    text: str
    indent: int
    after_blank: bool

    @property
    def width(self) -> int:
        return self.indent + len(self.text)


def find_paragraphs(text: str) -> list[Bounds]:
    """Bounds of the paragraphs, without the whitespace around them."""
    paragraphs: list[Bounds] = []
    previous = ""
    for start, end in _unwrap(_lines(text)):
        block = text[start:end]
        if paragraphs and _continues(previous, block):
            paragraphs[-1] = (paragraphs[-1][0], end)
        else:
            paragraphs.append((start, end))
        previous = block
    return paragraphs


def _lines(text: str) -> list[_Line]:
    lines = []
    after_blank = False
    for match in _LINE.finditer(text):
        if content := match[1].strip():
            indent = len(match[1]) - len(match[1].lstrip())
            start = match.start() + indent
            lines.append(_Line(start, start + len(content), content, indent, after_blank))
        after_blank = not content
    return lines


def _unwrap(lines: list[_Line]) -> list[Bounds]:
    """Undo hard wrapping: give the lines as they were typed."""
    width = max((line.width for line in lines if " " in line.text), default=0)
    pairs = list(pairwise(lines))
    filled = [_is_filled(line, following, width) for line, following in pairs]
    cut_short = sum(full and not FINISHED.search(line.text) for full, (line, _) in zip(filled, pairs, strict=True))
    # Wrapping cuts most filled lines in mid-sentence; short paragraphs of like length do not.
    if width not in _WRAP_WIDTHS or cut_short < max(2, sum(filled) / 2):
        return [(line.start, line.end) for line in lines]
    blocks = [(lines[0].start, lines[0].end)]
    margin = min(line.indent for line in lines) + 1
    unmarked = not any(line.after_blank or line.indent > margin for line in lines[1:])
    for full, (line, following) in zip(filled, pairs, strict=True):
        # With neither blank lines nor indents, only the wording shows a paragraph that ends on a full line.
        opens = unmarked and FINISHED.search(line.text) and OPENING.match(following.text)
        if full and following.indent <= margin and not opens:
            blocks[-1] = (blocks[-1][0], following.end)
        else:
            blocks.append((following.start, following.end))
    return blocks


def _is_filled(line: _Line, following: _Line, width: int) -> bool:
    """Whether the next word would not have fitted on this line."""
    return not following.after_blank and line.width + 1 + len(following.text.split(maxsplit=1)[0]) > width


def _continues(previous: str, block: str) -> bool:
    """Whether the break between two typed lines falls in mid-sentence."""
    if block[0] in ",.;:!?)" or not any(map(str.isalnum, block)):
        return True
    if FINISHED.search(previous[-20:]) or _LIST_ITEM.match(block) or _SIGN_OFF.match(block):
        return False
    dangling = _DANGLING.search(previous[-20:]) is not None
    if len(previous.split(maxsplit=_HEADING_WORDS)) <= _HEADING_WORDS:
        # A title, greeting or sign-off also stops without a full stop, but stands alone.
        is_formula = _GREETING.match(previous) or _SIGN_OFF.match(previous)
        return dangling and not is_formula and (block[0].islower() or previous[-1].isalpha())
    return dangling or block[0].islower()
