"""A script that gives the lines of each PDF sent to it. PDFium cannot be interrupted, so it has its own process.

Arguments: the limits on pages, characters and memory. In: a length in eight bytes, then a PDF. Out: a line of JSON.
"""

import ctypes
import json
import sys
from collections.abc import Iterator
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_LINE_END_HYPHEN = ("\x02", "\ufffe")


def read(data: bytes, max_pages: int, max_characters: int) -> dict[str, Any]:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        return {"trouble": "password" if error.err_code == raw.FPDF_ERR_PASSWORD else "corrupt"}
    with document:
        if len(document) > max_pages:
            return {"trouble": "pages"}
        pages = []
        for page in document:
            characters = page.get_textpage()
            max_characters -= characters.count_chars()
            if max_characters < 0:
                return {"trouble": "length"}
            _, bottom, _, top = page.get_bbox()
            pages.append({"top": top, "bottom": bottom, "pictured": _pictured(page), "lines": [*_lines(characters)]})
            page.close()
        return {"pages": pages}


def _pictured(page: pdfium.PdfPage) -> float:
    """The share of the page that pictures cover."""
    boxes = (picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return area / (page.get_width() * page.get_height())


def _lines(characters: pdfium.PdfTextPage) -> Iterator[dict[str, Any]]:
    text = [chr(min(raw.FPDFText_GetUnicode(characters, at), sys.maxunicode)) for at in range(characters.count_chars())]
    start = 0
    for at, character in enumerate([*text, "\n"]):
        if character == "\n" or character in _LINE_END_HYPHEN:
            line = "".join(text[start:at]).rstrip("\r") + ("" if character == "\n" else "-")
            if line.strip():
                yield _measured(characters, line, start)
            start = at + 1


def _measured(characters: pdfium.PdfTextPage, line: str, start: int) -> dict[str, Any]:
    first, last = start + len(line) - len(line.lstrip()), start + len(line.rstrip()) - 1
    word = line.split(maxsplit=1)[0]
    # A line may break after a hyphen or a dash.
    unbroken = next((at for at, character in enumerate(word) if character in "-–—/"), len(word) - 1)
    left = characters.get_charbox(first, loose=True)[0]
    # The middle of a line is least likely to be a bullet, a large initial or a footnote mark.
    inked = [at for at, character in enumerate(line, start) if not character.isspace()]
    middle = inked[len(inked) // 2]
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(characters, middle, x, y)
    raw.FPDFText_GetMatrix(characters, middle, matrix)
    return {
        "text": line.lstrip().encode("utf-16", "surrogatepass").decode("utf-16", "replace"),
        "left": left,
        "right": characters.get_charbox(last, loose=True)[2],
        "first_word": characters.get_charbox(first + unbroken, loose=True)[2] - left,
        "baseline": y.value,
        "size": raw.FPDFText_GetFontSize(characters, middle) * abs(complex(matrix.c, matrix.d)),
    }


def serve(max_pages: int, max_characters: int, max_memory: int) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (max_memory, max_memory))
    while length := sys.stdin.buffer.read(8):
        data = sys.stdin.buffer.read(int.from_bytes(length))
        try:
            answer = read(data, max_pages, max_characters)
        except pdfium.PdfiumError:
            answer = {"trouble": "corrupt"}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    serve(*map(int, sys.argv[1:]))
