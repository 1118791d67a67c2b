"""How far a paragraph's labels are from a well-formed sequence."""

import re
from collections.abc import Sequence

from ..errors import EssayError
from ..labels import LABELS

# "RI|ED" is either label; after it, ? is at most once, * any number of times and + at least once.
PATTERNS = {
    "introduction": "BI+ MC TST?",
    "argumentation": "TST? RS RI|ED+ TST?",
    "concession": "TST? CS+ MC? TST?",
    "conclusion": "CC+",
}
_LABEL = "|".join(LABELS)
_SLOT = re.compile(rf"((?:{_LABEL})(?:\|(?:{_LABEL}))*)([?*+]?)")


class Pattern:
    def __init__(self, pattern: str) -> None:
        self.slots: list[tuple[list[str], bool, bool]] = []
        for slot in pattern.split():
            if not (match := _SLOT.fullmatch(slot)):
                raise EssayError(f'Cannot read "{slot}" in the pattern "{pattern}". One reads "TST? RS RI|ED+".')
            self.slots.append((match[1].split("|"), match[2] in ("", "+"), match[2] in ("*", "+")))

    def distance(self, labels: Sequence[str]) -> int:
        """The fewest insertions, deletions and substitutions that make the labels match."""
        # Entry n is the cost of matching the first n labels to the slots so far.
        costs = list(range(len(labels) + 1))
        for allowed, is_required, repeats in self.slots:
            before, costs = costs, [costs[0] + is_required]
            for at, label in enumerate(labels):
                fitted = (min(before[at], costs[at]) if repeats else before[at]) + (label not in allowed)
                costs.append(min(fitted, costs[at] + 1, before[at + 1] + is_required))
        return costs[-1]
