"""The largest input that is analysed."""

from .errors import EssayError

MAX_CHARACTERS = 100_000
MAX_PROMPT_CHARACTERS = 20_000


def check_essay(text: str) -> None:
    _check_length(text, "essay", MAX_CHARACTERS)


def check_prompt(prompt: str) -> None:
    _check_length(prompt, "prompt", MAX_PROMPT_CHARACTERS)


def _check_length(text: str, what: str, limit: int) -> None:
    if len(text) > limit:
        raise EssayError(f"The {what} has {len(text):,} characters; the limit is {limit:,}.")
