"""The teacher's report: one page that needs no other file and no network."""

import base64
import hashlib
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from ..corpus.record import Record
from ..errors import EssayError
from .entry import Entry
from .overview import cohorts, concerns, lacks, relevance_bins
from .rendering import write_page

MAX_ESSAYS = 5_000
MAX_CHARACTERS = 20_000_000


def check_report_size(essays: int, characters: int) -> None:
    if essays > MAX_ESSAYS or characters > MAX_CHARACTERS:
        raise EssayError(
            f"An HTML report holds up to {MAX_ESSAYS:,} essays and {MAX_CHARACTERS:,} characters, and these are more. "
            "Write .xlsx, .csv or .jsonl, or make a report for each class."
        )


def write_report(path: Path, records: Iterable[Record]) -> None:
    entries, characters = [], 0
    for record in records:
        entries.append(Entry(record))
        characters += 0 if "error" in record else len(record["text"])
        check_report_size(len(entries), characters)
    cohort_of = cohorts(entries)
    anchors = {entry: number for number, entry in enumerate(entries, start=1)}
    script = files(__package__).joinpath("templates/report.js").read_text(encoding="utf-8")
    write_page(
        path,
        "report.html",
        entries=sorted(entries, key=Entry.urgency),
        anchors=anchors,
        by_id={entry.id: entry for entry in entries},
        cohort_of=cohort_of,
        cohorts=list(dict.fromkeys(cohort_of.values())),
        bins=relevance_bins(entries),
        concerns=concerns(entries),
        lacks=lacks,
        models=list(dict.fromkeys(entry.record["model"] for entry in entries if "model" in entry.record)),
        script=script,
        # The page's policy lets this script run and no other.
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
