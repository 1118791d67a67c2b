"""What the two trainable components share: a thinc model on the vectors of one particular encoder."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..arrays import Floats
from ..errors import EssayError
from ..extensions import register_extensions
from ..layers import HeadModel
from .encoder import EssayEncoder, check_encoder, find_encoder, is_encoded
from .segmenter import EssaySegmenter
from .storage import SHIPPED, Stored

_SAMPLE = "This essay has one paragraph. It shows each head the width of its input."


class Head(Stored, TrainablePipe):
    def __init__(self, vocab: Vocab, model: HeadModel, name: str, **cfg: Any) -> None:
        register_extensions()
        self.vocab, self.model, self.name = vocab, model, name
        self.cfg = {"encoder": None, **cfg}

    def predict(self, docs: Iterable[Doc]) -> list[Floats | None]:
        """The model's output for each Doc; None for an empty one."""
        # One at a time, because a matrix product rounds differently as its size changes.
        return [self.model.predict([doc])[0] if self._is_ready(doc) else None for doc in docs]

    def update(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float]:
        ready = [example for example in examples if self._is_ready(example.predicted)]
        return super().update(ready, **kwargs)

    def _is_ready(self, doc: Doc) -> bool:
        return is_encoded(doc, self.name, self.cfg["encoder"])

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        start_from: str | None = SHIPPED,
    ) -> None:
        """Start from the weights in the pipeline `start_from` or, if it is None, from nothing."""
        encoder = find_encoder(nlp)
        assert nlp is not None
        if start_from:
            self.start_from(start_from)
            check_encoder(self.name, self.cfg["encoder"], encoder.hash)
            return
        sample = nlp.make_doc(_SAMPLE)
        for _, pipe in nlp.components:
            if pipe is self:
                break
            if isinstance(pipe, EssaySegmenter | EssayEncoder | Head):
                sample = pipe(sample)
        self.model.initialize(X=[sample])
        self.cfg["encoder"] = encoder.hash

    def _files(self) -> dict[str, bytes]:
        return {"model": self.model.to_bytes()}

    def _load_files(self, files: dict[str, bytes]) -> None:
        if "model" not in files:
            raise EssayError(f"The saved {self.factory} is a method, not a network. Set start_from = null to train.")
        try:
            self.model.from_bytes(files["model"])
        except ValueError as error:
            raise EssayError(
                f"The saved weights do not fit the model of {self.name}. To train another shape, set start_from = null."
            ) from error
