"""Advice that needs no label, and so reaches the weakest writers, whose labels are the least sure."""

import re
from collections.abc import Iterator, Sequence

from ..segmentation import Bounds
from .codes import Message, message

# A place on the scale. Tuned on dev.
_WEAK = 0.17
_RUN_ON_WORDS = 70
_BLOCK_WORDS = 200
_BETWEEN_STOPS = re.compile(r"[^\s.!?][^.!?]*")


def advise_on_development(text: str, paragraphs: Sequence[Bounds], places: Sequence[float | None]) -> Iterator[Message]:
    """`places` has each paragraph's score, from 0 to 1. One message of a kind is as much as a pupil can act on."""
    scored = [(place, bounds) for place, bounds in zip(places, paragraphs, strict=True) if place is not None]
    if len(scored) == 1 and _words(text, scored[0][1]) >= _BLOCK_WORDS:
        yield message("no-paragraphs")
    elif scored and min(scored)[0] < _WEAK:
        yield message("paragraph-undeveloped", *min(scored)[1])
    stretches = (match.span() for bounds in paragraphs for match in _BETWEEN_STOPS.finditer(text, *bounds))
    longest = max(stretches, key=lambda bounds: bounds[1] - bounds[0], default=(0, 0))
    if _words(text, longest) >= _RUN_ON_WORDS:
        yield message("run-on", *longest)


def _words(text: str, bounds: Bounds) -> int:
    return len(text[slice(*bounds)].split())
