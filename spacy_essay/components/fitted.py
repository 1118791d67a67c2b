"""What the tagger and the scorer share when a `method`, fitted in one go by `initialize`, takes the network's place."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import EssayError
from ..extensions import SENTENCES, register_extensions
from .encoder import EssayEncoder
from .head import Head
from .segmenter import EssaySegmenter
from .storage import Stored


class Fitted(Stored, Pipe):
    def __init__(self, method: Any, name: str, **cfg: Any) -> None:
        register_extensions()
        self.method, self.name = method, name
        self.cfg = {"fitted": False, **cfg}

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        start_from: str | None = None,
    ) -> None:
        """Fit the method to the examples, or take it as it is from the pipeline `start_from`."""
        if start_from:
            self.start_from(start_from)
        else:
            self._fit(get_examples(), nlp)
            self.cfg["fitted"] = True

    def _fit(self, examples: Iterable[Example], nlp: Language | None) -> None:
        raise NotImplementedError

    def _is_ready(self, doc: Doc) -> bool:
        """Whether the Doc has any sentence."""
        if not self.cfg["fitted"]:
            raise EssayError(f"{self.name} is not trained. Train it with `spacy train`, as configs/paper.cfg does.")
        return self._has_sentences(doc)

    def _has_sentences(self, doc: Doc) -> bool:
        if SENTENCES not in doc.spans:
            raise EssayError(f"{self.name} needs essay_segmenter before it in the pipeline.")
        return len(doc.spans[SENTENCES]) > 0

    def _prepare(self, examples: Iterable[Example], nlp: Language | None) -> list[Example]:
        """The examples that have a sentence, run through the essay components before this one unless already tagged."""
        examples = list(examples)
        untagged = [example.predicted for example in examples if example.predicted._.discourse is None]
        for _, pipe in nlp.components if nlp else ():
            if pipe is self:
                break
            if isinstance(pipe, EssaySegmenter | EssayEncoder | Head | Fitted):
                for doc in untagged:
                    pipe(doc)
        return [example for example in examples if self._has_sentences(example.predicted)]

    def _files(self) -> dict[str, bytes]:
        return {"method": self.method.to_bytes()} if self.cfg["fitted"] else {}

    def _load_files(self, files: dict[str, bytes]) -> None:
        if "method" in files:
            self.method.from_bytes(files["method"])
        elif files:
            raise EssayError(f"The saved {self.factory} is a network, not a method. Set start_from = null to train.")
