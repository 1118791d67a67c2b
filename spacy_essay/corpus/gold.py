"""Gold annotations on a Doc: written from a record, and read back for a Doc that was segmented otherwise."""

from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..extensions import DISCOURSE, PARAGRAPHS, register_extensions
from ..labels import LABEL_INDEX, LABELS
from ..segmentation import Bounds
from ..segmentation.tokens import char_bounds, most_covering, token_bounds
from .provenance import ORIGINAL
from .record import Record, is_gold

META, ID = "essay_meta", "essay_id"
# For each gold sentence, the model whose suggestion it was; None where an annotator chose the label.
SUGGESTED_BY = "essay_suggested_by"
# A span's label is one string, so a sentence that may be RI or ED is labelled "RI|ED".
_OR = "|"


def gold_doc(nlp: Language, record: Record) -> Doc:
    """A reference Doc with the record's gold labels and scores, and none of its predictions."""
    register_extensions()
    doc = nlp.make_doc(record["text"])
    doc._.prompt = record.get("prompt")
    author = {"author": record["author"]} if record.get("author") else {}
    doc.user_data |= {META: author | record.get("meta", {}), ID: record.get("id"), ORIGINAL: record.get(ORIGINAL)}
    if is_gold(record, record.get("off_topic_source")):
        doc._.off_topic = record.get("off_topic")
    labelled = [
        (Span(doc, start, end, label), sentence.get("suggested_by"))
        for sentence, start, end in _gold_stretches(doc, record, "sentences")
        if (label := sentence.get("label") or _OR.join(sentence.get("candidates") or ()))
    ]
    doc.spans[DISCOURSE] = [span for span, _ in labelled]
    doc.user_data[SUGGESTED_BY] = [model for _, model in labelled]
    paragraphs = _gold_stretches(doc, record, "paragraphs")
    doc.spans[PARAGRAPHS] = [Span(doc, start, end, paragraph.get("role") or "") for paragraph, start, end in paragraphs]
    doc._.paragraph_scores = [paragraph.get("score") for paragraph, _, _ in paragraphs]
    return doc


def gold_candidates(reference: Doc, sentences: list[Bounds]) -> Any:
    """[sentence, label], true for the labels that each may have; all false where none is known."""
    spans = list(reference.spans.get(DISCOURSE, ()))
    candidates = np.zeros((len(sentences), len(LABELS)), dtype=bool)
    for row, at in enumerate(most_covering(sentences, char_bounds(reference, DISCOURSE))):
        if at is not None:
            candidates[row, [LABEL_INDEX[label] for label in spans[at].label_.split(_OR)]] = True
    return candidates


def gold_scores(reference: Doc, paragraphs: list[Bounds]) -> Any:
    """The score of each paragraph; NaN where none is known."""
    scores = reference._.paragraph_scores
    covering = most_covering(paragraphs, char_bounds(reference, PARAGRAPHS))
    return np.array([scores[at] if scores and at is not None else None for at in covering], dtype=np.float32)


def _gold_stretches(doc: Doc, record: Record, key: str) -> list[tuple[dict[str, Any], int, int]]:
    stretches = sorted((s for s in record.get(key, ()) if is_gold(record, s.get("source"))), key=lambda s: s["start"])
    tokens = token_bounds(doc, [(stretch["start"], stretch["end"]) for stretch in stretches])
    return [(stretch, start, end) for stretch, (start, end) in zip(stretches, tokens, strict=True) if start < end]
