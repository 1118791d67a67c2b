"""Find where an essay was edited in doccano, which leaves the spans where they were, and put them right."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from ..segmentation import Bounds
from .offsets import Stretch, from_utf16, trimmed, utf16_length
from .tasks import Notes, fingerprint

_TOKEN = re.compile(r"\S+\s*|\s+")


def changed_part(original: str, altered: str) -> Bounds:
    """The stretch of the original from the first difference to the last."""
    start = _shared_start(original, altered)
    return start, len(original) - _shared_start(original[start:][::-1], altered[start:][::-1])


def _shared_start(first: str, second: str) -> int:
    return next(
        (at for at, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1]),
        min(len(first), len(second)),
    )


def first_changed_sentence(altered: str, notes: Notes) -> Bounds:
    """For want of the original, its first sentence that is no longer in its place."""
    for (start, end, _), check in zip(notes.sentences, notes.checks, strict=True):
        if fingerprint(altered[start:end], len(check)) != check:
            return start, end
    return min(len(altered), notes.length), len(altered)


def is_version(first: str, second: str) -> bool:
    """Whether two texts with one id are one essay, edited."""
    words, others = set(first.split()), set(second.split())
    return 2 * len(words & others) > len(words | others)


def carry(stretches: Sequence[Stretch], source: str, target: str) -> list[Stretch]:
    """The same words in another version of the text."""
    tokens = [_TOKEN.findall(text) for text in (source, target)]
    old, new = ([0, *accumulate(map(len, side))] for side in tokens)
    blocks = [(old[i], new[j], new[k]) for _, i, _, j, k in SequenceMatcher(None, tokens[0], tokens[1]).get_opcodes()]
    starts = [block[0] for block in blocks]

    def moved(offset: int) -> int:
        before, after, limit = blocks[max(0, bisect_right(starts, offset) - 1)]
        return min(after + offset - before, limit)

    return [Stretch(moved(start), moved(end), label) for start, end, label in stretches]


class Edges:
    """Tells whether a stretch begins and ends with sentences of a text."""

    def __init__(self, text: str, sentences: Sequence[Stretch]) -> None:
        self.text, self.starts, self.ends = text, {s.start for s in sentences}, {s.end for s in sentences}

    def fit(self, stretch: Stretch) -> bool:
        start, end = trimmed(self.text, stretch.start, stretch.end)
        return start in self.starts and end in self.ends and start < end and stretch.end <= len(self.text)

    def refit(self, stretch: Stretch, notes: Notes, changed_at: int, in_utf16: bool) -> Stretch | None:
        """A stretch that may be older than the edit, if it fits whole sentences as it is or as the edit moved them."""
        growth = utf16_length(self.text) - notes.utf16_length if in_utf16 else len(self.text) - notes.length
        stripped = -notes.sentences[0].start if notes.sentences else 0
        shifts = ((0, 0), (growth, growth), (0, growth), (stripped, stripped))
        shifted = [Stretch(stretch.start + left, stretch.end + right, stretch.label) for left, right in shifts]
        shifted = from_utf16(self.text, shifted) if in_utf16 else shifted
        return shifted[0] if shifted[0].end <= changed_at else next(filter(self.fit, shifted), None)
