"""What a plugin's feature group, classifier or whole tagging method must offer."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, runtime_checkable

from spacy.tokens import Doc

from ..arrays import Floats, Ints

# Picks a label for each row of logits.
Choose = Callable[[Floats], Ints]
UNKNOWN = -1


class FeatureGroup(Protocol):
    def __call__(self, doc: Doc) -> Floats:
        """[sentence, feature], with a row for each of `doc.spans["sentences"]`. There is at least one."""


@runtime_checkable
class LearnedFeatureGroup(FeatureGroup, Protocol):
    def fit(self, docs: Sequence[Doc], labels: Sequence[Ints]) -> list[Floats]:
        """Learn from indices into LABELS, or UNKNOWN. Return each Doc's rows as if it had not been learned from."""

    def to_bytes(self) -> bytes: ...
    def from_bytes(self, data: bytes) -> None: ...


class Classifier(Protocol):
    grid: dict[str, list[Any]]

    def fit(self, rows: Floats, classes: Ints, settings: dict[str, Any]) -> None:
        """Learn afresh from standardised rows, at one point of `grid`. Every class from 0 to the highest occurs."""

    def predict(self, rows: Floats) -> Floats:
        """[row, class] probabilities."""

    def to_bytes(self) -> bytes: ...
    def from_bytes(self, data: bytes) -> None: ...


@runtime_checkable
class TaggerMethod(Protocol):
    def fit(self, docs: Sequence[Doc], candidates: Sequence[Any]) -> list[Floats]:
        """Learn from each Doc's [sentence, label] gold candidates. Return its logits as if it had been held out."""

    def predict(self, doc: Doc, choose: Choose) -> Floats:
        """[sentence, label] logits. `choose` tells which labels the tagger will make of them."""

    def to_bytes(self) -> bytes: ...
    def from_bytes(self, data: bytes) -> None: ...
