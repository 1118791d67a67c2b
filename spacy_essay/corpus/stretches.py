"""Find annotated stretches in an essay."""

from typing import Any


def locate(quoted: str, text: str, stated: int) -> int | None:
    """Where `quoted` starts. Stated offsets can be a little off, so the nearest occurrence wins."""
    found = [at for at in (text.rfind(quoted, 0, stated + len(quoted)), text.find(quoted, stated)) if at >= 0]
    return min(found, key=lambda at: abs(at - stated), default=None)


def overlap(first: tuple[Any, ...], second: tuple[Any, ...]) -> int:
    """How many characters two stretches share. Each begins with its start and end."""
    return int(max(0, min(first[1], second[1]) - max(first[0], second[0])))
