"""Where a segmented Doc's sentences lie."""

import numpy as np
from spacy.attrs import IS_SPACE, LOWER
from spacy.tokens import Doc

from ..arrays import Ints
from ..encoder.network import Encoding
from ..extensions import PARAGRAPHS, SENTENCES


def paragraph_of_sentences(doc: Doc) -> Ints:
    paragraphs, sentences = ([span.start for span in doc.spans[key]] for key in (PARAGRAPHS, SENTENCES))
    return np.searchsorted(paragraphs, sentences, side="right") - 1


def labels_by_paragraph(doc: Doc) -> list[list[str]]:
    """The tagger's labels."""
    paragraphs: list[list[str]] = [[] for _ in range(len(doc.spans[PARAGRAPHS]))]
    for paragraph, label in zip(paragraph_of_sentences(doc).tolist(), doc._.discourse, strict=True):
        paragraphs[paragraph].append(label)
    return paragraphs


def sentence_words(doc: Doc) -> list[Ints]:
    """The hashes of each sentence's tokens in lower case, white space apart."""
    words, spaces = doc.to_array([LOWER, IS_SPACE]).T
    return [words[s.start : s.end][spaces[s.start : s.end] == 0] for s in doc.spans[SENTENCES]]


def plain_encoding(doc: Doc) -> Encoding:
    """What `structure_score` can know without an encoder: tokens stand for word pieces, and order is not judged."""
    words = sentence_words(doc)
    unknown = Encoding(*[np.empty((len(words), 0))] * len(Encoding._fields))
    return unknown._replace(
        pieces=np.concatenate(words).view(np.int64),
        lengths=np.array([len(sentence) for sentence in words]),
        paragraph_of=paragraph_of_sentences(doc),
        disorder=np.full(len(words), -np.inf),
    )
