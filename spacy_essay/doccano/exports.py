"""Read doccano's exports: zips and JSONL files, shared or with a file for each user."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from ..corpus.record import parse_line, read_corpus
from ..errors import EssayError
from ..files.readers.text import read_lines
from ..files.reading import find_files
from .copies import Copy, record_copies, row_copies
from .problems import Problem

_SHARED = "all"
# doccano files pre-filled spans under the user who uploaded them, and this is its first user.
_UPLOADER = "admin"
_MAX_UNPACKED = 2**30


def read_exports(paths: Iterable[Path], problems: list[Problem]) -> list[Copy]:
    """The annotator of a shared export is the name of its file."""
    files = [file for file in find_files(paths) if file.suffix.lower() in (".zip", ".jsonl", ".json")]
    if not files:
        raise EssayError("There is no export to read: name .zip or .jsonl files, or a folder of them.")
    stems = Counter(file.stem for file in files)
    copies = []
    for file in files:
        name = file.parent.name if file.stem == _SHARED or stems[file.stem] > 1 else file.stem
        if file.suffix.lower() == ".zip":
            copies += read_zip(file, name, file.name, problems)
        elif _is_corpus(file):
            copies += (copy for record in read_corpus(file) for copy in record_copies(record, name))
        else:
            with file.open("rb") as content:
                copies += _read_rows(content, name, file.name, problems)
    return copies


def read_zip(file: Path | IO[bytes], shared_name: str, place: str, problems: list[Problem]) -> list[Copy]:
    copies = []
    try:
        with zipfile.ZipFile(file) as archive:
            members = [m for m in archive.infolist() if _is_export(PurePosixPath(m.filename))]
            if not members:
                raise EssayError(f"{place} holds no .jsonl file. Export the project as JSONL.")
            if sum(member.file_size for member in members) > _MAX_UNPACKED:
                raise EssayError(f"{place} unpacks to more than the limit of 1 GiB.")
            for member in members:
                path = PurePosixPath(member.filename)
                name = path.parent.name or shared_name if path.stem == _SHARED else path.stem
                with archive.open(member) as content:
                    copies += _read_rows(content, name, f"{place}/{path}", problems)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise EssayError(f"{place} cannot be unpacked ({error}). Download it again.") from error
    if len({copy.annotator for copy in copies if copy.spans}) > 1:
        for copy in copies:
            copy.prefilled = copy.annotator == _UPLOADER and copy.notes is None
    return copies


def _read_rows(content: IO[bytes], annotator: str, name: str, problems: list[Problem]) -> list[Copy]:
    copies: list[Copy] = []
    for number, line in enumerate(_lines(content, name), start=1):
        if line.strip():
            place = f"{name}, line {number}"
            try:
                copies += list(row_copies(parse_line(line, place), annotator, place))
            except EssayError as error:
                problems.append(Problem("unreadable", place, str(error).removeprefix(f"{place} ")))
    return copies


def _lines(content: IO[bytes], name: str) -> Iterator[str]:
    try:
        # Not splitlines: doccano writes U+2028 raw.
        yield from read_lines(content)
    except EssayError as error:
        raise EssayError(f"{name}: {error}") from error


def _is_export(path: PurePosixPath) -> bool:
    return path.suffix.lower() in (".jsonl", ".json") and not path.name.startswith("._")


def _is_corpus(file: Path) -> bool:
    with file.open("rb") as content:
        first = next(filter(str.strip, _lines(content, file.name)), "")
    try:
        row = parse_line(first, file.name)
    except EssayError:
        return False
    return "sentences" in row or "error" in row
