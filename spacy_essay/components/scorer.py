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
from ..structure.organisation import ELEMENTS, judge_organisation
from ..structure.roles import paragraph_roles
from .head import Head
from .storage import SHIPPED


@Language.factory(
    "paragraph_scorer",
    requires=["doc._.essay_encoding", "doc._.discourse"],
    assigns=["doc.spans", "doc._.paragraph_scores", "doc._.structure_score", "doc._.structure_missing"],
    default_config={
        "model": {"@architectures": "spacy_essay.ParagraphHead.v1", "width": 16},
        "expected": ["main claim", "reasons", "support", "conclusion"],
    },
    default_score_weights={"paragraph_r": 1.0, "paragraph_mse": None},
)
def make_scorer(nlp: Language, name: str, model: HeadModel, expected: list[str]) -> "ParagraphScorer":
    return ParagraphScorer(nlp.vocab, model, name, expected=expected)


class ParagraphScorer(Head):
    factory = "paragraph_scorer"

    def __init__(self, vocab: Vocab, model: HeadModel, name: str, *, expected: list[str]) -> None:
        super().__init__(vocab, model, name, scale=[0.0, 1.0])
        if unknown := set(expected) - ELEMENTS.keys():
            raise EssayError(f"expected has {', '.join(sorted(unknown))}; the elements are {', '.join(ELEMENTS)}.")
        self.expected = expected

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Floats | None]) -> None:
        for doc, logits in zip(docs, scores, strict=True):
            if logits is None:
                doc._.paragraph_scores, doc._.structure_score, doc._.structure_missing = [], 0.0, list(self.expected)
            elif doc._.discourse is None:
                raise EssayError(f"{self.name} needs discourse_tagger before it in the pipeline.")
            else:
                self._annotate(doc, sigmoid(logits[:, 0]))

    def _annotate(self, doc: Doc, quality: Floats) -> None:
        encoding, labels = Encoding.of(doc), doc._.discourse
        by_paragraph: list[list[str]] = [[] for _ in quality]
        for paragraph, label in zip(encoding.paragraph_of.tolist(), labels, strict=True):
            by_paragraph[paragraph].append(label)
        roles = paragraph_roles(by_paragraph)
        doc.spans[PARAGRAPHS] = [
            Span(doc, p.start, p.end, r) for p, r in zip(doc.spans[PARAGRAPHS], roles, strict=True)
        ]
        low, high = self.cfg["scale"]
        doc._.paragraph_scores = [
            None if role == "other" else round(low + (high - low) * share, 4)
            for role, share in zip(roles, quality.tolist(), strict=True)
        ]
        organisation = judge_organisation(encoding, labels, quality, self.expected)
        doc._.structure_score, doc._.structure_missing = organisation.score, organisation.missing

    def update(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float]:
        return super().update([example for example in examples if _known_scores(example)], **kwargs)

    def get_loss(self, examples: Iterable[Example], scores: Sequence[Floats]) -> tuple[float, list[Floats]]:
        low, high = self.cfg["scale"]
        errors = []
        for example, logits in zip(examples, scores, strict=True):
            gold = gold_scores(example.reference, char_bounds(example.predicted, PARAGRAPHS))
            errors.append(np.nan_to_num(sigmoid(logits) - (gold[:, None] - low) / (high - low)))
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
        self._initialize_model(nlp, start_from)
        if scores := [score for example in get_examples() for score in _known_scores(example)]:
            low, high = float(min(scores)), float(max(scores))
            if low >= 0 and high <= 1:
                low, high = 0.0, 1.0
            elif low == high:
                raise EssayError(f"Every paragraph score in the corpus is {low:g}, so there is nothing to learn.")
            self.cfg["scale"] = [low, high]

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_paragraphs(examples)


def _known_scores(example: Example) -> list[float]:
    return [score for score in example.reference._.paragraph_scores or () if score is not None]
