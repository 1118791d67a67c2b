"""Results in the format that a file's name asks for."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ..corpus.record import Record
from ..limits import MAX_CHARACTERS
from ..report.class_report import check_report_size, write_report
from .csv_output import write_csv
from .writing import check_output, write_jsonl
from .xlsx_output import check_columns, write_xlsx

SUFFIXES = (".html", ".xlsx", ".csv", ".jsonl")


def check_capacity(path: Path, lengths: Sequence[int], meta_names: Iterable[str]) -> None:
    """Refuse, before the essays are analysed, more than the format can hold."""
    if path.suffix.lower() == ".html":
        check_report_size(len(lengths), sum(length for length in lengths if length <= MAX_CHARACTERS))
    elif path.suffix.lower() == ".xlsx":
        check_columns(list(meta_names))


def write_results(path: Path | str, records: Iterable[Record], meta_names: Iterable[str] | None = None) -> None:
    """`meta_names` are the keys of `meta` that become columns. Without them, a table's records are read twice."""
    path = Path(path)
    check_output(path, SUFFIXES, ())
    suffix = path.suffix.lower()
    if suffix == ".html":
        write_report(path, records)
    elif suffix == ".jsonl":
        write_jsonl(path, records)
    else:
        if meta_names is None:
            records = list(records)
            meta_names = dict.fromkeys(name for record in records for name in record["meta"])
        (write_csv if suffix == ".csv" else write_xlsx)(path, records, list(meta_names))
