"""The names of the columns, or keys, that hold an essay, its id, its prompt and its author."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..errors import EssayError

# Within each role, a name in an earlier group wins.
_USUAL_NAMES = {
    "text": ["essay text fulltext essaytext response answer onlinetext"],
    "id": ["id", "essayid essayidcomp textid", "studentid pupilid candidatenumber"],
    "prompt": ["prompt prompttext essayprompt", "assignment", "question"],
    "author": ["studentname pupilname fullname firstandlastname", "name", "student pupil author writer learner"],
    "first name": ["firstname forename givenname studentfirstname"],
    "last name": ["lastname surname familyname studentlastname"],
    "pupil key": [
        "studentid pupilid studentnumber candidatenumber idnumber sisid userid",
        "email emailaddress studentemail schoolemail username",
    ],
    "class": ["class section period"],
    "other": ["timestamp date starttime completiontime grade score"],
}
_GROUPS = {role: [frozenset(group.split()) for group in groups] for role, groups in _USUAL_NAMES.items()}
_KNOWN = frozenset(name for groups in _GROUPS.values() for group in groups for name in group)
# How a form asks for a name: "What is your name?", "Your full name (first and last)", "Name2".
_ASKING = re.compile(r"^\W*(?:please )?(?:what is |what's |enter |type |write )?your |\([^()]*\)\W*$|(?<=name)\d$")
_SHORTEST_BEGINNING = 8
_FLAGS = {"author": "name"}


class Columns(NamedTuple):
    """The columns that the user named; None where one is to be found by its usual name."""

    text: str | None = None
    id: str | None = None
    prompt: str | None = None
    author: str | None = None

    def find(self, role: str, names: list[str]) -> str | None:
        """The one column for a role, if there is any."""
        wanted = getattr(self, role)
        found = _called(wanted, names) if wanted else usual(role, names)
        if wanted and not found:
            raise unclear("No column is", role, names, wanted)
        if len(found) > 1 and (wanted or role in ("text", "prompt")):
            raise unclear("More than one column could be", role, names, wanted)
        return found[0] if found else None


class NoColumnError(EssayError):
    """A table, or one sheet of a workbook, lacks a column that is needed."""


def usual(role: str, names: Iterable[str]) -> list[str]:
    """The columns with the best of a role's usual names."""
    return next(filter(None, _by_rank(role, names)), [])


def all_usual(role: str, names: Iterable[str]) -> list[str]:
    """The columns with any of a role's usual names, the best first."""
    return [name for found in _by_rank(role, names) for name in found]


def _by_rank(role: str, names: Iterable[str]) -> Iterator[list[str]]:
    asked = role not in ("text", "prompt")
    plain_names = {name: _asked_for(name) if asked else plain(name) for name in names}
    return ([name for name, short in plain_names.items() if short in group] for group in _GROUPS[role])


def is_usual(name: str) -> bool:
    return _asked_for(name) in _KNOWN


def is_called(name: str, wanted: str) -> bool:
    """A long heading, such as a form's question, may be named by its beginning."""
    short, beginning = plain(name), plain(wanted)
    return short.startswith(beginning) if len(beginning) >= _SHORTEST_BEGINNING else short == beginning != ""


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def unclear(problem: str, role: str, names: list[str], wanted: str | None = None) -> EssayError:
    listed = ", ".join(repr(name[:40]) for name in names[:30]) + (" and more" if names[30:] else "")
    target = repr(wanted) if wanted else f"the essay's {role}"
    kind = NoColumnError if role == "text" and problem.startswith("No") else EssayError
    return kind(
        f"{problem} {target}. The columns are {listed or 'none'}. Name one with --{_FLAGS.get(role, role)}-column."
    )


def _asked_for(name: str) -> str:
    return plain(_ASKING.sub("", name[:200].lower()))


def _called(wanted: str, names: list[str]) -> list[str]:
    if wanted in names:
        return [wanted]
    return [name for name in names if plain(name) == plain(wanted)] or [n for n in names if is_called(n, wanted)]
