"""Find the essay, its id and its prompt among a table's columns or an object's keys."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ..errors import EssayError
from .essay import Essay

# Within each role, a name in an earlier group wins; two names from one group are ambiguous.
_USUAL_NAMES: dict[str, list[tuple[str, ...]]] = {
    "text": [("essay", "text", "fulltext", "essaytext", "response", "answer")],
    "id": [
        ("id",),
        ("essayid", "essayidcomp", "textid"),
        ("studentid",),
        ("name",),
        ("studentname", "student", "pupil"),
    ],
    "prompt": [("prompt", "prompttext"), ("assignment",), ("question",)],
    "author": [("author",), ("name",), ("studentname", "student", "pupil"), ("studentid",), ("email",)],
}


class Columns(NamedTuple):
    """The name of the column for each role; None where it is to be found, or was not."""

    text: str | None = None
    id: str | None = None
    prompt: str | None = None
    author: str | None = None

    def matches(self, role: str, names: Iterable[str]) -> list[str]:
        wanted = getattr(self, role)
        groups: list[tuple[str, ...]] = [(_plain(wanted),)] if wanted else _USUAL_NAMES[role]
        found = ([name for name in names if _plain(name) in group] for group in groups)
        return next((group for group in found if group), [])

    def find(self, names: list[str]) -> "Columns":
        chosen = []
        for role, wanted in self._asdict().items():
            found = [wanted] if names.count(wanted) == 1 else self.matches(role, names)
            if len(found) > 1 or (not found and (wanted or role == "text")):
                problem = "More than one column could be" if found else "No column is"
                listed = ", ".join(repr(name[:40]) for name in names[:30])
                target = repr(wanted) if wanted else f"the essay's {role}"
                raise EssayError(f"{problem} {target}. The columns are {listed}. Name one with --{role}-column.")
            chosen.append(found[0] if found else None)
        return Columns(*chosen)

    def essay(self, row: Mapping[str, Any], place: str) -> Essay:
        """The essay in a row, once the columns are found. Its place in the file stands in for a missing id."""
        text, id, prompt, author = (row.get(name) if name else None for name in self)
        meta = {name: value for name, value in row.items() if name not in self[:3]}
        essay = Essay(
            place if id is None else str(id).strip() or place, meta=meta, author=str(author or "").strip() or None
        )
        if isinstance(text, str | None) and isinstance(prompt, str | None):
            essay.text, essay.prompt = text or "", (prompt or "").strip() or None
        else:
            essay.meta, essay.error = dict(row), f"{place}: the essay and its prompt must be text."
        return essay


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
