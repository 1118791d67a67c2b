"""A task: one essay as a row that doccano uploads, with notes that come back in its export."""

import hashlib
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from ..corpus.parts import PARTS
from ..corpus.record import FORMAT, Record, check_format, parse_line
from ..errors import EssayError
from ..labels import LABELS
from ..report.palette import PALETTE
from ..segmentation import segment
from .offsets import Stretch, to_utf16, utf16_length

Task = dict[str, Any]

# doccano gives other keys, such as `id` and `data`, a meaning of its own.
NOTES = "spacy_essay"
# Marks a sentence for the third annotator to label.
OPEN = "?"


class Notes(BaseModel):
    """Annotators can read these, so they hold neither the author nor the user's other columns."""

    format: int = FORMAT
    id: str
    fingerprint: str
    length: int
    utf16_length: int
    sentences: list[Stretch]
    # A short fingerprint of each sentence, to tell where a text was altered.
    checks: list[str]
    suggested_by: str | None = None
    split: str | None = None
    # In a task for a third annotator: those who disagreed.
    disputed_by: list[str] = []

    @property
    def key(self) -> tuple[str, str]:
        """What joins the copies of an essay. Its id alone may recur in another batch."""
        return self.id, self.fingerprint


def fingerprint(text: str, length: int = 16) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


def task_id(record: Record) -> str:
    """The essay's id, unless it has none or it names the author."""
    id, author = str(record.get("id") or ""), record.get("author")
    return id if id and not (author and author in id) else f"essay-{fingerprint(id + record['text'], 10)}"


def split_of(record: Record) -> str | None:
    name = str(record.get("meta", {}).get("split")).strip().lower()
    return name if name in PARTS else None


def to_task(record: Record, *, blind: bool = False) -> Task:
    """The record's labels are shown as suggestions, unless the task is blind."""
    sentences = [Stretch(s["start"], s["end"], None if blind else s.get("label")) for s in record.get("sentences", ())]
    suggested_by = record.get("model", "unknown") if any(sentence.label for sentence in sentences) else None
    return make_task(record, make_notes(record, sentences, suggested_by=suggested_by))


def make_notes(record: Record, sentences: Iterable[Stretch], **more: Any) -> Notes:
    text = record["text"]
    covering = covering_sentences(text, sentences)
    return Notes(
        id=task_id(record),
        fingerprint=fingerprint(text),
        length=len(text),
        utf16_length=utf16_length(text),
        sentences=covering,
        checks=[fingerprint(text[start:end], 4) for start, end, _ in covering],
        split=split_of(record),
        **more,
    )


def make_task(record: Record, notes: Notes) -> Task:
    """Every task has the same four keys: one missing from a row would fail the upload half way."""
    return {
        "text": record["text"],
        "label": [list(span) for span in to_utf16(record["text"], (s for s in notes.sentences if s.label))],
        # Beside the notes, because doccano's pages show a nested value as [object Object].
        "prompt": record.get("prompt") or "",
        NOTES: notes.model_dump(mode="json"),
    }


def covering_sentences(text: str, known: Iterable[Stretch] = ()) -> list[Stretch]:
    """The known sentences, and the segmenter's in whatever they leave out."""
    sentences = sorted(known, key=lambda sentence: sentence.start)
    edges = [Stretch(0, 0), *sentences, Stretch(len(text), len(text))]
    for left, right in pairwise(edges):
        if (gap := text[left.end : right.start]).strip():
            sentences += (Stretch(left.end + start, left.end + end) for group in segment(gap) for start, end in group)
    return sorted(sentences, key=lambda sentence: sentence.start)


def notes_of(row: dict[str, Any], place: str = "A task") -> Notes | None:
    """None for a row that did not begin as a task."""
    if row.get(NOTES) is None:
        return None
    try:
        notes = Notes.model_validate(row[NOTES])
    except ValidationError as error:
        raise EssayError(f"{place} has damaged notes under {NOTES!r}.") from error
    check_format(notes.format, place)
    ends = [0, *(sentence.end for sentence in notes.sentences)]
    in_order = all(after <= s.start < s.end <= notes.length for after, s in zip(ends, notes.sentences, strict=False))
    if not in_order or len(notes.checks) != len(notes.sentences):
        raise EssayError(f"{place} has empty, reversed or overlapping sentences.")
    return notes


def check_task(task: Task, place: str) -> Notes:
    """Refuse what doccano would bend without a word: it drops bad spans, and makes a mistyped label a new one."""
    if (notes := notes_of(task, place)) is None:
        raise EssayError(f"{place} is not a task. Make tasks with `spacy-essay doccano export`.")
    text = task.get("text")
    if not isinstance(text, str) or fingerprint(text) != notes.fingerprint or task != make_task(task, notes):
        raise EssayError(f"{place} was changed after it was exported. Change the essays, and export them again.")
    if unknown := {sentence.label for sentence in notes.sentences} - {*LABELS, OPEN, None}:
        raise EssayError(f"{place} has the label {unknown.pop()!r}; the labels are {', '.join(LABELS)}.")
    if not text:
        raise EssayError(f"{place} has no text.")
    return notes


def read_tasks(path: Path) -> list[Task]:
    if not path.is_file():
        raise EssayError(f"There is no file {path}.")
    with path.open(encoding="utf-8-sig", errors="surrogateescape", newline="\n") as lines:
        return [parse_line(line, f"{path}, line {at}") for at, line in enumerate(lines, start=1) if line.strip()]


def label_types(tasks: Sequence[Task] = ()) -> list[dict[str, Any]]:
    """The nine labels as doccano imports them, on the keys 1 to 9; and `?` on 0 if the tasks use it."""
    looks = [(label, str(key), PALETTE[label].colour) for key, label in enumerate(LABELS, start=1)]
    if any(label == OPEN for task in tasks for _, _, label in task["label"]):
        looks.append((OPEN, "0", "#ff5555"))
    return [
        {"text": text, "prefix_key": None, "suffix_key": key, "background_color": colour, "text_color": "#000000"}
        for text, key, colour in looks
    ]
