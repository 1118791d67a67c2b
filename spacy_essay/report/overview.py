"""Figures for the class as a whole."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..corpus.record import prompt_key
from .entry import Entry

_BINS = 10


class Bin(NamedTuple):
    """The essays whose relevance lies between two percentages."""

    low: int
    high: int
    on_topic: int
    off_topic: int

    @property
    def essays(self) -> int:
        return self.on_topic + self.off_topic


class Lack(NamedTuple):
    code: str
    title: str
    essays: int


@dataclass(eq=False)
class Cohort:
    number: int
    prompt: str
    entries: list[Entry] = field(default_factory=list)

    @property
    def doubtful(self) -> bool:
        return any(entry.prompt_doubtful for entry in self.entries)


def relevance_bins(entries: Sequence[Entry]) -> list[Bin]:
    """Empty if no essay was judged against a prompt."""
    judged = Counter(
        (min(int(entry.relevance * _BINS), _BINS - 1), bool(entry.off_topic))
        for entry in entries
        if entry.relevance is not None
    )
    width = 100 // _BINS
    return [Bin(at * width, (at + 1) * width, judged[at, False], judged[at, True]) for at in range(_BINS) if judged]


def concerns(entries: Sequence[Entry]) -> list[tuple[str, int]]:
    return Counter(concern for entry in entries for concern in entry.concerns).most_common()


def lacks(entries: Sequence[Entry]) -> list[Lack]:
    """How many essays got each kind of advice, commonest first."""
    counts = Counter(kind for entry in entries for kind in dict.fromkeys((p.code, p.title) for p in entry.advice))
    return [Lack(code, title, essays) for (code, title), essays in counts.most_common()]


def cohorts(entries: Sequence[Entry]) -> dict[Entry, Cohort]:
    """Each essay that has a prompt, with the others that share it."""
    by_prompt: dict[str, Cohort] = {}
    found = {}
    for entry in entries:
        if key := prompt_key(entry.prompt):
            found[entry] = by_prompt.setdefault(key, Cohort(len(by_prompt) + 1, entry.prompt))
            found[entry].entries.append(entry)
    return found
