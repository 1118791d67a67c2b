"""What a scorer and a threshold must offer. A plain function will do for either."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from spacy.tokens import Doc

from ...arrays import Floats


class Passage(NamedTuple):
    """An essay or a prompt, and how often it uses each content word once the method's switches are applied."""

    doc: Doc
    words: dict[str, int]


class Scorer(Protocol):
    def __call__(self, essay: Passage, prompt: Passage, /) -> float | None:
        """Higher for an essay nearer the prompt; None for a prompt that it cannot read."""


@runtime_checkable
class Trainable(Protocol):
    """A scorer that also learns from the background corpus, and is saved with the pipeline."""

    def fit(self, essays: Sequence[list[str]]) -> None: ...
    def to_bytes(self) -> bytes: ...
    def from_bytes(self, data: bytes) -> None: ...


class Threshold(Protocol):
    def __call__(self, scores: Floats, reference_scores: Floats, /) -> Floats:
        """Which of a cohort's essays are off topic.

        `reference_scores` has a column for each prompt in the threshold's `references`, if it has that attribute.
        """
