"""The messages that depend on the rest of the cohort."""

from collections.abc import Iterable, Sequence

from ..segmentation import Bounds
from .codes import Message, message

_SCREENED = ("off-topic", "prompt-may-be-wrong", "paragraph-drifts", "near-duplicate")


def screened(
    feedback: Iterable[Message],
    off_topic: bool | None,
    prompt_doubtful: bool | None,
    drifting: Sequence[Bounds],
    same_as: str | None = None,
) -> list[Message]:
    """The feedback with those messages replaced. `same_as` names another author's essay that is nearly the same."""
    first = [message("prompt-may-be-wrong" if prompt_doubtful else "off-topic")] if off_topic else []
    if same_as is not None:
        first.append(message("near-duplicate") | {"other": same_as})
    last = [] if off_topic else [message("paragraph-drifts", start, end) for start, end in drifting]
    return [*first, *(item for item in feedback if item["code"] not in _SCREENED), *last]
