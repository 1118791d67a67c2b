"""The text of a Markdown file, without its marks."""

import re
from typing import IO

from markdown_it import MarkdownIt

from .guards import check_characters
from .html import html_text
from .text import read_text

_FRONT_MATTER = re.compile(r"\A---\n(?:\w[\w-]*:.*\n(?:[ \t-].*\n)*?){1,50}---\n")
_EMBEDDED_IMAGE = re.compile(r"data:image/\w+;base64,[\w+/=]+")
_WIDEST_WRAP = 160


def read_markdown(file: IO[bytes]) -> str:
    source = _EMBEDDED_IMAGE.sub("image", read_text(file))
    check_characters(len(source) // 2)  # Marks and addresses may make up the other half.
    # In an essay, an indented paragraph is not code and <this> is not a tag.
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("code")
    tokens = parser.parse(_FRONT_MATTER.sub("", source))
    for token in tokens:
        # Some writers end a paragraph with one line break, which Markdown would turn into a space.
        if len(token.content) > len(source) / 2 or max(map(len, token.content.split("\n"))) > _WIDEST_WRAP:
            for child in token.children or ():
                child.type = "hardbreak" if child.type == "softbreak" else child.type
    return html_text(parser.renderer.render(tokens, parser.options, {}))
