"""The scorer's default model: a small network on a paragraph's vectors and its essay's."""

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry

from ..arrays import Floats
from ..encoder.network import Encoding
from ..layers import HeadModel, build_head


@registry.architectures("spacy_essay.ParagraphHead.v1")
def build_paragraph_head(width: int) -> HeadModel:
    """Docs in; for each, [paragraph, 1] logits of the score's place on its scale out."""
    return build_head(_paragraph_vectors, 1, width)


def _paragraph_vectors(doc: Doc) -> Floats:
    encoding = Encoding.of(doc)
    lengths = encoding.lengths[:, None].astype(np.float32)
    starts = np.flatnonzero(np.diff(encoding.paragraph_of, prepend=-1))
    sums = np.add.reduceat(np.hstack([encoding.in_context, encoding.alone]) * lengths, starts)
    sizes = np.add.reduceat(lengths, starts)
    essay = np.append(sums.sum(axis=0) / sizes.sum(), np.log(sizes.sum() / 450))
    return np.hstack([sums / sizes, np.log(sizes / 90), np.tile(essay, (len(starts), 1))], dtype=np.float32)
