"""Paragraph and sentence boundaries, found in the raw text so that no tokenizer can change them."""

from .paragraphs import Bounds, find_paragraphs
from .sentences import find_sentences

__all__ = ["Bounds", "segment"]


def segment(text: str) -> list[list[Bounds]]:
    """The character bounds of each sentence, grouped by paragraph."""
    return [find_sentences(text, start, end) for start, end in find_paragraphs(text)]
