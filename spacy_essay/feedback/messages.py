from collections.abc import Sequence

from ..segmentation import Bounds
from .codes import Message, message


def advise(off_topic: bool | None, prompt_doubtful: bool | None, drifting: Sequence[Bounds]) -> list[Message]:
    if off_topic:
        return [message("prompt-may-be-wrong" if prompt_doubtful else "off-topic")]
    return [message("paragraph-drifts", start, end) for start, end in drifting]
