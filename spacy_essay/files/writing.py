"""Write a file whole or not at all."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..corpus.record import Record
from ..errors import EssayError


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
