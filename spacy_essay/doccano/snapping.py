"""Turn selections made with a mouse into labelled sentences, telling a slip from a corrected boundary."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from .offsets import Stretch, trimmed

# Fewer words than this across a boundary are a slip, unless punctuation sets them off.
_CLAUSE_WORDS = 3
_WORD = re.compile(r"\w+(?:['’]\w+)*")
_WORD_START = re.compile(r"(?<=\s)\S|(?<=[.!?…,;:—])\w")
_STOP = re.compile(r"""[.!?…;:]["'”’)\]]*\s*$""")
_ABBREVIATION = re.compile(r"(?:\b[A-Z][a-z]{0,3}|\.\w|\betc)\.$")


class Snapped(NamedTuple):
    sentences: list[Stretch]
    # Sentences in which selections with different labels could not be told apart, with those selections.
    conflicts: list[tuple[Stretch, list[Stretch]]]
    # Selections that labelled nothing.
    unplaced: list[Stretch]


class _Piece(NamedTuple):
    """The part of a selection that lies in one sentence."""

    start: int
    end: int
    selection: Stretch
    is_main: bool = True


def snap(text: str, sentences: Sequence[Stretch], selections: Sequence[Stretch]) -> Snapped:
    """`sentences` cover the text in order, and bear the labels that were suggested, if any."""
    snapped = Snapped([], [], [])
    placed: set[Stretch] = set()
    previous: tuple[_Piece, Stretch] | None = None
    for sentence, pieces in zip(sentences, _pieces(text, sentences, selections), strict=True):
        meant = [piece for piece in pieces if _is_meant(text, sentence, piece, pieces)]
        placed.update(piece.selection for piece in meant)
        parts = _divide(text, sentence, meant)
        if not parts:
            snapped.sentences.append(sentence._replace(label=None))
            previous = None
            if meant:
                snapped.conflicts.append((sentence, [piece.selection for piece in meant]))
        for part in parts:
            joins = previous is not None and _joins(text, *previous, part, sentence)
            start = snapped.sentences.pop().start if joins else part.start
            snapped.sentences.append(Stretch(start, part.end, part.selection.label))
            previous = part, sentence
    snapped.unplaced.extend(selection for selection in selections if selection not in placed)
    return snapped


def _pieces(text: str, sentences: Sequence[Stretch], selections: Sequence[Stretch]) -> list[list[_Piece]]:
    ends = [sentence.end for sentence in sentences]
    pieces: list[list[_Piece]] = [[] for _ in sentences]
    for selection in sorted(set(selections)):
        found = {}
        at = bisect_right(ends, selection.start)
        while at < len(sentences) and sentences[at].start < selection.end:
            start, end = max(selection.start, sentences[at].start), min(selection.end, ends[at])
            if (start, end) != sentences[at][:2]:
                start, end = trimmed(text, start, end)
            if start < end:
                found[at] = _Piece(start, end, selection)
            at += 1
        main = max(found, key=lambda at: _share(found[at], sentences[at]), default=None)
        for at, piece in found.items():
            pieces[at].append(piece._replace(is_main=at == main))
    return pieces


def _is_meant(text: str, sentence: Stretch, piece: _Piece, pieces: list[_Piece]) -> bool:
    """False for the end of a selection that spilled into this sentence, and for a stray mark."""
    others = [other for other in pieces if other is not piece]
    words = _words(text, piece.start, piece.end)
    if _share(piece, sentence) == 1 or (piece.is_main and (words or not others)):
        return True
    if not others or any(other.start < piece.end and piece.start < other.end for other in others):
        return _share(piece, sentence) > 0.5
    inner_edge = piece.end if piece.start == sentence.start else piece.start
    return words >= _CLAUSE_WORDS or (words > 0 and _follows_stop(text, inner_edge))


def _divide(text: str, sentence: Stretch, pieces: list[_Piece]) -> list[_Piece]:
    """Share out the whole sentence among the pieces. Empty if they conflict."""
    parts: list[_Piece] = []
    for piece in sorted(pieces):
        last = parts[-1] if parts else None
        if last and last.selection.label == piece.selection.label and not _stand_apart(text, last, piece):
            parts[-1] = last._replace(end=max(last.end, piece.end))
        elif last and (
            piece.end <= last.end or piece.start == last.start or _words(text, piece.start, last.end) >= _CLAUSE_WORDS
        ):
            return []
        else:
            parts.append(piece)
    if len(parts) < 2:
        return [part._replace(start=sentence.start, end=sentence.end) for part in parts]
    starts = [match.start() for match in _WORD_START.finditer(text, sentence.start + 1, sentence.end)]
    cuts = [sentence.start, *(_cut(text, starts, left, right) for left, right in pairwise(parts)), sentence.end]
    bounds = [trimmed(text, start, end) for start, end in pairwise(cuts)]
    if any(start >= end for start, end in bounds):
        return []
    return [part._replace(start=start, end=end) for part, (start, end) in zip(parts, bounds, strict=True)]


def _stand_apart(text: str, left: _Piece, right: _Piece) -> bool:
    """Whether two selections with one label mark two sentences, and are not one made in two goes."""
    shorter = min(_words(text, left.start, left.end), _words(text, right.start, right.end))
    return left.end <= right.start and (shorter >= _CLAUSE_WORDS or _follows_stop(text, right.start))


def _cut(text: str, word_starts: list[int], left: _Piece, right: _Piece) -> int:
    """Where the right piece's sentence begins: after a stop between the two, or else at the nearest word."""
    low, high = sorted((left.end, right.start))
    after_stop = [at for at in word_starts if low <= at <= high and _follows_stop(text, at)]
    return min(after_stop or word_starts, key=lambda at: abs(at - right.start), default=0)


def _joins(text: str, left: _Piece, left_sentence: Stretch, right: _Piece, right_sentence: Stretch) -> bool:
    """Whether one selection across a boundary removes it. Otherwise it labels both sentences."""
    if left.selection != right.selection:
        return False
    if text[right.start].islower():
        return True
    if "\n" in text[left.end : right.start]:
        return False
    was_moved = left.start != left_sentence.start or right.end != right_sentence.end
    # Nothing but the boundary can be the reason to replace two suggestions by one with the same label.
    was_redrawn = left_sentence.label == right_sentence.label == left.selection.label and (
        trimmed(text, *left.selection[:2]) == (left.start, right.end)
    )
    is_doubtful = not _follows_stop(text, left.end) or _ABBREVIATION.search(text, max(0, left.end - 6), left.end)
    return bool(was_moved or was_redrawn or is_doubtful)


def _share(piece: _Piece, sentence: Stretch) -> float:
    return (piece.end - piece.start) / (sentence.end - sentence.start)


def _words(text: str, start: int, end: int) -> int:
    return len(_WORD.findall(text, start, end))


def _follows_stop(text: str, at: int) -> bool:
    return _STOP.search(text, max(0, at - 8), at) is not None
