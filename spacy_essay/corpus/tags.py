"""Read essays whose sentences are marked as in the discourse paper: `<BI> Friendship is essential. </BI>`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from ..errors import EssayError
from ..labels import LABELS
from .record import FORMAT, Record, gold_sentence
from .sources import essay_id, find, naming, text_of

# Any closing tag is read as one, so that a misspelt label is noticed; `<NAME>` in an essay stays text.
_TAG = re.compile(rf"<[ \t]*(?:(/)[ \t]*([a-z]{{2,4}})|({'|'.join(LABELS)}))[ \t]*>", re.IGNORECASE)


def read_tags(path: Path, source: str) -> Iterator[Record]:
    """A record for each `.txt` file."""
    for file in find(path, "*.txt"):
        marked = text_of(file)
        with naming(file):
            text, spans = strip_tags(marked)
            if not spans:
                raise EssayError("It has no tagged sentence, such as <BI>...</BI>.")
        sentences = [gold_sentence((start, end), (label,), source) for start, end, label in spans]
        yield {
            "format": FORMAT,
            "id": essay_id(file, path),
            "prompt": None,
            "text": text,
            "meta": {},
            "sentences": sentences,
        }


def strip_tags(marked: str) -> tuple[str, list[tuple[int, int, str]]]:
    """The text without its tags or the padding inside them, and each tagged stretch's start, end and label."""
    pieces: list[str] = []
    spans, length, position = [], 0, 0
    tags = list(_TAG.finditer(marked))
    for at in range(0, len(tags), 2):
        label = _pair_label(marked, tags[at : at + 3])
        before, sentence = marked[position : tags[at].start()], marked[tags[at].end() : tags[at + 1].start()].strip()
        pieces += [before or " " * bool(length), sentence]
        length += len(pieces[-2]) + len(sentence)
        spans += [(length - len(sentence), length, label)] if sentence else []
        position = tags[at + 1].end()
    return "".join(pieces) + marked[position:], spans


def _pair_label(marked: str, tags: list[re.Match[str]]) -> str:
    """The label that the first tag opens and the second closes."""

    def fail(tag: re.Match[str], problem: str) -> NoReturn:
        line = marked.count("\n", 0, tag.start()) + 1
        raise EssayError(f"Line {line}: {tag[0]} {problem}.")

    for tag in tags[:2]:
        if _name(tag) not in LABELS:
            fail(tag, f"is not one of the labels {', '.join(LABELS)}")
    opening, *rest = tags
    if opening[1]:
        fail(opening, "closes a tag that was not opened")
    if not rest or _name(rest[0]) != _name(opening):
        fail(opening, "is not closed")
    # The paper's own example once leaves out the slash. That is plain only if no words follow before the next tag.
    if not rest[0][1] and marked[rest[0].end() : rest[1].start() if len(rest) > 1 else None].strip():
        fail(opening, "is not closed")
    return _name(opening)


def _name(tag: re.Match[str]) -> str:
    return (tag[2] or tag[3]).upper()
