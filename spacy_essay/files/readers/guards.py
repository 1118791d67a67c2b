"""The largest files that are read, and what is said of those that cannot be."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from ...errors import EssayError
from ...limits import MAX_CHARACTERS

MB = 1_000_000
MAX_TEXT_BYTES = 30 * MB
MAX_DOCUMENT_BYTES = 100 * MB
MAX_WORD_XML_BYTES = 15 * MB
MAX_WORKBOOK_BYTES = 150 * MB
MAX_STREAM_BYTES = 2_000 * MB
MAX_ROW_CHARACTERS = 10_000_000
MAX_COLUMNS = 2_000
MAX_PARTS = 500_000
MAX_ZIP_FILES = 200_000
MAX_ZIP_DEPTH = 3
MAX_ZIP_RATIO = 300
MAX_PDF_PAGES = 200
MAX_PDF_SECONDS = 10
MAX_PDF_MEMORY = 300 * MB


def check_size(size: int, limit: int, what: str = "The file", advice: str = "") -> None:
    if size > limit:
        raise EssayError(f"{what} holds {size / MB:,.1f} MB; the limit is {limit // MB:,} MB. {advice}".strip())


def check_characters(count: int) -> None:
    """For readers that stop early, and so never learn the whole length."""
    if count > MAX_CHARACTERS:
        raise EssayError(f"The text is longer than the limit of {MAX_CHARACTERS:,} characters.")


def check_parts(count: int, what: str) -> None:
    if count > MAX_PARTS:
        raise EssayError(f"There are {count:,} {what}; the limit is {MAX_PARTS:,}.")


def size_of(file: IO[bytes]) -> int:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    return size


def head_of(file: IO[bytes], size: int = 4096) -> bytes:
    file.seek(0)
    head = file.read(size)
    file.seek(0)
    return head


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Libraries raise every sort of exception on a corrupt file."""
    try:
        yield
    except EssayError:
        raise
    except Exception as error:
        raise EssayError(f"The file is corrupt, or is not {kind}. Open it and save it again.") from error
