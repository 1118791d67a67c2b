"""One essay as the teacher sees it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from ..corpus.record import Record
from ..feedback.codes import Message
from .passages import Paragraph, cut_up, shortened
from .triage import advice_in, concerns_in, is_reliable, name_of, title_of, warnings_in

_TOPIC_WORDS = 10
_META_COLUMNS, _META_CHARACTERS = 20, 200


@dataclass(frozen=True)
class Point:
    """A message, however many passages it points at."""

    code: str
    title: str
    message: str
    times: int
    other: str | None


class Entry:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.id, self.author, self.name = record.get("id"), record.get("author"), name_of(record)
        self.prompt = (record.get("prompt") or "").strip()
        self.error: str | None = record.get("error")
        self.words = len(record["text"].split())
        self.relevance: float | None = record.get("relevance")
        self.off_topic: bool | None = record.get("off_topic")
        self.prompt_doubtful = bool(record.get("prompt_doubtful"))
        self.structure: float | None = record.get("structure_score")
        self.topic_words = [word for word, _ in (record.get("topic_words") or ())[:_TOPIC_WORDS]]
        self.concerns, self.reliable = concerns_in(record), is_reliable(record)
        self.warnings, self.advice = _points(warnings_in(record)), _points(advice_in(record))

    @cached_property
    def meta(self) -> list[tuple[str, str]]:
        """Enough of the teacher's other columns to know the essay by."""
        filled = [(name, str(value)) for name, value in self.record.get("meta", {}).items() if value not in (None, "")]
        return [
            (shortened(name, _META_CHARACTERS), shortened(value, _META_CHARACTERS))
            for name, value in filled[:_META_COLUMNS]
        ]

    def paragraphs(self) -> list[Paragraph]:
        return cut_up(self.record, self.record.get("feedback") or ())

    def urgency(self) -> tuple[int, float]:
        """Sorts warnings first, then failures, then the rest, each with the weakest organisation first."""
        # A doubtful prompt marks a whole class, and must not bury the other warnings.
        own = any(point.code != "prompt-may-be-wrong" for point in self.warnings)
        group = 0 if own else 1 if self.error else 2 if self.warnings else 3
        return group, self.structure or 0


def _points(notes: list[Message]) -> list[Point]:
    counts = Counter((note["code"], title_of(note), note["message"], note.get("other")) for note in notes)
    return [Point(code, title, message, times, other) for (code, title, message, other), times in counts.items()]
