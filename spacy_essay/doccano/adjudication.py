"""Settle disagreements as Zhou et al. did: a third annotator labels them blind, and three-way splits are discussed."""

from collections.abc import Iterable

from ..corpus.record import Record, sentence_labels
from .offsets import Stretch
from .tasks import OPEN, Task, make_notes, make_task
from .voting import DISPUTED, Sentence


def third_tasks(records: Iterable[Record]) -> list[Task]:
    """Whole essays with each disputed sentence marked `?`. They show no label, so the third vote is blind."""
    tasks = []
    for record in records:
        asked = [_awaits_third(record, sentence) for sentence in record["sentences"]]
        if any(asked):
            sentences = (
                Stretch(s["start"], s["end"], OPEN if is_asked else None)
                for s, is_asked in zip(record["sentences"], asked, strict=True)
            )
            voters = sorted({name for sentence in record["sentences"] for name in sentence.get("votes", ())})
            tasks.append(make_task(record, make_notes(record, sentences, disputed_by=voters)))
    return tasks


def splits(records: Iterable[Record]) -> list[tuple[Record, Sentence]]:
    """The sentences that have no majority although a third annotator has seen them."""
    return [
        (record, sentence)
        for record in records
        for sentence in record["sentences"]
        if _is_open(sentence) and not _awaits_third(record, sentence)
    ]


def _is_open(sentence: Sentence) -> bool:
    return sentence.get("source") == DISPUTED and not sentence_labels(sentence)


def _awaits_third(record: Record, sentence: Sentence) -> bool:
    is_pair = _is_open(sentence) and len(sentence.get("votes", ())) == 2
    return is_pair and not any("third_votes" in other for other in record["sentences"])
