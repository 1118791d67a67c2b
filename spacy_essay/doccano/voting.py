"""Combine the annotations of an essay: the majority wins, and each sentence keeps its votes."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise
from typing import Any, TypeVar

from ..corpus.record import PREDICTED, sentence_labels
from .annotation import Annotation
from .copies import OR
from .offsets import Stretch, trimmed

DISPUTED, DISCUSSION = "disputed", "discussion"

Sentence = dict[str, Any]
_Vote = TypeVar("_Vote", bound=Hashable)


def majority(votes: Mapping[str, _Vote]) -> tuple[_Vote | None, str]:
    """What more than half chose, if anything, and its source: `ann+bo`, `majority: ann+cy` or `disputed`."""
    winner, count = Counter(votes.values()).most_common(1)[0]
    if 2 * count <= len(votes):
        return None, DISPUTED
    names = "+".join(sorted(name for name, vote in votes.items() if vote == winner))
    return winner, names if count == len(votes) else f"majority: {names}"


def all_votes(sentence: Sentence) -> dict[str, str]:
    return sentence.get("third_votes", {}) | sentence.get("votes", {})


def is_decided(sentence: Sentence) -> bool:
    """Whether someone has set the label over the votes: in a discussion, or by editing the corpus."""
    votes, label = all_votes(sentence), OR.join(sentence_labels(sentence))
    return bool(votes and label) and (label, sentence.get("source")) != majority(votes)


def vote(
    text: str, usual: Sequence[Stretch], annotations: Sequence[Annotation], model: str | None = None
) -> list[Sentence]:
    """The sentences of a record. `usual` are those that the annotators started from."""
    sentences = []
    for start, end in _common_sentences(text, usual, [a.sentences or a.unread for a in annotations]):
        sentence: Sentence = {"start": start, "end": end}
        for annotation in annotations:
            if label := _label_at(annotation.sentences, start):
                sentence.setdefault("third_votes" if annotation.is_third else "votes", {})[annotation.annotator] = label
        unread = next(filter(None, (_label_at(annotation.unread, start) for annotation in annotations)), None)
        label, source = majority(votes) if (votes := all_votes(sentence)) else (unread, PREDICTED)
        if label:
            sentence |= {"candidates": label.split(OR)} if OR in label else {"label": label}
        if label or votes:
            sentence["source"] = source
        if model and label and votes and any(_label_at(a.suggestions, start) == label for a in annotations):
            sentence["suggested_by"] = model
        sentences.append(sentence)
    return sentences


def _common_sentences(text: str, usual: Sequence[Stretch], versions: list[list[Stretch]]) -> list[tuple[int, int]]:
    """Everyone's corrections stand: a cut that anyone made, and a join that parts nobody's labels."""
    versions = [version for version in versions if version] or [list(usual)]
    usual_starts = {sentence.start for sentence in usual}
    edges = sorted({edge for version in versions for sentence in version for edge in sentence[:2]})
    whole = {sentence[:2] for version in versions for sentence in version}
    bounds: list[tuple[int, int]] = []
    for piece in pairwise(edges):
        start, end = piece if piece in whole else trimmed(text, *piece)
        holders = [_at(version, start) for version in versions]
        if start == end or not any(holders):
            continue
        if bounds and start in usual_starts and any(holder and holder.start < start for holder in holders):
            labels = [(_label_at(version, bounds[-1][0]), _label_at(version, start)) for version in versions]
            start = bounds.pop()[0] if all(left == right for left, right in labels) else start
        bounds.append((start, end))
    return bounds


def _at(sentences: Sequence[Stretch], offset: int) -> Stretch | None:
    at = bisect_right(sentences, offset, key=lambda sentence: sentence.start) - 1
    return sentences[at] if at >= 0 and offset < sentences[at].end else None


def _label_at(sentences: Sequence[Stretch], offset: int) -> str | None:
    return sentence.label if (sentence := _at(sentences, offset)) else None
