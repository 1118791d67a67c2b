"""The corpus that a method without labels learns from."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import EssayError


def background_docs(get_examples: Callable[[], Iterable[Example]], nlp: Language, path: Path | None) -> Iterator[Doc]:
    """The lines of the UTF-8 file at `path` or, without one, the training essays."""
    if path is None:
        yield from (example.reference for example in get_examples())
        return
    try:
        with open(path, encoding="utf-8-sig") as lines:
            yield from (nlp.tokenizer(line) for line in lines if line.strip())
    except (OSError, UnicodeDecodeError) as error:
        raise EssayError(f"Cannot read the background {path}: it must be a UTF-8 file, one document a line.") from error
