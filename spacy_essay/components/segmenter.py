"""`essay_segmenter`: sentences and paragraphs as span groups, leaving `doc.sents` to whoever owns it."""

from itertools import groupby

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span

from ..extensions import PARAGRAPHS, SENTENCES, register_extensions
from ..limits import check_essay
from ..segmentation import segment
from ..segmentation.tokens import token_bounds


@Language.factory("essay_segmenter", assigns=["doc.spans"])
def make_segmenter(nlp: Language, name: str) -> "EssaySegmenter":
    return EssaySegmenter(name)


class EssaySegmenter(Pipe):
    def __init__(self, name: str = "essay_segmenter") -> None:
        register_extensions()
        self.name = name

    def __call__(self, doc: Doc) -> Doc:
        text = doc.text
        check_essay(text)
        found = [(number, bounds) for number, sentences in enumerate(segment(text)) for bounds in sentences]
        tokens = token_bounds(doc, [bounds for _, bounds in found])
        kept = [(number, start, end) for (number, _), (start, end) in zip(found, tokens, strict=True) if start < end]
        paragraphs = [list(sentences) for _, sentences in groupby(kept, key=lambda sentence: sentence[0])]
        doc.spans[SENTENCES] = [Span(doc, start, end) for _, start, end in kept]
        doc.spans[PARAGRAPHS] = [Span(doc, sentences[0][1], sentences[-1][2]) for sentences in paragraphs]
        return doc
