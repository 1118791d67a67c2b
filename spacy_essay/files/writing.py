"""Results as JSONL or CSV, written whole or not at all."""

import csv
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..corpus.record import Record
from ..errors import EssayError

_COLUMNS = (
    "id prompt relevance off_topic cohort_size structure_score structure_missing topic_words "
    "sentence_labels paragraph_roles paragraph_scores feedback error"
).split()
_FORMULA = re.compile(r"(?![-+]\d+(?:[.,]\d+)?$)(?:\s*[=+\-@]|[\t\r])")


def check_output(path: Path, suffixes: tuple[str, ...], inputs: Iterable[Path]) -> None:
    """Refuse, before any work is done, an output that cannot be written or would replace an input."""
    if path.suffix.lower() not in suffixes or path.is_dir():
        raise EssayError(f"Cannot write {path}: name a file that ends in {' or '.join(suffixes)}.")
    if path.exists() and any(file.exists() and path.samefile(file) for file in inputs):
        raise EssayError(f"{path} is one of the inputs. Write the results somewhere else.")
    check_folder(path.parent)
    if path.is_file():
        try:
            path.open("r+b").close()
        except PermissionError as error:
            raise EssayError(f"Cannot write {path}: it is read-only, or open in a program such as Excel.") from error


def check_folder(folder: Path) -> None:
    """Refuse a folder that can be neither written in nor made."""
    nearest = next((path for path in (folder, *folder.parents) if path.exists()), folder)
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise EssayError(f"Cannot write in {folder}: {nearest} is not a folder that you may change.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that takes the place of `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        scratch.touch(path.stat().st_mode if path.exists() else 0o666)
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_jsonl(path: Path, records: Iterable[Record]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        # Not srsly, which would round the numbers in users' metadata to ten places.
        file.writelines(json.dumps(record) + "\n" for record in records)


def write_csv(path: Path, records: Iterable[Record], meta_names: Iterable[str]) -> None:
    """One row an essay. The byte-order mark tells Excel that it is UTF-8."""
    meta_names = list(meta_names)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_cell, _COLUMNS + [f"meta.{name}" if name in _COLUMNS else name for name in meta_names]))
        for record in records:
            row = record | _flattened(record)
            writer.writerow(map(_cell, [*map(row.get, _COLUMNS), *map(record["meta"].get, meta_names)]))


def _flattened(record: Record) -> dict[str, str]:
    paragraphs = record.get("paragraphs", ())
    return {
        "structure_missing": ", ".join(record.get("structure_missing", ())),
        "topic_words": ", ".join(word for word, _ in record.get("topic_words", ())[:10]),
        "sentence_labels": " ".join(sentence["label"] for sentence in record.get("sentences", ())),
        "paragraph_roles": " ".join(paragraph["role"] or "none" for paragraph in paragraphs),
        "paragraph_scores": " ".join("none" if p["score"] is None else f"{p['score']:.2f}" for p in paragraphs),
        "feedback": " ".join(dict.fromkeys(item["message"] for item in record.get("feedback") or ())),
    }


def _cell(value: Any) -> Any:
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    # A spreadsheet would run text that looks like a formula.
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
