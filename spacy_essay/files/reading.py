"""Essays from the files, folders and zips that a user names."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import ZipFile

from ..errors import EssayError
from .columns import Columns
from .documents import read_document
from .earlier import is_earlier_output
from .essay import Essay
from .jsonl import read_json
from .kinds import (
    DOCUMENTS,
    EXCEL,
    JSON_LINES,
    STANDARD_INPUT,
    TABLE,
    ZIP,
    check_ending,
    ending,
    kind_of,
    largest,
    open_input,
)
from .readers.archives import Allowance, list_members, unpacked
from .readers.guards import MAX_ZIP_DEPTH, parsing, size_of
from .readers.text import decode
from .roll import Roll, names_pupil
from .tables import read_table

_LOCK = ("~$", ".~lock.", "._")
_CLUTTER = re.compile(
    r"(?:^|/)(?:\.|~\$|~[^/]*\.tmp$|(?:thumbs\.db|desktop\.ini|icon\r)$|__macosx/)"
    # The pictures and styles that come with a web page.
    r"|(?:_assignsubmission_onlinetext|_files/|\.fld/).*\.(?:png|jpe?g|gif|svg|css|js|xml|thmx)$",
    re.IGNORECASE,
)


def find_files(inputs: Iterable[Path]) -> dict[Path, str]:
    """Each file once, with the name that its essays' ids are made from. `-` is standard input."""
    inputs = list(inputs)
    # Two classes may each have an ana.docx.
    several = sum(path.is_dir() or ending(path.name) == ZIP for path in inputs) > 1
    names = Counter(path.name for path in inputs)
    files: dict[Path, str] = {}
    for path in inputs:
        if path == STANDARD_INPUT:
            files[path] = "stdin"
        elif path.is_dir():
            for file, name in _walk(path):
                files.setdefault(_real(file), _named(path, name, several))
        elif not path.exists():
            raise EssayError(f"There is no file or folder {path}.")
        elif not path.name.startswith(_LOCK):
            files.setdefault(
                _real(path) if path.is_file() else path, _named(path.parent, path.name, names[path.name] > 1)
            )
    return files


def read_essays(files: dict[Path, str], columns: Columns) -> Iterator[Essay]:
    """Every essay in the files, one at a time. A file that cannot be read gives one essay with `error`."""
    roll = Roll()
    for path, name in files.items():
        yield from _Reader(path, len(files) == 1, columns, roll).essays(partial(open_input, path), name)


@dataclass
class _Reader:
    """Reads one file on disk, and whatever is zipped inside it."""

    source: Path
    alone: bool
    columns: Columns
    roll: Roll

    def essays(
        self,
        opener: Callable[[], AbstractContextManager[IO[bytes]]],
        name: str,
        allowance: Allowance | None = None,
        depth: int = 0,
    ) -> Iterator[Essay]:
        author = self.roll.author_of_file(name, self.source)
        meta = {"file": name} if author else {}
        try:
            check_ending(name)
            with opener() as file:
                kind = kind_of(file, name, self.columns)
                if kind in DOCUMENTS:
                    text = read_document(file, kind)
                    yield Essay(self._id(name, author), text, meta=meta, author=author)
                elif kind == ZIP:
                    yield from self._zipped(file, name, allowance or Allowance(size_of(file)), depth + 1)
                else:
                    read = read_table if kind in (TABLE, EXCEL) else read_json
                    yield from read(file, kind, name, self.columns, self.roll)
        except EssayError as error:
            yield Essay(self.roll.new_id(name), meta=meta, error=str(error), author=author)

    def _zipped(self, file: IO[bytes], name: str, allowance: Allowance, depth: int) -> Iterator[Essay]:
        if depth > MAX_ZIP_DEPTH:
            raise EssayError(f"Zips lie within each other beyond the limit of {MAX_ZIP_DEPTH} deep.")
        folder = "" if self.alone and depth == 1 else f"{_stem(name)}/"
        with parsing("a zip"):
            archive = ZipFile(file)
        with archive:
            members = {member: path for member, path in list_members(archive).items() if not _CLUTTER.search(path)}
            allowance.spend(list(members))
            if not members:
                raise EssayError("The zip is empty.")
            for member, path in members.items():
                yield from self.essays(
                    partial(unpacked, archive, member, largest(path)), folder + path, allowance, depth
                )

    def _id(self, name: str, author: str | None) -> str:
        """Beside ana.docx, ana.pdf keeps its ending."""
        return self.roll.new_id(author or (name if _stem(name) in self.roll else _stem(name)))


def _walk(top: Path) -> list[tuple[Path, str]]:
    """A folder that cannot be listed, and a broken link, count as files, so that they are reported."""
    found: list[Path] = []
    for folder, folders, names in os.walk(top, onerror=lambda error: found.append(Path(error.filename))):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found.extend(file for name in names if (file := Path(folder, name)).is_file() or not file.exists())
    named = [(file, file.relative_to(top).as_posix() if file != top else top.name) for file in sorted(found)]
    named = [(file, name) for file, name in named if not _CLUTTER.search(name)]
    # Results are read again only where the folder holds nothing else.
    essays = [(file, name) for file, name in named if not is_earlier_output(file)]
    return essays or [(file, name) for file, name in named if ending(name) == JSON_LINES]


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _named(folder: Path, name: str, with_folder: bool) -> str:
    above = os.path.basename(os.path.abspath(folder))
    name = f"{above}/{name}" if with_folder or names_pupil(above) else name
    return unicodedata.normalize("NFC", name if name.isascii() else decode(os.fsencode(name)))


def _stem(name: str) -> str:
    return name[: len(name) - len(ending(name))]
