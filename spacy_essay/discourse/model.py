"""The tagger's default model: a small network on each sentence's vectors."""

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry

from ..arrays import Floats
from ..encoder.network import Encoding
from ..labels import LABELS
from ..layers import HeadModel, build_head


@registry.architectures("spacy_essay.SentenceHead.v1")
def build_sentence_head(width: int) -> HeadModel:
    """Docs in; for each, [sentence, label] logits out."""
    return build_head(_sentence_vectors, len(LABELS), width)


def _sentence_vectors(doc: Doc) -> Floats:
    encoding = Encoding.of(doc)
    return np.hstack([encoding.in_context, encoding.alone, encoding.features])
