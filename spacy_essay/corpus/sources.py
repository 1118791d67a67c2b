"""What the readers of other corpora share: finding their files, and reading text and two-column tables."""

import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import EssayError
from ..files.readers.text import read_text


def find(path: Path, pattern: str) -> list[Path]:
    """The file itself, or the matching files in and below a folder, hidden ones apart."""
    if not path.is_dir():
        return [path]
    files = (file for file in sorted(path.rglob(pattern)) if file.is_file())
    return [file for file in files if not any(part.startswith(".") for part in file.relative_to(path).parts)]


def essay_id(file: Path, root: Path) -> str:
    return file.relative_to(root).with_suffix("").as_posix() if root.is_dir() else file.stem


def text_of(path: Path) -> str:
    with path.open("rb") as file, naming(path):
        return read_text(file)


def read_pairs(path: Path) -> dict[str, str]:
    """The second column by the first, of a table whose separator is the first tab, semicolon or comma in it."""
    text = text_of(path)
    separator = next((character for character in text if character in "\t;,"), ",")
    with naming(path):
        rows = [row for row in csv.reader(io.StringIO(text), delimiter=separator) if row]
    # A prompt may hold the separator and yet lack quotation marks.
    return {key.strip().removesuffix(".txt"): separator.join(rest).strip(separator + " ") for key, *rest in rows}


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before an error in reading it."""
    try:
        yield
    except (EssayError, csv.Error) as error:
        raise EssayError(f"{path}: {error}") from error
