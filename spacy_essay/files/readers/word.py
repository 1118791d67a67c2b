"""The text of a Word file, as it would read with every tracked change accepted."""

from collections.abc import Iterator
from typing import IO, Any

import docx
from docx.oxml.ns import qn

from ...errors import EssayError
from .archives import check_office_file
from .guards import MAX_DOCUMENT_BYTES, MAX_WORD_XML_BYTES, check_parts, parsing

_PARAGRAPH, _RUN, _CONTROL, _VALUE = map(qn, ("w:p", "w:r", "w:sdt", "w:val"))
_TEXTS = {qn("w:t"), qn("m:t")}
_CHARACTERS = {qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:tab"): "\t", qn("w:ptab"): "\t", qn("w:noBreakHyphen"): "-"}
_REMOVED = {qn("w:del"), qn("w:moveFrom")}
# Properties hold tab stops, and a fallback repeats a text box for older versions of Word.
_UNREAD = {*_REMOVED, qn("w:pPr"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"}
_PARAGRAPH_MARK = f"{qn('w:pPr')}/{qn('w:rPr')}/*"
_HIDDEN = f"{qn('w:rPr')}/{qn('w:vanish')}"
_PLACEHOLDER = f"{qn('w:sdtPr')}/{qn('w:showingPlcHdr')}"


def read_word(file: IO[bytes]) -> str:
    with parsing("a Word document"):
        check_office_file(file, MAX_DOCUMENT_BYTES, MAX_WORD_XML_BYTES)
        body = docx.Document(file).element.body
        check_parts(int(body.xpath("count(.//*)")), "XML elements in the document")
        paragraphs = "".join(_pieces(body)).split("\0")
    text = "\n\n".join(filter(None, map(str.strip, paragraphs)))
    if not text and body.xpath(".//w:drawing | .//w:pict"):
        raise EssayError("The document holds pictures but no text. Ask for a typed essay.")
    return text


def _pieces(parent: Any) -> Iterator[str]:
    """python-docx's own `text` leaves out insertions, tables and text boxes. NUL ends a paragraph."""
    boxes = []
    for element in parent:
        if element.tag in _TEXTS:
            yield element.text or ""
        elif element.tag in _CHARACTERS:
            yield _CHARACTERS[element.tag]
        elif parent.tag == _PARAGRAPH and element.find(f".//{_PARAGRAPH}") is not None:
            boxes.append(element)
        elif _is_shown(element):
            yield from _pieces(element)
    if parent.tag == _PARAGRAPH and not any(mark.tag in _REMOVED for mark in parent.iterfind(_PARAGRAPH_MARK)):
        yield "\0"
    # A text box is anchored anywhere in a paragraph, even in mid-word, so it is read after it.
    for box in filter(_is_shown, boxes):
        yield from _pieces(box)


def _is_shown(element: Any) -> bool:
    if element.tag in (_RUN, _CONTROL):
        switch = element.find(_HIDDEN if element.tag == _RUN else _PLACEHOLDER)
        return switch is None or switch.get(_VALUE) in ("0", "false", "off")
    return element.tag not in _UNREAD
