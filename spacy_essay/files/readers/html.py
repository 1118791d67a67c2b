"""The text of a web page, or of a cell that holds HTML, as a browser would show it."""

import re
from collections.abc import Mapping
from typing import IO

from lxml import etree

from .guards import check_characters, check_parts
from .text import read_text

_BLOCKS = frozenset(
    "address article aside blockquote caption center dd div dl dt figcaption figure footer form h1 h2 h3 h4 h5 h6 "
    "header hr li main ol p pre section table td th tr ul".split()
)
_UNSEEN = frozenset("button del iframe nav noscript rt script select style svg template title xml".split())
_HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden", re.IGNORECASE)
_PREFORMATTED = re.compile(r"white-space:\s*(?:pre|break-spaces)", re.IGNORECASE)
_SOURCE_BREAK = "\r"


def read_html(file: IO[bytes]) -> str:
    return html_text(read_text(file))


def html_text(markup: str) -> str:
    """Blocks are set apart by a blank line, and `<br>` gives a line break."""
    check_parts(markup.count("<"), "HTML tags")
    parser = etree.HTMLParser(target=_Collector(), encoding="utf-8", huge_tree=True)
    parser.feed(markup.encode() or b" ")
    text: str = parser.close()
    # Plain text that was only wrapped in a tag has nothing but its own line breaks to show its paragraphs.
    text = text.strip()
    text = text.replace(_SOURCE_BREAK, "\n" if "\n" not in text and _SOURCE_BREAK * 2 in text else " ")
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines))


class _Collector:
    """An lxml parser target: no tree is built, so depth costs nothing."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.length = 0
        self.states = [(False, False)]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        hidden, preformatted = self.states[-1]
        style = attributes.get("style", "")
        running_head = tag == "div" and attributes.get("title") in ("header", "footer")
        hidden = hidden or running_head or tag in _UNSEEN or "hidden" in attributes or bool(_HIDDEN.search(style))
        self.states.append((hidden, preformatted or tag in ("pre", "textarea") or bool(_PREFORMATTED.search(style))))
        if not hidden and (tag in _BLOCKS or tag == "br"):
            self.pieces.append("\n" if tag == "br" else "\n\n")

    def end(self, tag: str) -> None:
        hidden, _ = self.states.pop()
        if tag in _BLOCKS and not hidden:
            self.pieces.append("\n\n")

    def data(self, text: str) -> None:
        hidden, preformatted = self.states[-1]
        if not hidden:
            self.length += len(text) - sum(map(text.count, " \t\n"))
            check_characters(self.length)
            self.pieces.append(text if preformatted else text.replace("\n", _SOURCE_BREAK))

    def close(self) -> str:
        return "".join(self.pieces)
