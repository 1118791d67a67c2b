"""Read PERSUADE's CSV, which has one row a discourse element, and turn it into records."""

import csv
import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import srsly

from ..errors import EssayError
from ..files.readers.guards import MAX_ROW_CHARACTERS
from ..labels import ARGUMENTATIVE, SUPPORT
from ..segmentation import Bounds, segment
from ..structure.roles import paragraph_roles
from .record import FORMAT, Record, gold_sentence
from .stretches import locate, overlap

ELEMENT_LABELS = {
    "Lead": ("BI",),
    "Position": ("MC",),
    "Claim": ("RS",),
    "Evidence": SUPPORT,
    "Counterclaim": ("CS",),
    "Rebuttal": ("CS",),
    "Concluding Statement": ("CC",),
}
_RATINGS = {"Ineffective": 0.0, "Adequate": 0.5, "Effective": 1.0}
_COLUMNS = ("essay_id_comp", "full_text", "discourse_start", "discourse_text", "discourse_type", "assignment")
_META = (
    "holistic_essay_score task gender grade_level ell_status race_ethnicity economically_disadvantaged "
    "student_disability_status"
).split()


class Element(NamedTuple):
    start: int
    end: int
    kind: str
    rating: float | None


@dataclass
class PersuadeEssay:
    id: str
    text: str
    prompt: str
    prompt_name: str
    elements: list[Element] = field(default_factory=list)
    # None where the model that made the fine labels never saw the essay.
    fine_labels: list[tuple[int, int, str]] | None = None
    meta: dict[str, str] = field(default_factory=dict)

    def element_at(self, bounds: Bounds) -> Element | None:
        """The element with the largest share of a sentence, if elements cover at least half of it."""
        shares = [overlap(bounds, element) for element in self.elements]
        return self.elements[shares.index(max(shares))] if 2 * sum(shares) >= bounds[1] - bounds[0] else None

    def candidates_at(self, bounds: Bounds) -> tuple[str, ...]:
        """The labels that a sentence may have; none where nobody judged it."""
        element = self.element_at(bounds)
        if element:
            possible = ELEMENT_LABELS[element.kind]
        elif self.fine_labels is None:
            return ()
        else:
            possible = ("TST", "IRL")
        for fine in self.fine_labels or ():
            if fine[2] in possible and 2 * overlap(bounds, fine) >= bounds[1] - bounds[0]:
                return (fine[2],)
        return possible if element else ARGUMENTATIVE

    def rating_at(self, bounds: Bounds) -> float | None:
        """The length-weighted mean rating of a stretch, if rated elements cover at least half of it."""
        rated = [(overlap(bounds, e), e.rating) for e in self.elements if e.rating is not None]
        covered = sum(share for share, _ in rated)
        return (
            sum(share * rating for share, rating in rated) / covered if 2 * covered >= bounds[1] - bounds[0] else None
        )


def read_persuade(path: Path, fine_labels: Path | None = None) -> list[PersuadeEssay]:
    """The essays in a PERSUADE file, plain or gzipped, or in a folder's files named persuade*.csv*."""
    files = sorted(path.glob("persuade*.csv*")) if path.is_dir() else [path]
    if not files or not path.exists():
        raise EssayError(f"There is no PERSUADE file at {path}: expected persuade*.csv or persuade*.csv.gz.")
    essays: dict[tuple[str, str], PersuadeEssay] = {}
    for file in files:
        for row in _rows(file):
            # The owners' file repeats some ids, so an id alone does not name an essay.
            key = (row["essay_id_comp"], row["full_text"])
            if key not in essays:
                name = row.get("prompt_name") or row["assignment"]
                essays[key] = PersuadeEssay(*key, row["assignment"], name, meta=_meta(row, file))
            if row["discourse_type"] in ELEMENT_LABELS and (element := _element(row)) not in essays[key].elements:
                essays[key].elements.append(element)
    if fine_labels:
        by_id = {line["id"]: line["sentences"] for line in srsly.read_jsonl(fine_labels)}
        for essay in essays.values():
            essay.fine_labels = by_id.get(essay.id)
    return list(essays.values())


def split_persuade(essays: list[PersuadeEssay], held_out: Path) -> dict[str, list[PersuadeEssay]]:
    """Train, dev and test, given a JSON file with the ids of the last two."""
    part_of = {id: part for part, ids in srsly.read_json(held_out).items() for id in ids}
    return {part: [e for e in essays if part_of.get(e.id, "train") == part] for part in ("train", "dev", "test")}


def persuade_records(essays: Iterable[PersuadeEssay]) -> Iterable[Record]:
    """Gold records. The owners' labels and ratings keep their credit; refinements are model-labelled."""
    for essay in essays:
        paragraphs = segment(essay.text)
        candidates = [[essay.candidates_at(bounds) for bounds in sentences] for sentences in paragraphs]
        # Roles are not annotated, so they follow from the labels; an unjudged sentence does not vote.
        roles = paragraph_roles([[c[0] for c in group if 0 < len(c) <= len(SUPPORT)] for group in candidates])
        record: Record = {
            "format": FORMAT,
            "id": essay.id,
            "prompt": essay.prompt,
            "text": essay.text,
            "meta": {"prompt_name": essay.prompt_name, **essay.meta},
            "sentences": [],
            "paragraphs": [],
        }
        for sentences, labels, role in zip(paragraphs, candidates, roles, strict=True):
            record["sentences"] += map(_sentence, sentences, labels)
            start, end = sentences[0][0], sentences[-1][1]
            score = essay.rating_at((start, end))
            record["paragraphs"].append(
                {"start": start, "end": end, "role": role, "score": score, "source": "PERSUADE"}
            )
        yield record


def _sentence(bounds: Bounds, candidates: tuple[str, ...]) -> dict[str, Any]:
    return gold_sentence(bounds, candidates, "PERSUADE" if candidates in ELEMENT_LABELS.values() else "model-labelled")


def _rows(path: Path) -> Iterator[dict[str, str]]:
    opener: Any = gzip.open if path.suffix == ".gz" else open
    # An oversized essay is refused by name later, not by the parser.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    try:
        with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
            rows = csv.DictReader(file, strict=True)
            if missing := [name for name in _COLUMNS if name not in (rows.fieldnames or ())]:
                raise EssayError(f"{path} is not a PERSUADE file: it has no column {', '.join(missing)}.")
            for row in rows:
                if any(row[name] is None for name in _COLUMNS):
                    raise EssayError(f"{path} is cut short at line {rows.line_num}.")
                yield row
    except UnicodeDecodeError as error:
        raise EssayError(f"{path} is not in UTF-8, as PERSUADE's own file is. Save it as UTF-8.") from error
    except (csv.Error, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise EssayError(f"{path} is damaged or cut short: {error}") from error


def _meta(row: dict[str, str], file: Path) -> dict[str, str]:
    """The columns that describe the whole essay, and its part if the owners or the file's name give one."""
    in_name = re.search(r"[-_.](train|dev|test)[-_.]", file.name)
    split = row.get("competition_set") or (in_name and in_name[1])
    return {name: row[name] for name in _META if row.get(name)} | ({"split": split} if split else {})


def _element(row: dict[str, str]) -> Element:
    quoted = row["discourse_text"].strip()
    # Without a stated offset, the first occurrence is the nearest.
    stated = int(digits[0]) if (digits := re.match(r"\d+", row["discourse_start"].strip())) else 0
    found = locate(quoted, row["full_text"], stated)
    start = stated if found is None else found
    rating = _RATINGS.get(row.get("discourse_effectiveness", ""))
    return Element(start, start + len(quoted), row["discourse_type"], rating)
