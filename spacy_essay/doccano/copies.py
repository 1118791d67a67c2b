"""One annotator's copy of an essay, from a row of any doccano version or from a record imported earlier."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..corpus.record import Record, is_gold, sentence_labels
from ..errors import EssayError
from ..limits import check_essay
from .offsets import Stretch
from .tasks import NOTES, Notes, make_notes, notes_of

# Joins the candidates of a sentence that may have any of several labels.
OR = "|"
_TEXT_KEYS = ("text", "data")
_SPAN_KEYS = ("label", "labels", "entities", "annotations")
_COMMENT_KEYS = ("Comments", "comments")
_ID_KEYS = ("essay_id", "essay_id_comp", "text_id")
_DOCCANOS_KEYS = ("id", "annotation_approver", "meta", NOTES, *_SPAN_KEYS, *_COMMENT_KEYS)


@dataclass
class Copy:
    annotator: str
    # The essay: its id, prompt, text and meta.
    record: Record
    spans: list[Stretch]
    notes: Notes | None = None
    # False where the id is doccano's, which differs from project to project.
    has_own_id: bool = True
    in_utf16: bool = True
    # None where the export does not say.
    confirmed: bool | None = None
    # Whether the spans are taken for uploaded suggestions, although no notes say so.
    prefilled: bool = False
    comments: list[str] = field(default_factory=list)

    @property
    def is_row(self) -> bool:
        """False for a copy from a corpus, whose problems were reported when it was made."""
        return "sentences" not in self.record


def row_copies(row: dict[str, Any], annotator: str, place: str) -> Iterator[Copy]:
    """One copy; or, from the oldest versions, one for each user whose spans the row holds."""
    text_key = next((key for key in _TEXT_KEYS if isinstance(row.get(key), str)), None)
    if text_key is None or row.keys().isdisjoint(_SPAN_KEYS):
        raise EssayError(f"{place} is not a row of a doccano export: it needs a text and a list of spans.")
    check_essay(row[text_key])
    notes = notes_of(row, place)
    meta = dict(row["meta"]) if isinstance(row.get("meta"), dict) else {}
    meta |= {key: value for key, value in row.items() if key not in (text_key, *_DOCCANOS_KEYS) and value != []}
    prompt = meta.pop("prompt") if isinstance(meta.get("prompt"), str) else None
    own_id: Any
    if notes:
        own_id, meta = notes.id, meta | ({"split": notes.split} if notes.split else {})
    else:
        own_id = next((meta.pop(key) for key in _ID_KEYS if meta.get(key) is not None), None)
        own_id = row["id"] if own_id is None and isinstance(row.get("id"), str) else own_id
    id = row.get("id", place) if own_id is None else own_id
    record = {"id": str(id), "prompt": prompt or None, "text": row[text_key], "meta": meta}

    spans: dict[str, list[Stretch]] = defaultdict(list)
    for item in _listed(row, _SPAN_KEYS):
        user = item.get("user") if isinstance(item, dict) else None
        spans[annotator if user is None else f"user {user}"].append(_stretch(item, place))
    comments = [str(c.get("comment", c) if isinstance(c, dict) else c) for c in _listed(row, _COMMENT_KEYS)]
    for name in spans or [annotator]:
        yield Copy(name, record, spans.get(name, []), notes, own_id is not None, comments=comments)


def record_copies(record: Record, annotator: str) -> Iterator[Copy]:
    """A copy for each voter. A label without votes is the vote of its source, or else of `annotator`."""
    spans: dict[tuple[str, bool], list[Stretch]] = defaultdict(list)
    sentences, predicted, model = [], [], record.get("suggested_by") or record.get("model")
    for sentence in record.get("sentences", ()):
        start, end, source = sentence["start"], sentence["end"], sentence.get("source")
        label = OR.join(sentence_labels(sentence))
        is_prediction = not is_gold(record, source)
        sentences.append(Stretch(start, end, label if is_prediction or sentence.get("suggested_by") else None))
        model = sentence.get("suggested_by") or model
        if label and is_prediction:
            predicted.append(Stretch(start, end, label))
        votes = sentence.get("votes", {source or annotator: label} if label and not is_prediction else {})
        for is_third, cast in enumerate((votes, sentence.get("third_votes", {}))):
            if not isinstance(cast, dict) or not all(isinstance(vote, str) for vote in cast.values()):
                raise EssayError(f"{record.get('id')}, {start}:{end}: votes must give each annotator's label.")
            for name, vote in cast.items():
                spans[name, bool(is_third)].append(Stretch(start, end, vote))
    notes = make_notes(record, sentences, suggested_by=model)
    record = record | {"id": str(record.get("id") or notes.id)}
    yield Copy(annotator, record, predicted, notes, in_utf16=False, confirmed=False)
    for (name, is_third), stretches in spans.items():
        shown = notes.model_copy(update={"disputed_by": [first for first, third in spans if is_third and not third]})
        yield Copy(name, record, stretches, shown, in_utf16=False, confirmed=True)


def _listed(row: dict[str, Any], keys: tuple[str, ...]) -> list[Any]:
    values = [row[key] for key in keys if row.get(key)]
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


def _stretch(item: Any, place: str) -> Stretch:
    match item:
        case [int(start), int(end), str(label) | int(label)] | {
            "start_offset": int(start),
            "end_offset": int(end),
            "label": str(label) | int(label),
        }:
            return Stretch(start, end, str(label))
    raise EssayError(f"{place} has {str(item)[:60]!r} for a span. Export a sequence labelling project, as JSONL.")
