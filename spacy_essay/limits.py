"""The largest input that is analysed."""

import re

from .errors import EssayError

MAX_CHARACTERS = 100_000
MAX_PROMPT_CHARACTERS = 20_000
# Left by a program that cut an emoji in two; no encoding can store it.
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def check_essay(text: str) -> None:
    _check(text, "essay", MAX_CHARACTERS)


def check_prompt(prompt: str) -> None:
    _check(prompt, "prompt", MAX_PROMPT_CHARACTERS)


def _check(text: str, what: str, limit: int) -> None:
    if len(text) > limit:
        raise EssayError(f"The {what} has {len(text):,} characters; the limit is {limit:,}.")
    if not text.isascii() and (half := _HALF_CHARACTER.search(text)):
        raise EssayError(f"The {what} is not valid Unicode: it has half of a character at {half.start():,}.")
