"""From doccano's exports to a corpus, with one record an essay however many annotated it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..corpus.record import FORMAT, PREDICTED, Record, is_gold
from ..errors import EssayError
from .alteration import is_version
from .annotation import Annotator
from .copies import Copy
from .exports import read_exports
from .labelmap import LabelMap, flattened, is_known
from .problems import Problem
from .tasks import covering_sentences, fingerprint, task_id
from .voting import is_decided, vote

_ESSAY_KEYS = ("id", "prompt", "author", "text", "meta")


@dataclass
class Imported:
    records: list[Record] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def import_exports(
    paths: Iterable[Path | str],
    *,
    essays: Iterable[Record] = (),
    label_map: LabelMap | None = None,
    confirmed: bool = False,
    annotators: Collection[str] = (),
    python_offsets: bool = False,
) -> Imported:
    """`essays` are the originals. `confirmed` says that only approved essays were exported."""
    problems: list[Problem] = []
    copies = read_exports(map(Path, paths), problems)
    if not copies:
        cause = f"{problems[0].essay} {problems[0].message}" if problems else "Has anyone confirmed one?"
        raise EssayError(f"The export holds no essays. {cause}")
    if missing := set(annotators) - (found := {copy.annotator for copy in copies}):
        raise EssayError(f"There is no annotator {missing.pop()!r}. The export has {', '.join(sorted(found))}.")
    copies = [copy for copy in copies if not annotators or copy.annotator in annotators]
    for copy in copies:
        copy.confirmed = True if confirmed and copy.confirmed is None else copy.confirmed
        copy.prefilled &= not (annotators or confirmed)
        copy.in_utf16 &= not python_offsets
    imported = combine(copies, essays, label_map)
    return Imported(imported.records, problems + imported.problems)


def combine(copies: Iterable[Copy], essays: Iterable[Record] = (), label_map: LabelMap | None = None) -> Imported:
    votes_for, imported = flattened(label_map or {}), Imported()
    originals = {(task_id(essay), fingerprint(essay["text"])): essay for essay in essays}
    for key, group in _grouped(copies, originals).items():
        record, problems = _combined(group, originals.get(key), votes_for)
        imported.records.append(record)
        imported.problems += problems
    return imported


def _grouped(copies: Iterable[Copy], originals: Mapping[tuple[str, str], Record]) -> dict[tuple[str, str], list[Copy]]:
    """By id and original text. A row without notes joins the same text, or an edited one with its id."""
    groups: dict[tuple[str, str], list[Copy]] = defaultdict(list)
    versions: dict[str, dict[str, str]] = defaultdict(dict)
    ids: dict[str, str] = {}
    for (id, mark), essay in originals.items():
        versions[id][mark], ids[mark] = essay["text"], id
    for copy in copies:
        id, text = copy.notes.id if copy.notes else copy.record["id"], copy.record["text"]
        mark = copy.notes.fingerprint if copy.notes else fingerprint(text)
        if not copy.has_own_id:
            id = ids.get(mark, id)
        elif not copy.notes and mark not in versions[id]:
            mark = next((other for other, known in versions[id].items() if is_version(known, text)), mark)
        versions[id].setdefault(mark, text)
        ids.setdefault(mark, id)
        groups[id, mark].append(copy)
    return groups


def _combined(
    copies: Sequence[Copy], original: Record | None, label_map: Mapping[str, str | None]
) -> tuple[Record, list[Problem]]:
    record = _essay(copies, original)
    by_annotator: dict[tuple[str, bool], list[Copy]] = defaultdict(list)
    for copy in copies:
        by_annotator[copy.annotator, bool(copy.notes and copy.notes.disputed_by)].append(copy)
    annotators = [Annotator(record, own, label_map) for _, own in sorted(by_annotator.items())]
    annotations = [annotator.read() for annotator in annotators]
    problems = [problem for annotator in annotators for problem in annotator.problems]
    for annotation in annotations:
        annotation.unread = [span for span in annotation.unread if not span.label or is_known(span.label)]
    # A per-user export lists every essay for every member, so an empty copy is news only if it was confirmed.
    idle = [copy.annotator for copy in copies if copy.confirmed and not copy.spans]
    for name in idle or ([] if any(copy.spans for copy in copies) else [""]):
        problems.append(Problem("unlabelled", record["id"], "the whole essay", name or None, 0, len(record["text"])))

    model = next((copy.notes.suggested_by for copy in copies if copy.notes and copy.notes.suggested_by), None)
    usual = annotators[0].sentences if annotators[0].is_intact else covering_sentences(record["text"])
    decided = {(s["start"], s["end"]): s for s in record.get("sentences", ()) if is_decided(s)}
    sentences = vote(record["text"], usual, annotations, model)
    record["sentences"] = [decided.get((sentence["start"], sentence["end"]), sentence) for sentence in sentences]
    comments = [{"annotator": copy.annotator, "text": comment} for copy in copies for comment in copy.comments]
    kept = [{key: value for key, value in p._asdict().items() if key != "essay"} for p in problems]
    for key, new in (("comments", comments), ("problems", kept)):
        if entries := [*record.get(key, ()), *(entry for entry in new if entry not in record.get(key, ()))]:
            record[key] = entries
    return record | ({"suggested_by": model} if model else {}), problems


def _essay(copies: Sequence[Copy], original: Record | None) -> Record:
    """The essay as it was before any edit in doccano, with what an earlier import knew of it."""
    intact = [c.record for c in copies if c.notes and c.notes.fingerprint == fingerprint(c.record["text"])]
    known = next((record for record in intact if "sentences" in record), (intact or [copies[0].record])[0])
    record = {"format": FORMAT} | {key: value for key, value in known.items() if key != "model"}
    if not is_gold(known, None):
        # Without `model`, a value that names no source would pass for gold.
        record["paragraphs"] = [{"source": PREDICTED} | paragraph for paragraph in known.get("paragraphs", ())]
        record.setdefault("off_topic_source", PREDICTED)
    if original:
        record |= {key: original[key] for key in _ESSAY_KEYS if key in original}
        record["meta"] = original.get("meta", {}) | known.get("meta", {})
    return record
