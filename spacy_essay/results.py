"""An analysed Doc as a record."""

from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from .corpus.record import FORMAT, PREDICTED, Record
from .extensions import DISCOURSE, PARAGRAPHS
from .feedback.screened import screened
from .files.essay import Essay
from .relevance.method import Verdict


def to_record(nlp: Language, doc: Doc, id: str | None = None, meta: dict[str, Any] | None = None) -> Record:
    """The JSON record of what `nlp` found. Everything in it is marked as predicted."""
    essay = Essay("", doc.text, doc._.prompt, meta or {}, author=doc._.author)
    return new_record(nlp, essay) | {"id": id} | predictions(doc)


def findings(doc: Doc) -> Record:
    """As much of the record as the Doc alone can give."""
    return {"author": doc._.author, "prompt": doc._.prompt, "text": doc.text} | predictions(doc)


def new_record(nlp: Language, essay: Essay) -> Record:
    return {
        "format": FORMAT,
        "model": f"{nlp.meta['name']}-{nlp.meta['version']}",
        **{name: getattr(essay, name) for name in ("id", "author", "prompt", "text", "meta")},
    }


def predictions(doc: Doc) -> Record:
    found = doc._
    sentences = doc.spans.get(DISCOURSE, ())
    paragraphs = doc.spans.get(PARAGRAPHS, ())
    confidences = sentences.attrs["scores"] if sentences else ()
    scores = found.paragraph_scores or [None] * len(paragraphs)
    drifting = set(found.drifting_paragraphs or ())
    return {
        **{name: found.get(name) for name in Verdict._fields},
        "off_topic_source": PREDICTED,
        "topic_words": [list(pair) for pair in found.topic_words or ()],
        "structure_score": found.structure_score,
        "structure_missing": list(found.structure_missing or ()),
        "sentences": [
            {"start": s.start_char, "end": s.end_char, "label": s.label_, "confidence": confidence, "source": PREDICTED}
            for s, confidence in zip(sentences, confidences, strict=True)
        ],
        "paragraphs": [
            {
                "start": paragraph.start_char,
                "end": paragraph.end_char,
                "role": paragraph.label_ or None,
                "score": score,
                "drifts": index in drifting,
                "source": PREDICTED,
            }
            for index, (paragraph, score) in enumerate(zip(paragraphs, scores, strict=True))
        ],
        "feedback": None if found.feedback is None else list(found.feedback),
    }


def after_screening(record: Record, verdict: Verdict | None, same_as: str | None) -> Record:
    """The record as it would be after `screen`."""
    record = record | (verdict._asdict() if verdict else {})
    if record["feedback"] is not None:
        drifting = [(p["start"], p["end"]) for p in record["paragraphs"] if p["drifts"]]
        record["feedback"] = screened(
            record["feedback"], record["off_topic"], record["prompt_doubtful"], drifting, same_as
        )
    return record
