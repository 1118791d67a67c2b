"""Bytes into text: UTF-8, UTF-16 with a byte-order mark, or Windows-1252."""

import io
import re
from collections.abc import Generator
from contextlib import closing
from typing import IO

from bs4.dammit import EncodingDetector, UnicodeDammit

from ...errors import EssayError
from .guards import MAX_ROW_CHARACTERS, MAX_TEXT_BYTES, check_size, head_of, size_of

_BYTES_AS_THEY_ARE = "latin-1"
_HEAD_CHARACTERS = 200_000
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1f]")


def decode(data: bytes) -> str:
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or "" if data else ""


def read_text(file: IO[bytes], advice: str = "") -> str:
    check_size(size_of(file), MAX_TEXT_BYTES, advice=advice)
    text = decode(file.read())
    _check_is_text(text[:_HEAD_CHARACTERS])
    return unix_newlines(text.replace("\0", ""))


def read_head(file: IO[bytes]) -> str:
    """Enough of the text to tell its format by."""
    head: list[str] = []
    size = 0
    with closing(read_lines(file, cut=_HEAD_CHARACTERS)) as lines:
        while size < _HEAD_CHARACTERS and (line := next(lines, "")):
            head.append(line)
            size += len(line)
    return "".join(head)


def read_lines(file: IO[bytes], cut: int = MAX_ROW_CHARACTERS + 1) -> Generator[str, None, None]:
    """The lines of a file of any size, each ending in \\n. The file stays open."""
    head, marked = EncodingDetector.strip_byte_order_mark(head_of(file))
    wide = marked if marked != "utf-8" else None
    if not wide:
        _check_is_text(head.decode(_BYTES_AS_THEY_ARE))
    lines = io.TextIOWrapper(file, wide or _BYTES_AS_THEY_ARE, errors="replace")
    try:
        while line := lines.readline(cut):
            if len(line) > MAX_ROW_CHARACTERS:
                raise EssayError(f"Reading stopped at a line beyond the limit of {MAX_ROW_CHARACTERS:,} characters.")
            line = line.lstrip("\ufeff") if wide or line.isascii() else decode(line.encode(_BYTES_AS_THEY_ARE))
            yield line.replace("\0", "")
    finally:
        if not file.closed:
            lines.detach()


def unix_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _check_is_text(head: str) -> None:
    if "\0" in head and len(_CONTROL.findall(head)) > len(head) / 50:
        raise EssayError("The file is not text. Save it as UTF-8.")
