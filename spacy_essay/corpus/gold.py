"""Gold annotations on a Doc: written from a record, and read back for a Doc that was segmented otherwise."""

from itertools import zip_longest
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..extensions import DISCOURSE, PARAGRAPHS, register_extensions
from ..labels import LABEL_INDEX, LABELS
from ..segmentation import Bounds
from ..segmentation.tokens import char_bounds, most_covering, token_bounds
from .provenance import ORIGINAL
from .record import Record, gold_only, sentence_labels

META, ID = "essay_meta", "essay_id"
# For each gold sentence: its source, and the model whose suggestion it was, if it was one.
SOURCES, SUGGESTED_BY = "essay_sources", "essay_suggested_by"
# A span's label is one string, so a sentence that may be RI or ED is labelled "RI|ED".
OR = "|"


def gold_doc(nlp: Language, record: Record) -> Doc:
    """A reference Doc with the record's gold labels and scores, and none of its predictions."""
    register_extensions()
    record = gold_only(record)
    doc = nlp.make_doc(record["text"])
    doc._.prompt, doc._.off_topic = record["prompt"], record["off_topic"]
    sentences, paragraphs = _on_tokens(doc, record["sentences"]), _on_tokens(doc, record["paragraphs"])
    doc.spans[DISCOURSE] = [Span(doc, start, end, OR.join(sentence_labels(s))) for s, start, end in sentences]
    doc.spans[PARAGRAPHS] = [Span(doc, start, end, paragraph.get("role") or "") for paragraph, start, end in paragraphs]
    doc._.paragraph_scores = [paragraph.get("score") for paragraph, _, _ in paragraphs]
    doc.user_data |= {
        META: record["meta"],
        ID: record.get("id"),
        ORIGINAL: record.get(ORIGINAL),
        SOURCES: [sentence.get("source") for sentence, _, _ in sentences],
        SUGGESTED_BY: [sentence.get("suggested_by") for sentence, _, _ in sentences],
    }
    return doc


def gold_record(reference: Doc) -> Record:
    """The record of a reference Doc."""
    data = reference.user_data
    sentences = zip_longest(reference.spans.get(DISCOURSE, ()), data.get(SOURCES, ()), data.get(SUGGESTED_BY, ()))
    paragraphs = zip_longest(reference.spans.get(PARAGRAPHS, ()), reference._.paragraph_scores or ())
    return {
        "id": data.get(ID),
        "prompt": reference._.prompt,
        "text": reference.text,
        "meta": data.get(META, {}),
        "off_topic": reference._.off_topic,
        ORIGINAL: data.get(ORIGINAL),
        "sentences": [
            _stretch(span, candidates=span.label_.split(OR), source=source, suggested_by=model)
            for span, source, model in sentences
            if span
        ],
        "paragraphs": [_stretch(span, role=span.label_ or None, score=score) for span, score in paragraphs if span],
    }


def is_predicted(doc: Doc) -> bool:
    """Whether a pipeline has annotated the Doc, as in the files that `spacy apply` writes."""
    has_confidences = DISCOURSE in doc.spans and "scores" in doc.spans[DISCOURSE].attrs
    return has_confidences or doc._.relevance is not None or doc._.structure_score is not None


def gold_candidates(reference: Doc, sentences: list[Bounds]) -> Any:
    """[sentence, label], true for the labels that each may have; all false where none is known."""
    spans = list(reference.spans.get(DISCOURSE, ()))
    candidates = np.zeros((len(sentences), len(LABELS)), dtype=bool)
    for row, at in enumerate(most_covering(sentences, char_bounds(reference, DISCOURSE))):
        if at is not None:
            candidates[row, [LABEL_INDEX[label] for label in spans[at].label_.split(OR)]] = True
    return candidates


def gold_scores(reference: Doc, paragraphs: list[Bounds]) -> Any:
    """The score of each paragraph; NaN where none is known."""
    scores = reference._.paragraph_scores
    covering = most_covering(paragraphs, char_bounds(reference, PARAGRAPHS))
    return np.array([scores[at] if scores and at is not None else None for at in covering], dtype=np.float32)


def _on_tokens(doc: Doc, stretches: list[dict[str, Any]]) -> list[tuple[dict[str, Any], int, int]]:
    tokens = token_bounds(doc, [(stretch["start"], stretch["end"]) for stretch in stretches])
    return [(stretch, start, end) for stretch, (start, end) in zip(stretches, tokens, strict=True) if start < end]


def _stretch(span: Span, **values: Any) -> dict[str, Any]:
    return {"start": span.start_char, "end": span.end_char, **values}
