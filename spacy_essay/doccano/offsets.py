"""Offsets as Python counts them, and as doccano's pages do: in UTF-16 units, of which an emoji takes two."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

_WIDE = re.compile("[\U00010000-\U0010ffff]")


class Stretch(NamedTuple):
    start: int
    end: int
    label: str | None = None


def to_utf16(text: str, stretches: Iterable[Stretch]) -> list[Stretch]:
    wide = [match.start() for match in _WIDE.finditer(text)]
    return [
        Stretch(start + bisect_left(wide, start), end + bisect_left(wide, end), label)
        for start, end, label in stretches
    ]


def from_utf16(text: str, stretches: Iterable[Stretch]) -> list[Stretch]:
    """A stretch that holds half of a character gets all of it."""
    wide = [match.start() + before for before, match in enumerate(_WIDE.finditer(text))]
    return [
        Stretch(start - bisect_left(wide, start), end - bisect_left(wide, end - 1), label)
        for start, end, label in stretches
    ]


def utf16_length(text: str) -> int:
    return len(text) + len(_WIDE.findall(text))


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """The bounds without the white space at either end, which leaves them empty if there is nothing else."""
    piece = text[start:end]
    first = start + len(piece) - len(piece.lstrip())
    return first, first + len(piece.strip())
