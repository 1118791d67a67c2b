"""`paragraph_scorer`: each paragraph's role and score, and the score of the essay's organisation."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab

from ..arrays import Floats, sigmoid
from ..corpus.gold import gold_scores
from ..encoder.network import Encoding
from ..errors import EssayError
from ..evaluation.scorers import score_paragraphs
from ..extensions import PARAGRAPHS
from ..layers import HeadModel
from ..segmentation.tokens import char_bounds
from ..structure.layout import labels_by_paragraph, plain_encoding
from ..structure.organisation import ELEMENTS, judge_organisation
from ..structure.regression import ScorerMethod
from ..structure.roles import paragraph_roles
from .fitted import Fitted
from .head import Head
from .storage import SHIPPED


@Language.factory(
    "paragraph_scorer",
    requires=["doc._.essay_encoding", "doc._.discourse"],
    assigns=["doc.spans", "doc._.paragraph_scores", "doc._.structure_score", "doc._.structure_missing"],
    default_config={
        "model": {"@architectures": "spacy_essay.ParagraphHead.v1", "width": 16},
        "method": None,
        "expected": ["main claim", "reasons", "support", "conclusion"],
    },
    default_score_weights={"paragraph_r": 1.0, "paragraph_mse": None},
)
def make_scorer(nlp: Language, name: str, model: HeadModel, method: ScorerMethod | None, expected: list[str]) -> Any:
    if method is not None:
        return FittedScorer(method, name, expected=expected)
    return NetworkScorer(nlp.vocab, model, name, expected=expected)


class ParagraphScorer:
    """From each paragraph's place on the scale to annotations, whatever found that place."""

    factory = "paragraph_scorer"
    name: str
    cfg: dict[str, Any]

    def __init__(self, expected: list[str]) -> None:
        if unknown := set(expected) - ELEMENTS.keys():
            raise EssayError(f"expected has {', '.join(sorted(unknown))}; the elements are {', '.join(ELEMENTS)}.")
        self.expected = expected

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_paragraphs(examples)

    def _check_tagged(self, doc: Doc) -> Doc:
        if doc._.discourse is None:
            raise EssayError(f"{self.name} needs discourse_tagger before it in the pipeline.")
        return doc

    def _annotate(self, doc: Doc, quality: Floats | None) -> None:
        if quality is None:
            doc._.paragraph_scores, doc._.structure_score, doc._.structure_missing = [], 0.0, list(self.expected)
            return
        roles = paragraph_roles(labels_by_paragraph(self._check_tagged(doc)))
        doc.spans[PARAGRAPHS] = [
            Span(doc, p.start, p.end, r) for p, r in zip(doc.spans[PARAGRAPHS], roles, strict=True)
        ]
        low, high = self.cfg["scale"]
        doc._.paragraph_scores = [
            None if role == "other" else round(low + (high - low) * share, 4)
            for role, share in zip(roles, quality.tolist(), strict=True)
        ]
        encoding = plain_encoding(doc) if doc._.essay_encoding is None else Encoding.of(doc)
        organisation = judge_organisation(encoding, doc._.discourse, quality, self.expected)
        doc._.structure_score, doc._.structure_missing = organisation.score, organisation.missing

    def _fit_scale(self, examples: Iterable[Example]) -> None:
        if scores := [score for example in examples for score in _known_scores(example)]:
            low, high = float(min(scores)), float(max(scores))
            if low >= 0 and high <= 1:
                low, high = 0.0, 1.0
            elif low == high:
                raise EssayError(f"Every paragraph score in the corpus is {low:g}, so there is nothing to learn.")
            self.cfg["scale"] = [low, high]


class NetworkScorer(ParagraphScorer, Head):
    def __init__(self, vocab: Vocab, model: HeadModel, name: str, *, expected: list[str]) -> None:
        Head.__init__(self, vocab, model, name, scale=[0.0, 1.0])
        ParagraphScorer.__init__(self, expected)

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Floats | None]) -> None:
        for doc, logits in zip(docs, scores, strict=True):
            self._annotate(doc, None if logits is None else sigmoid(logits[:, 0]))

    def update(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float]:
        return super().update([example for example in examples if _known_scores(example)], **kwargs)

    def get_loss(self, examples: Iterable[Example], scores: Sequence[Floats]) -> tuple[float, list[Floats]]:
        low, high = self.cfg["scale"]
        errors = []
        for example, logits in zip(examples, scores, strict=True):
            errors.append(np.nan_to_num(sigmoid(logits) - (_gold(example)[:, None] - low) / (high - low)))
        count = sum(map(len, errors))
        return sum(float((error**2).sum()) for error in errors) / count, [error / count for error in errors]

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        start_from: str | None = SHIPPED,
    ) -> None:
        """Start from the weights in `start_from` or, if it is None, from nothing. The examples set the scale."""
        super().initialize(get_examples, nlp=nlp, start_from=start_from)
        self._fit_scale(get_examples())


class FittedScorer(ParagraphScorer, Fitted):
    def __init__(self, method: ScorerMethod, name: str, *, expected: list[str]) -> None:
        Fitted.__init__(self, method, name, scale=[0.0, 1.0])
        ParagraphScorer.__init__(self, expected)

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], [self.method.predict(self._check_tagged(doc)) if self._is_ready(doc) else None])
        return doc

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Floats | None]) -> None:
        low, high = self.cfg["scale"]
        for doc, found in zip(docs, scores, strict=True):
            self._annotate(doc, None if found is None else np.clip((np.asarray(found) - low) / (high - low), 0, 1))

    def _fit(self, examples: Iterable[Example], nlp: Language | None) -> None:
        if not (examples := self._prepare(filter(_known_scores, examples), nlp)):
            raise EssayError(
                f"{self.name} has a method, which needs a corpus with gold paragraph scores to learn from. "
                "If yours has none, take it out of the pipeline."
            )
        self._fit_scale(examples)
        self.method.fit([self._check_tagged(example.predicted) for example in examples], list(map(_gold, examples)))


def _gold(example: Example) -> Floats:
    return gold_scores(example.reference, char_bounds(example.predicted, PARAGRAPHS))


def _known_scores(example: Example) -> list[float]:
    return [score for score in example.reference._.paragraph_scores or () if score is not None]
