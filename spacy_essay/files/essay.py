"""An essay as it comes from a file."""

from dataclasses import dataclass, field
from typing import Any

from ..errors import EssayError


@dataclass
class Essay:
    id: str
    text: str = ""
    prompt: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    error: str | None = None
    author: str | None = None

    def readable_text(self) -> str:
        if self.error:
            raise EssayError(self.error)
        if not any(map(str.isalnum, self.text)):
            raise EssayError("The essay is empty.")
        return self.text
