"""Read a corpus in any of the known formats as records."""

from collections.abc import Iterable
from pathlib import Path

from ..errors import EssayError
from .asap import read_asap
from .brat import read_brat
from .persuade import persuade_records, read_persuade
from .record import Record, check_record, read_corpus
from .sources import find, read_pairs
from .tags import read_tags

# A folder has the first format whose files it holds: brat's come with .txt files, and PERSUADE's with a .jsonl.
_IN_FOLDER = {"persuade": "persuade*.csv*", "records": "*.jsonl", "brat": "*.ann", "asap": "*.tsv", "tags": "*.txt"}
_BY_SUFFIX = {
    ".csv": "persuade",
    ".gz": "persuade",
    ".jsonl": "records",
    ".ann": "brat",
    ".tsv": "asap",
    ".txt": "tags",
}


def detect_format(path: Path) -> str:
    if not path.exists():
        raise EssayError(f"There is no corpus at {path}.")
    if path.is_dir():
        for name, pattern in _IN_FOLDER.items():
            if any(path.glob(pattern)) or (name in ("brat", "tags") and find(path, pattern)):
                return name
    elif path.suffix.lower() in _BY_SUFFIX:
        is_annotated = path.suffix.lower() == ".txt" and path.with_suffix(".ann").is_file()
        return "brat" if is_annotated else _BY_SUFFIX[path.suffix.lower()]
    raise EssayError(f"Cannot tell the format of {path}. Name it with --from: {', '.join(_IN_FOLDER)}.")


def input_files(path: Path, format: str) -> list[Path]:
    return list(path.glob(_IN_FOLDER[format])) if path.is_dir() else [path]


def import_corpus(
    path: str | Path,
    format: str | None = None,
    *,
    prompt: str | None = None,
    prompts: str | Path | None = None,
    fine_labels: str | Path | None = None,
    source: str | None = None,
) -> list[Record]:
    """The checked records of a corpus.

    `prompt` is that of every essay, and `prompts` a table of them by ASAP's essay set or else by essay id.
    `source` says who made the labels in brat files or inline tags.
    """
    path = Path(path)
    format = format if format and path.exists() else detect_format(path)
    if fine_labels and format != "persuade":
        raise EssayError("Fine labels are for PERSUADE alone.")
    if source and format not in ("brat", "tags"):
        raise EssayError("A source is for brat files and inline tags alone.")
    if prompt and prompts:
        raise EssayError("Give one prompt or a table of prompts, not both.")
    records = list(_read(path, format, Path(fine_labels) if fine_labels else None, source))
    if not records:
        raise EssayError(f"{path} holds no essays in the format {format}.")
    if prompts:
        _add_prompts(records, Path(prompts), format == "asap")
    return [check_record(r | {"prompt": prompt} if prompt else r, f"{path}, essay {r.get('id')}") for r in records]


def _read(path: Path, format: str, fine_labels: Path | None, source: str | None) -> Iterable[Record]:
    match format:
        case "records":
            return read_corpus(path)
        case "persuade":
            return persuade_records(read_persuade(path, fine_labels))
        case "asap":
            return read_asap(path)
        case "brat":
            return read_brat(path, source or "brat")
        case "tags":
            return read_tags(path, source or "inline tags")
    raise EssayError(f"There is no format {format!r}; the formats are {', '.join(_IN_FOLDER)}.")


def _add_prompts(records: list[Record], path: Path, by_set: bool) -> None:
    table = read_pairs(path)
    keys = [str(record["meta"].get("essay_set") if by_set else record.get("id")) for record in records]
    if not any(map(table.get, keys)):
        what = "essay set" if by_set else "essay id"
        raise EssayError(f"{path} has no prompt for any {what}. Each row needs one, such as {keys[0]}, and its prompt.")
    for key, record in zip(keys, records, strict=True):
        record["prompt"] = table.get(key) or record.get("prompt")
