"""What could not be taken as it came, with its essay and position."""

import sys
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .. import printing

# Kinds that mean someone's work did not reach the corpus, or an essay did not reach doccano.
_LOSSES = ("unknown label", "conflict", "unplaced", "unreadable")
_ADVICE = {
    "unknown label": "Map other labels to the nine with --label-map.",
    "conflict": "Where selections conflict, the annotator has no vote until one is removed.",
    "altered text": "With --essays, labels are moved back to the original text.",
    "unconfirmed": "Untouched suggestions stay predictions. If only approved essays were exported, pass --confirmed.",
}
_QUOTED = 50


class Problem(NamedTuple):
    kind: str
    essay: str
    message: str
    annotator: str | None = None
    start: int | None = None
    end: int | None = None

    def __str__(self) -> str:
        position = None if self.start is None else f"{self.start}:{self.end}"
        place = ", ".join(filter(None, (self.essay, position, self.annotator)))
        return printable(f"{place}: {self.kind}: {self.message}")


def quoted(text: str, start: int, end: int) -> str:
    piece = text[max(0, start) : max(0, end)]
    return repr(piece if len(piece) <= _QUOTED else f"{piece[:_QUOTED]}...")


def printable(line: str) -> str:
    """Users' text must not steer the terminal."""
    return printing.printable(line, "?")


def show_problems(problems: Sequence[Problem]) -> bool:
    """Print every problem, then their counts. Returns whether nothing was lost."""
    counts = Counter(problem.kind for problem in problems)
    summary = [f"{count:,} {kind}. {_ADVICE.get(kind, '')}".strip() for kind, count in counts.items()]
    for line in [*problems, *summary]:
        print(line, file=sys.stderr)
    return counts.keys().isdisjoint(_LOSSES)
