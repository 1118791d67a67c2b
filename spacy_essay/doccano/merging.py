"""Put filled-in spreadsheets into a corpus."""

import copy
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

from ..corpus.record import Record, is_gold
from ..errors import EssayError
from ..files.columns import plain
from ..files.reading import find_files
from ..files.tables import read_rows
from ..labels import LABELS, ROLES
from .importing import Imported
from .problems import Problem
from .sheets import DISCUSSION_COLUMNS, SCORE_COLUMNS, essay_key
from .voting import DISCUSSION, DISPUTED, majority

_KEY = re.compile(r"(k[0-9a-f]{12})(?: (\d+) (\d+))?")
_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
_CHOICES: dict[str, Mapping[str, Any]] = {
    "off_topic": _YES_OR_NO,
    "role": {role: role for role in ROLES},
    "decision": {label.lower(): label for label in LABELS},
}
_ANSWERS = (*_CHOICES, "score")

# For one essay: by column, start and end, each rater's answer.
_Answers = dict[tuple[str, int, int], dict[str, Any]]


def merge_sheets(
    records: Iterable[Record], paths: Iterable[Path | str], scale: tuple[float, float] = (0.0, 1.0)
) -> Imported:
    """Each sheet's rater is the name of its file. Scores are averaged; for the rest, the majority wins."""
    merged = Imported(copy.deepcopy(list(records)))
    essays = {essay_key(record): record for record in merged.records}
    answers: dict[str, _Answers] = defaultdict(lambda: defaultdict(dict))
    files = sheet_files(paths)
    for file in files:
        rater = (
            file.stem if [other.stem for other in files].count(file.stem) == 1 else f"{file.parent.name}/{file.name}"
        )
        for row in sheet_rows(file):
            if any(row.get(column) for column in _ANSWERS):
                merged.problems += _take(row, rater, essays, answers, scale)
    for key, given in answers.items():
        for (column, start, end), votes in sorted(given.items()):
            if obstacle := _apply(essays[key], column, start, end, votes):
                kind, message = obstacle
                merged.problems.append(Problem(kind, str(essays[key].get("id")), message, None, start, end))
    return merged


def sheet_files(paths: Iterable[Path | str]) -> list[Path]:
    """Of a folder's files, only the tables count."""
    return [
        file
        for path in map(Path, paths)
        for file in find_files([path])
        if not path.is_dir() or file.suffix.lower() in (".xlsx", ".csv", ".tsv")
    ]


def sheet_rows(file: Path) -> list[dict[str, str]]:
    columns = {plain(column): column for column in (*SCORE_COLUMNS, *DISCUSSION_COLUMNS)}
    rows = [
        {columns[plain(name)]: cell.strip() for name, cell in row.items() if plain(name) in columns}
        for row in read_rows(file, columns.values())
    ]
    if rows and ("key" not in rows[0] or rows[0].keys().isdisjoint(_ANSWERS)):
        raise EssayError(f"{file} is no score or discussion sheet: it needs the column key, and one that is filled in.")
    return rows


def _take(
    row: Mapping[str, str],
    rater: str,
    essays: Mapping[str, Record],
    answers: dict[str, _Answers],
    scale: tuple[float, float],
) -> list[Problem]:
    place = " ".join(filter(None, (row.get("essay"), row.get("part")))) or "a row"
    if not (key := _KEY.fullmatch(row["key"])):
        return [Problem("unreadable", place, f"its key {row['key']!r} was changed", rater)]
    if key[1] not in essays:
        return [Problem("not in the corpus", place, "the essay is unconfirmed, or its text was edited", rater)]
    problems, record = [], essays[key[1]]
    for column in (column for column in _ANSWERS if row.get(column)):
        whole = column == "off_topic" or not key[2]
        start, end = (0, len(record["text"])) if whole else (int(key[2]), int(key[3]))
        try:
            if column != "off_topic" and (whole or not start < end <= len(record["text"])):
                raise ValueError("belongs on the row of a paragraph")
            value = _parsed(column, row[column], scale)
            if answers[key[1]][column, start, end].setdefault(rater, value) != value:
                raise ValueError("contradicts another row")
        except ValueError as error:
            problems.append(Problem("unreadable", place, f"the {column} {row[column]!r} {error}", rater, start, end))
    return problems


def _parsed(column: str, cell: str, scale: tuple[float, float]) -> Any:
    if column in _CHOICES:
        if cell.lower() not in _CHOICES[column]:
            raise ValueError(f"is none of {', '.join(_CHOICES[column])}")
        return _CHOICES[column][cell.lower()]
    # One mistyped score would stretch the scale that the scorer learns.
    if not re.fullmatch(r"-?\d*[.,]?\d+", cell) or not scale[0] <= (score := float(cell.replace(",", "."))) <= scale[1]:
        raise ValueError(f"is not a number from {scale[0]:g} to {scale[1]:g}; --scale sets another range")
    return score


def _apply(record: Record, column: str, start: int, end: int, votes: dict[str, Any]) -> tuple[str, str] | None:
    """Returns the kind and the message of a problem, if there is one."""
    if column == "decision":
        sentence = next((s for s in record.get("sentences", ()) if (s["start"], s["end"]) == (start, end)), None)
        if sentence is None or len(set(votes.values())) > 1:
            return "unplaced", f"the decisions {votes} differ, or the sentence's bounds have changed since"
        for stale in ("candidates", "suggested_by"):
            sentence.pop(stale, None)
        sentence |= {"label": majority(votes)[0], "source": DISCUSSION}
        return None
    holder = record if column == "off_topic" else _paragraph(record, start, end)
    if holder is None:
        return "unplaced", "the corpus has other paragraph bounds here"
    votes = holder[f"{column}_votes"] = holder.get(f"{column}_votes", {}) | votes
    holder[column], source = (fmean(votes.values()), None) if column == "score" else majority(votes)
    if column == "off_topic":
        record["off_topic_source"] = source
    else:
        holder["source"] = "+".join(sorted({*holder.get("role_votes", ()), *holder.get("score_votes", ())}))
    return (DISPUTED, f"the raters differ on {column}: {votes}") if holder[column] is None else None


def _paragraph(record: Record, start: int, end: int) -> dict[str, Any] | None:
    """The gold paragraph with these bounds, which takes the place of a predicted one."""
    paragraphs = record.get("paragraphs", [])
    met = [p for p in paragraphs if p["start"] < end and start < p["end"] and is_gold(record, p.get("source"))]
    if met:
        return met[0] if (met[0]["start"], met[0]["end"]) == (start, end) else None
    new = {"start": start, "end": end, "role": None, "score": None}
    others = (p for p in paragraphs if p["end"] <= start or end <= p["start"])
    record["paragraphs"] = sorted([*others, new], key=lambda paragraph: paragraph["start"])
    return new
