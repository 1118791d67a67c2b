"""Zhou et al.'s three groups of sentence features."""

import re
from collections.abc import Sequence

import numpy as np
from spacy.attrs import IS_PUNCT, IS_SPACE
from spacy.tokens import Doc
from spacy.util import registry

from ..arrays import Floats, Ints
from ..extensions import SENTENCES
from ..structure.layout import paragraph_of_sentences
from .grammar import PARSER, read_grammar
from .indicators import INDICATORS
from .perplexity import Perplexities

_WORD = re.compile(r"\w+")
_FINAL_MARKS = {".": 1, "?": 2, "!": 3}


@registry.misc("spacy_essay.StructuralFeatures.v1")
class StructuralFeatures:
    """Word count, the paragraph's place and the place in it (each from both ends), and the final mark."""

    def __init__(self, previous_label: bool = True) -> None:
        # The tagger adds that feature itself, since it is known only while decoding.
        self.previous_label = previous_label

    def __call__(self, doc: Doc) -> Floats:
        sentences, paragraph_of = list(doc.spans[SENTENCES]), paragraph_of_sentences(doc)
        is_word: Ints = doc.to_array([IS_PUNCT, IS_SPACE]).sum(axis=1) == 0
        at = np.arange(len(sentences))
        return np.column_stack(
            [
                [is_word[sentence.start : sentence.end].sum() for sentence in sentences],
                paragraph_of,
                paragraph_of[-1] - paragraph_of,
                at - paragraph_of.searchsorted(paragraph_of),
                paragraph_of.searchsorted(paragraph_of, side="right") - 1 - at,
                [_FINAL_MARKS.get(sentence.text.rstrip("\"'”’)] ")[-1:], 0) for sentence in sentences],
            ]
        )


@registry.misc("spacy_essay.LexicalFeatures.v1")
class LexicalFeatures:
    """Nine log perplexities, the indicator phrases and, given a parser, counts of pronouns, names and modals."""

    def __init__(self, indicators: list[str] | None = None, folds: int = 10, parser: str | None = PARSER) -> None:
        self.indicators = [_spaced(phrase) for phrase in (INDICATORS if indicators is None else indicators)]
        self.parser, self.perplexities = parser, Perplexities(folds)

    def __call__(self, doc: Doc) -> Floats:
        return self._beside(self.perplexities(doc), doc)

    def fit(self, docs: Sequence[Doc], labels: Sequence[Ints]) -> list[Floats]:
        return list(map(self._beside, self.perplexities.fit(docs, labels), docs))

    def to_bytes(self) -> bytes:
        return self.perplexities.to_bytes()

    def from_bytes(self, data: bytes) -> None:
        self.perplexities.from_bytes(data)

    def _beside(self, perplexities: Floats, doc: Doc) -> Floats:
        texts = [_spaced(sentence.text) for sentence in doc.spans[SENTENCES]]
        columns = [perplexities, np.array([[phrase in text for phrase in self.indicators] for text in texts])]
        if self.parser:
            grammar = read_grammar(doc, self.parser)
            columns += [grammar.pronouns, grammar.proper_nouns, grammar.modals]
        return np.column_stack(columns)


@registry.misc("spacy_essay.SyntacticFeatures.v1")
class SyntacticFeatures:
    """The depth of the parse tree, the number of clauses, and the tense of the main verb."""

    def __init__(self, parser: str = PARSER) -> None:
        self.parser = parser

    def __call__(self, doc: Doc) -> Floats:
        grammar = read_grammar(doc, self.parser)
        return np.column_stack([grammar.depth, grammar.clauses, grammar.tense])


def _spaced(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.lower()))} "
