"""Teach digressions, which real corpora seldom label, by planting sentences from other prompts."""

import random
from collections.abc import Iterator, Sequence

from .provenance import ORIGINAL, essay_hash
from .record import Record

_MIN_SENTENCES = 8
_MIN_CHARACTERS = 70


def plant_digressions(records: Sequence[Record], share: float) -> Iterator[Record]:
    """The records, about `share` of them with one foreign sentence labelled IRL. Scored essays are left as rated."""
    rng = random.Random(0)
    for record in records:
        sentences, donor = record.get("sentences", ()), rng.choice(records)
        is_scored = any(paragraph.get("score") is not None for paragraph in record.get("paragraphs", ()))
        if len(sentences) >= _MIN_SENTENCES and not is_scored and rng.random() < share and donor.get("sentences"):
            chosen = rng.choice(donor["sentences"])
            foreign = donor["text"][chosen["start"] : chosen["end"]]
            # A short sentence often fits any essay.
            if donor.get("prompt") != record.get("prompt") and len(foreign) >= _MIN_CHARACTERS and foreign[-1] in ".!?":
                record = _inserted(record, rng.choice(sentences[2:-1])["start"], foreign)
        yield record


def _inserted(record: Record, at: int, sentence: str) -> Record:
    shift = len(sentence) + 1
    sentences = [
        s | {"start": s["start"] + shift, "end": s["end"] + shift} if s["start"] >= at else s
        for s in record["sentences"]
    ]
    paragraphs = [
        p | {"start": p["start"] + shift * (p["start"] > at), "end": p["end"] + shift * (p["end"] > at)}
        for p in record.get("paragraphs", ())
    ]
    planted = {"start": at, "end": at + len(sentence), "label": "IRL", "source": "planted"}
    return record | {
        ORIGINAL: essay_hash(record["text"]),
        "text": f"{record['text'][:at]}{sentence} {record['text'][at:]}",
        "sentences": sorted([*sentences, planted], key=lambda s: s["start"]),
        "paragraphs": paragraphs,
    }
