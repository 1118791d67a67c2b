"""`discourse_tagger`: one of nine labels for each sentence."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example
from spacy.vocab import Vocab

from ..arrays import Floats, Ints
from ..corpus.gold import gold_candidates
from ..discourse.decoding import decode, fit_temperature, partial_loss, softmax
from ..discourse.protocols import TaggerMethod
from ..errors import EssayError
from ..evaluation.scorers import score_discourse
from ..extensions import DISCOURSE, SENTENCES
from ..labels import LABELS
from ..layers import HeadModel
from ..segmentation.tokens import char_bounds
from .fitted import Fitted
from .head import Head


@Language.factory(
    "discourse_tagger",
    requires=["doc._.essay_encoding"],
    assigns=["doc.spans", "doc._.discourse", "doc._.discourse_probabilities"],
    default_config={
        "model": {"@architectures": "spacy_essay.SentenceHead.v1", "width": 64},
        "method": None,
        # Tuned on dev. Rare labels lose most close calls, and training plants more digressions than real essays have.
        "label_weights": {"MC": 0.9, "RS": 1.1, "ED": 1.15, "CS": 1.5, "TST": 2.5, "IRL": 0.8},
    },
    default_score_weights={"discourse_acc": 0.5, "discourse_macro_f": 0.5, "discourse_per_type": None},
)
def make_tagger(
    nlp: Language, name: str, model: HeadModel, method: TaggerMethod | None, label_weights: dict[str, float]
) -> Any:
    if method is not None:
        return FittedTagger(method, name, label_weights=label_weights)
    return NetworkTagger(nlp.vocab, model, name, label_weights=label_weights)


class DiscourseTagger:
    """From logits to annotations, whatever made the logits."""

    factory = "discourse_tagger"
    cfg: dict[str, Any]
    predict: Any

    def __init__(self, label_weights: dict[str, float]) -> None:
        if unknown := label_weights.keys() - set(LABELS):
            raise EssayError(f"label_weights has {', '.join(sorted(unknown))}; the labels are {', '.join(LABELS)}.")
        self.label_weights = np.array([label_weights.get(label, 1.0) for label in LABELS])

    @property
    def labels(self) -> tuple[str, ...]:
        return LABELS

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Floats | None]) -> None:
        for doc, logits in zip(docs, scores, strict=True):
            probabilities = self._probabilities(np.empty((0, len(LABELS))) if logits is None else logits)
            chosen = decode(probabilities, self.label_weights)
            doc._.discourse_probabilities = probabilities.astype(np.float32)
            doc._.discourse = labels = [LABELS[index] for index in chosen]
            spans = [Span(doc, s.start, s.end, label) for s, label in zip(doc.spans[SENTENCES], labels, strict=True)]
            confidences = probabilities[np.arange(len(chosen)), chosen].astype(float).round(4).tolist()
            doc.spans[DISCOURSE] = SpanGroup(doc, name=DISCOURSE, spans=spans, attrs={"scores": confidences})

    def calibrate(self, examples: Iterable[Example]) -> None:
        """Fit the confidences to prepared examples that were not trained on."""
        examples = list(examples)
        self._fit_temperature(examples, self.predict([example.predicted for example in examples]))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_discourse(examples)

    def _probabilities(self, logits: Floats) -> Floats:
        return softmax(logits / self.cfg["temperature"])

    def _fit_temperature(self, examples: Sequence[Example], scores: Sequence[Floats | None]) -> None:
        logits = [essay for essay in scores if essay is not None]
        if logits and (candidates := np.vstack([_candidates(example) for example in examples])).any():
            self.cfg["temperature"] = fit_temperature(np.vstack(logits), candidates)


class NetworkTagger(DiscourseTagger, Head):
    def __init__(self, vocab: Vocab, model: HeadModel, name: str, *, label_weights: dict[str, float]) -> None:
        Head.__init__(self, vocab, model, name, temperature=1.0)
        DiscourseTagger.__init__(self, label_weights)

    def get_loss(self, examples: Iterable[Example], scores: Sequence[Floats]) -> tuple[float, list[Floats]]:
        parts = [partial_loss(logits, _candidates(example)) for example, logits in zip(examples, scores, strict=True)]
        count = sum(map(len, scores))
        return sum(loss for loss, _ in parts) / count, [gradient / count for _, gradient in parts]


class FittedTagger(DiscourseTagger, Fitted):
    def __init__(self, method: TaggerMethod, name: str, *, label_weights: dict[str, float]) -> None:
        Fitted.__init__(self, method, name, temperature=1.0)
        DiscourseTagger.__init__(self, label_weights)

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def predict(self, docs: Iterable[Doc]) -> list[Floats | None]:
        return [self.method.predict(doc, self.choose) if self._is_ready(doc) else None for doc in docs]

    def choose(self, logits: Floats) -> Ints:
        return decode(self._probabilities(logits), self.label_weights)

    def _fit(self, examples: Iterable[Example], nlp: Language | None) -> None:
        examples = self._prepare(examples, nlp)
        docs, candidates = [example.predicted for example in examples], list(map(_candidates, examples))
        if not any(essay.any() for essay in candidates):
            raise EssayError(f"{self.name} has a method, which needs a corpus with gold labels to learn from.")
        held_out = self.method.fit(docs, candidates)
        self._fit_temperature(examples, held_out)
        # The scorer learns from these labels, which have the mistakes that a new essay's will have.
        self.set_annotations(docs, held_out)

    def ablations(self, examples: Iterable[Example]) -> Iterator[tuple[str, "FittedTagger"]]:
        """For each feature group of the method, a tagger trained on the segmented examples with that group alone."""
        if hasattr(self.method, "ablations"):
            examples, weights = self._prepare(examples, None), dict(zip(LABELS, self.label_weights, strict=True))
            docs = [example.predicted for example in examples]
            for group, method in self.method.ablations(docs, list(map(_candidates, examples))):
                tagger = FittedTagger(method, self.name, label_weights=weights)
                tagger.cfg |= self.cfg
                yield group, tagger


def _candidates(example: Example) -> Any:
    return gold_candidates(example.reference, char_bounds(example.predicted, SENTENCES))
