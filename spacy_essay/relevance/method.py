"""What `prompt_relevance` asks of a method, and what it gets back."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from spacy.tokens import Doc

from ..arrays import Floats

MIN_COHORT = 3


class Verdict(NamedTuple):
    relevance: float
    off_topic: bool
    cohort_size: int = 1
    prompt_doubtful: bool = False


class RelevanceMethod(Protocol):
    def fit(self, docs: Iterable[Doc]) -> None: ...

    def read(self, prompt: str, doc: Doc) -> tuple[Sequence[Any], list[int]] | None:
        """A summary that msgpack can carry and the paragraphs that drift, or None if there is nothing to judge."""

    def judge(self, prompt: str, summaries: Sequence[Any]) -> list[Verdict]:
        """A verdict for each of one or more essays on a prompt."""

    def to_bytes(self) -> bytes: ...
    def from_bytes(self, data: bytes) -> None: ...


def doubts_prompt(off_topic: Floats) -> bool:
    """Whether so much of a cohort is flagged that the prompt is the likelier mistake."""
    return bool(len(off_topic) >= MIN_COHORT and off_topic.mean() > 0.75)
