"""An analysed Doc as a record."""

from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from .corpus.record import FORMAT, PREDICTED, Record
from .extensions import DISCOURSE, PARAGRAPHS
from .feedback.messages import advise
from .relevance.learned import Verdict


def to_record(nlp: Language, doc: Doc, id: str | None = None, meta: dict[str, Any] | None = None) -> Record:
    """The JSON record of what `nlp` found. Everything in it is marked as predicted."""
    found = doc._
    sentences = doc.spans.get(DISCOURSE, ())
    paragraphs = doc.spans.get(PARAGRAPHS, ())
    confidences = sentences.attrs["scores"] if sentences else ()
    scores = found.paragraph_scores or [None] * len(paragraphs)
    drifting = set(found.drifting_paragraphs or ())
    return new_record(nlp, id, doc.text, found.prompt, meta or {}) | {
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


def new_record(nlp: Language, id: str | None, text: str, prompt: str | None, meta: dict[str, Any]) -> Record:
    model = f"{nlp.meta['name']}-{nlp.meta['version']}"
    return {"format": FORMAT, "model": model, "id": id, "prompt": prompt, "text": text, "meta": meta}


def with_verdict(record: Record, verdict: Verdict) -> Record:
    """The record as it would be after `screen`."""
    screened = record | verdict._asdict()
    if record["feedback"] is not None:
        drifting = [(p["start"], p["end"]) for p in record["paragraphs"] if p["drifts"]]
        screened["feedback"] = advise(verdict.off_topic, verdict.prompt_doubtful, drifting)
    return screened
