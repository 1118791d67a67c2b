"""Essays from the files and folders that a user names."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from bs4 import UnicodeDammit

from ..errors import EssayError
from .columns import Columns
from .essay import Essay
from .jsonl import read_jsonl
from .tables import read_table


def _read_text(content: str, name: str, columns: Columns) -> Iterator[Essay]:
    yield Essay(name.rpartition(".")[0], content)


_READERS: dict[str, Callable[[str, str, Columns], Iterator[Essay]]] = {
    ".txt": _read_text,
    ".md": _read_text,
    ".csv": read_table,
    ".tsv": read_table,
    ".jsonl": read_jsonl,
}
_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")


def find_files(inputs: Iterable[Path]) -> dict[Path, str]:
    """Each file once, with the name that its essays' ids are made from."""
    files: dict[Path, str] = {}
    for path in inputs:
        if path.is_dir():
            for file in sorted(path.rglob("*")):
                parts = file.relative_to(path).parts
                if file.is_file() and not any(p.startswith((".", "~$")) or p.lower() in _CLUTTER for p in parts):
                    files.setdefault(file.resolve(), "/".join(parts))
        elif path.exists():
            files.setdefault(path.resolve(), path.name)
        else:
            raise EssayError(f"There is no file or folder {path}.")
    return files


def read_essays(files: dict[Path, str], columns: Columns) -> Iterator[Essay]:
    """Every essay in the files. A file that cannot be read gives one essay with `error`."""
    for path, name in files.items():
        try:
            if (reader := _READERS.get(Path(name).suffix.lower())) is None:
                raise EssayError(f"This kind of file is not read. Save it as one of {', '.join(_READERS)}.")
            yield from reader(_decode(path.read_bytes()), name, columns)
        except (EssayError, OSError) as error:
            yield Essay(name, error=getattr(error, "strerror", None) or str(error))


def _decode(data: bytes) -> str:
    content = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup if data else ""
    if content is None or "\0" in content:
        raise EssayError("The file is not text. Save it as UTF-8.")
    return content
