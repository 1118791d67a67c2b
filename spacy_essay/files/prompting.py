"""One prompt for a whole pile of essays."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ..corpus.record import prompt_key
from ..errors import EssayError
from ..limits import check_prompt
from .documents import read_prompt
from .essay import Essay


def with_prompt(essays: Iterable[Essay], prompt: str | None, prompt_file: Path | None) -> Iterator[Essay]:
    if prompt and prompt_file:
        raise EssayError("Give --prompt or --prompt-file, not both.")
    prompt = read_prompt(prompt_file) if prompt_file else prompt or ""
    check_prompt(prompt)
    replaced = set()
    for essay in essays:
        if prompt.strip() and essay.prompt:
            replaced.add(prompt_key(essay.prompt))
        if len(replaced) > 1:
            raise EssayError(
                "The input gives these essays different prompts, and one prompt for all would call some of them "
                "off topic. Leave out --prompt, or take the prompts out of the input."
            )
        yield replace(essay, prompt=prompt) if prompt.strip() else essay
