"""`discourse_tagger`: one of nine labels for each sentence."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example
from spacy.vocab import Vocab

from ..arrays import Floats
from ..corpus.gold import gold_candidates
from ..discourse.decoding import decode, fit_temperature, partial_loss, softmax
from ..errors import EssayError
from ..evaluation.scorers import score_discourse
from ..extensions import DISCOURSE, SENTENCES
from ..labels import LABELS
from ..layers import HeadModel
from ..segmentation.tokens import char_bounds
from .head import Head
from .storage import SHIPPED


@Language.factory(
    "discourse_tagger",
    requires=["doc._.essay_encoding"],
    assigns=["doc.spans", "doc._.discourse", "doc._.discourse_probabilities"],
    default_config={
        "model": {"@architectures": "spacy_essay.SentenceHead.v1", "width": 64},
        # Tuned on dev. Rare labels lose most close calls, and training plants more digressions than real essays have.
        "label_weights": {"MC": 0.9, "RS": 1.1, "ED": 1.15, "CS": 1.5, "TST": 2.5, "IRL": 0.8},
    },
    default_score_weights={"discourse_acc": 0.5, "discourse_macro_f": 0.5, "discourse_per_type": None},
)
def make_tagger(nlp: Language, name: str, model: HeadModel, label_weights: dict[str, float]) -> "DiscourseTagger":
    return DiscourseTagger(nlp.vocab, model, name, label_weights=label_weights)


class DiscourseTagger(Head):
    factory = "discourse_tagger"

    def __init__(self, vocab: Vocab, model: HeadModel, name: str, *, label_weights: dict[str, float]) -> None:
        super().__init__(vocab, model, name, temperature=1.0)
        if unknown := label_weights.keys() - set(LABELS):
            raise EssayError(f"label_weights has {', '.join(sorted(unknown))}; the labels are {', '.join(LABELS)}.")
        self.label_weights = np.array([label_weights.get(label, 1.0) for label in LABELS])

    @property
    def labels(self) -> tuple[str, ...]:
        return LABELS

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Floats | None]) -> None:
        for doc, logits in zip(docs, scores, strict=True):
            probabilities = softmax(np.empty((0, len(LABELS))) if logits is None else logits / self.cfg["temperature"])
            chosen = decode(probabilities, self.label_weights)
            doc._.discourse_probabilities = probabilities.astype(np.float32)
            doc._.discourse = labels = [LABELS[index] for index in chosen]
            spans = [Span(doc, s.start, s.end, label) for s, label in zip(doc.spans[SENTENCES], labels, strict=True)]
            confidences = probabilities[np.arange(len(chosen)), chosen].astype(float).round(4).tolist()
            doc.spans[DISCOURSE] = SpanGroup(doc, name=DISCOURSE, spans=spans, attrs={"scores": confidences})

    def get_loss(self, examples: Iterable[Example], scores: Sequence[Floats]) -> tuple[float, list[Floats]]:
        parts = [partial_loss(logits, _candidates(example)) for example, logits in zip(examples, scores, strict=True)]
        count = sum(map(len, scores))
        return sum(loss for loss, _ in parts) / count, [gradient / count for _, gradient in parts]

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        start_from: str | None = SHIPPED,
    ) -> None:
        """Start from the weights in the pipeline `start_from` or, if it is None, from nothing."""
        self._initialize_model(nlp, start_from)

    def calibrate(self, examples: Iterable[Example]) -> None:
        """Fit the confidences to encoded examples that were not trained on."""
        ready = [example for example in examples if self._is_ready(example.predicted)]
        if ready and (candidates := np.vstack([_candidates(example) for example in ready])).any():
            logits = self.model.predict([example.predicted for example in ready])
            self.cfg["temperature"] = fit_temperature(np.vstack(logits), candidates)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_discourse(examples)


def _candidates(example: Example) -> Any:
    return gold_candidates(example.reference, char_bounds(example.predicted, SENTENCES))
