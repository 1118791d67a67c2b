"""An essay cut up for showing: paragraphs of labelled pieces, with the notes that point into them."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

from ..corpus.record import Record
from ..feedback.codes import Message

_SURE = 0.5
_QUOTED = 45


class Piece(NamedTuple):
    text: str
    label: str | None
    unsure: bool
    # Whether the label differs from the last one, so that it must be named.
    named: bool
    marked: bool


class Paragraph(NamedTuple):
    role: str | None
    score: float | None
    pieces: list[Piece]
    # Each with the first words that it points at, or with none if it is about the whole paragraph.
    notes: list[tuple[Message, str]]


def cut_up(record: Record, notes: Sequence[Message]) -> list[Paragraph]:
    """Every character of the text is in exactly one piece, whatever the spans cover."""
    text = record["text"]
    found = record.get("paragraphs") or [{"start": 0, "end": len(text)}]
    starts = [0, *(paragraph["start"] for paragraph in found[1:])]
    paragraphs = [Paragraph(paragraph.get("role"), paragraph.get("score"), [], []) for paragraph in found]

    marks = []
    for note in notes:
        start, end = note["start"], note["end"]
        if start < end:
            at = bisect_right(starts, start) - 1
            whole = note["code"] == "paragraph-drifts"
            paragraphs[at].notes.append((note, "" if whole else shortened(text[start:end], _QUOTED)))
            marks += [] if whole else [(start, end)]

    sentences = record.get("sentences") or []
    sentence_starts = [sentence["start"] for sentence in sentences]
    cuts = sorted({*starts, len(text), *sentence_starts, *(s["end"] for s in sentences), *chain(*marks)})
    last: Any = None
    for (start, end), marked in zip(pairwise(cuts), _covered(cuts, marks), strict=False):
        at, within = bisect_right(starts, start) - 1, bisect_right(sentence_starts, start) - 1
        sentence = sentences[within] if within >= 0 and start < sentences[within]["end"] else {}
        label, unsure = sentence.get("label"), sentence.get("confidence", 1) < _SURE
        named = bool(label) and (at, label, unsure) != last
        last = (at, label, unsure) if sentence else last
        paragraphs[at].pieces.append(Piece(text[start:end], label, unsure, named, marked))
    return paragraphs


def _covered(cuts: Sequence[int], marks: Sequence[tuple[int, int]]) -> list[bool]:
    """For each cut, whether a mark covers the text after it."""
    changes = dict.fromkeys(cuts, 0)
    for start, end in marks:
        changes[start] += 1
        changes[end] -= 1
    return [depth > 0 for depth in accumulate(changes.values())]


def shortened(text: str, length: int) -> str:
    """Cut at a space where there is one."""
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + "…"
