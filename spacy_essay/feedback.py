"""Messages about an essay, each with a stable code and the stretch of text that it points at."""

from collections.abc import Sequence
from typing import Any

from .segmentation import Bounds

MESSAGES = {
    "off-topic": "This essay seems to be about something other than the prompt.",
    "prompt-may-be-wrong": "Nearly all the essays on this prompt seem to be about something else. "
    "The prompt may be wrong: check it before acting on these results.",
    "paragraph-drifts": "This paragraph moves away from the prompt. Link it to your argument, or leave it out.",
}


def advise(off_topic: bool | None, prompt_doubtful: bool | None, drifting: Sequence[Bounds]) -> list[dict[str, Any]]:
    """A message about the whole essay points at 0:0."""
    if off_topic:
        return [_message("prompt-may-be-wrong" if prompt_doubtful else "off-topic", 0, 0)]
    return [_message("paragraph-drifts", start, end) for start, end in drifting]


def _message(code: str, start: int, end: int) -> dict[str, Any]:
    return {"code": code, "message": MESSAGES[code], "start": start, "end": end}
