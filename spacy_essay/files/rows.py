"""Results as the rows of a table."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ..corpus.record import Record
from ..errors import EssayError
from ..feedback.codes import Message
from ..report.entry import Entry
from ..report.triage import advice_in, warnings_in

if TYPE_CHECKING:
    from spacy.tokens import Doc

Row = dict[str, Any]

COLUMNS = (
    "id author needs_a_look advice relevance off_topic structure_score scores_reliable words topic_words "
    "structure_missing sentence_labels paragraph_roles paragraph_scores feedback_codes warnings cohort_size "
    "prompt error"
).split()


def to_rows(docs: "Doc | Iterable[Doc]", ids: Iterable[Any] | None = None) -> list[Row]:
    """One flat dict for each analysed Doc, with the columns of the CSV output. The ids count from 1 unless given."""
    from spacy.tokens import Doc

    rows = [to_row(findings_of(doc)) for doc in ([docs] if isinstance(docs, Doc) else docs)]
    ids = range(1, len(rows) + 1) if ids is None else list(ids)
    if len(ids) != len(rows):
        raise EssayError(f"There are {len(rows):,} Docs but {len(ids):,} ids.")
    return [row | {"id": id} for row, id in zip(rows, ids, strict=True)]


def findings_of(doc: "Doc") -> Record:
    from spacy.tokens import Doc

    from ..extensions import SENTENCES, register_extensions
    from ..results import findings

    register_extensions()
    if not isinstance(doc, Doc) or (SENTENCES not in doc.spans and not doc._.topic_words):
        raise EssayError("Expected an analysed Doc: run the text through the pipeline first.")
    return findings(doc)


def to_row(record: Record) -> Row:
    """A value for each of COLUMNS."""
    entry, paragraphs = Entry(record), record.get("paragraphs") or ()
    derived = {
        "needs_a_look": ", ".join(entry.concerns),
        "advice": _messages(advice_in(record)),
        "scores_reliable": None if entry.error else entry.reliable,
        "words": entry.words,
        "topic_words": ", ".join(entry.topic_words),
        "structure_missing": ", ".join(record.get("structure_missing") or ()),
        "sentence_labels": " ".join(sentence.get("label") or "none" for sentence in record.get("sentences") or ()),
        "paragraph_roles": " ".join(paragraph["role"] or "none" for paragraph in paragraphs),
        "paragraph_scores": " ".join("none" if p["score"] is None else f"{p['score']:.2f}" for p in paragraphs),
        "feedback_codes": " ".join(dict.fromkeys(point.code for point in entry.warnings + entry.advice)),
        "warnings": _messages(warnings_in(record)),
    }
    return {name: derived[name] if name in derived else record.get(name) for name in COLUMNS}


def headings(own: Iterable[str], meta_names: Iterable[str]) -> list[str]:
    """A user's column keeps its name, unless one of ours has it in any letter case."""
    names, meta_names = list(own), list(meta_names)
    ours, taken = set(names), {*names, *meta_names}
    for name in meta_names:
        if name.lower() in ours:
            while (name := f"meta.{name}") in taken:
                pass
            taken.add(name)
        names.append(name)
    return names


def full_message(note: Message) -> str:
    return f"{note['message']} See {note['other']}." if note.get("other") else note["message"]


def _messages(notes: Iterable[Message]) -> str:
    return " ".join(dict.fromkeys(map(full_message, notes)))
