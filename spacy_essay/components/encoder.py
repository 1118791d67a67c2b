"""`essay_encoder`: the one pass of the network whose vectors the heads share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..encoder.network import LEXICON_FILE, NETWORK_FILE, Encoder
from ..errors import EssayError
from ..extensions import PARAGRAPHS, SENTENCES, register_extensions
from ..segmentation.tokens import char_bounds
from .storage import SHIPPED, Stored


@Language.factory(
    "essay_encoder", requires=["doc.spans"], assigns=["doc._.essay_encoding"], default_config={"threads": 1}
)
def make_encoder(nlp: Language, name: str, threads: int) -> "EssayEncoder":
    return EssayEncoder(name, threads=threads)


class EssayEncoder(Stored, Pipe):
    factory = "essay_encoder"

    def __init__(self, name: str = "essay_encoder", *, threads: int = 1) -> None:
        register_extensions()
        self.name, self.threads = name, threads
        self.cfg: dict[str, Any] = {}
        self._encoder: Encoder | None = None

    @property
    def encoder(self) -> Encoder:
        if self._encoder is None:
            raise not_initialized(self.name)
        return self._encoder

    def __call__(self, doc: Doc) -> Doc:
        if SENTENCES not in doc.spans:
            raise EssayError(f"{self.name} needs essay_segmenter before it in the pipeline.")
        sentences = char_bounds(doc, SENTENCES)
        starts = [start for start, _ in sentences]
        paragraph_of = np.searchsorted([start for start, _ in char_bounds(doc, PARAGRAPHS)], starts, side="right") - 1
        # Training shows the same Doc once an epoch; it is encoded only the first time.
        key = {"encoder": self.encoder.hash, "layout": np.append(sentences, paragraph_of).tobytes()}
        if any((doc._.essay_encoding or {}).get(name) != value for name, value in key.items()):
            text = doc.text
            texts = [text[start:end] for start, end in sentences]
            doc._.essay_encoding = key | (self.encoder.encode(texts, paragraph_of)._asdict() if texts else {})
        return doc

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        start_from: str = SHIPPED,
        adapted: Path | None = None,
    ) -> None:
        """Take the encoder of the pipeline `start_from`, or the one that `spacy-essay adapt` wrote to `adapted`."""
        if adapted:
            self._load_files({name: Path(adapted, name).read_bytes() for name in (NETWORK_FILE, LEXICON_FILE)})
        else:
            self.start_from(start_from)

    def _files(self) -> dict[str, bytes]:
        return self._encoder.files if self._encoder else {}

    def _load_files(self, files: dict[str, bytes]) -> None:
        self._encoder = Encoder(files, self.threads) if files else None


def find_encoder(nlp: Language | None) -> Encoder:
    """The encoder of a pipeline."""
    for _, pipe in nlp.components if nlp else ():
        if isinstance(pipe, EssayEncoder):
            return pipe.encoder
    raise EssayError("The pipeline has no essay_encoder. Add essay_segmenter and essay_encoder before the heads.")


def is_encoded(doc: Doc, head: str, expected: str | None) -> bool:
    """Whether the Doc has any encoded sentence. A head refuses the vectors of an encoder that is not its own."""
    if expected is None:
        raise not_initialized(head)
    if doc._.essay_encoding is None:
        raise EssayError(f"{head} needs essay_segmenter and essay_encoder before it in the pipeline.")
    check_encoder(head, expected, doc._.essay_encoding["encoder"])
    return "pieces" in doc._.essay_encoding


def check_encoder(head: str, expected: str, found: str) -> None:
    if found != expected:
        raise EssayError(
            f"{head} was trained on encoder {expected}, but this pipeline's encoder is {found}. "
            "Take both from the same pipeline, or train the head again with start_from = null."
        )


def not_initialized(name: str) -> EssayError:
    return EssayError(f'{name} has no weights. Call nlp.initialize(), or add it with source=spacy.load("{SHIPPED}").')
