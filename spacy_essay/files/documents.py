"""The text of a file that holds one essay, or a prompt."""

from importlib import import_module
from pathlib import Path
from typing import IO

from ..errors import EssayError
from ..limits import check_essay, check_prompt
from .columns import Columns
from .kinds import DOCUMENTS, HTML, MARKDOWN, PDF, TEXT, WORD, kind_of, open_input

_READERS = {TEXT: "text", MARKDOWN: "markdown", HTML: "html", WORD: "word", PDF: "pdf"}


def read_document(file: IO[bytes], kind: str) -> str:
    module = import_module(f".readers.{_READERS[kind]}", __package__)
    text: str = getattr(module, f"read_{_READERS[kind]}")(file)
    check_essay(text)
    return text


def read_prompt(path: Path) -> str:
    try:
        with open_input(path) as file:
            if (kind := kind_of(file, path.name, Columns())) not in DOCUMENTS:
                raise EssayError(f"A prompt is read from {', '.join(DOCUMENTS)}.")
            prompt = read_document(file, kind).strip()
        if not prompt:
            raise EssayError("The prompt is empty.")
        check_prompt(prompt)
    except EssayError as error:
        raise EssayError(f"{path}: {error}") from error
    return prompt
