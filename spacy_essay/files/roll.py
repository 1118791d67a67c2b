"""The ids and pupils met so far in a run."""

import re
from collections import Counter
from pathlib import Path

_NOBODY = ("anon", "anonymous", "unknown", "none", "null", "n/a", "#n/a")
# Ana Lopez_123_assignsubmission_onlinetext
_MOODLE = re.compile(r"(?P<name>[^/]+?)_(?P<key>\d+)_assignsubmission_")
# 1234-56789 - Ana Lopez - Jan 5, 2026 1011 AM - essay.docx
_BRIGHTSPACE = re.compile(r"(?P<key>\d+)-\d+ ?- ?(?P<name>.+?) ?- ?(?:\w+ \d\d?,|\d\d? \w+,?) \d{4} ")
# lopezana_LATE_1234_567890_essay.docx
_CANVAS = re.compile(r"(?P<name>[^\W\d_A-Z]+)_(?:LATE_)?(?P<key>\d+)_(?:\d{4,}_|text\.html$)")


def names_pupil(folder: str) -> bool:
    return bool(_MOODLE.match(folder) or _BRIGHTSPACE.match(folder))


def is_somebody(name: str) -> bool:
    return any(map(str.isalnum, name)) and name.strip().lower() not in _NOBODY


class Roll:
    def __init__(self) -> None:
        self._ids: Counter[str] = Counter()
        self._spellings: dict[str, str] = {}
        self._first_keys: dict[tuple[str, str], str] = {}

    def __contains__(self, id: str) -> bool:
        return id in self._ids

    def typed_id(self, id: str) -> str:
        self._ids[id] += 1
        return id

    def new_id(self, wanted: str) -> str:
        """`wanted`, with a number after it if it is taken."""
        id = wanted
        while id in self._ids:
            self._ids[wanted] += 1
            id = f"{wanted} ({self._ids[wanted]})"
        return self.typed_id(id)

    def author(self, name: str, key: str, scope: str) -> str:
        """One name for one pupil. Within a scope, a key such as an e-mail address tells namesakes apart."""
        name = " ".join(name.split())
        name = self._spellings.setdefault(name.casefold(), name)
        if not key or self._first_keys.setdefault((scope, name), key.casefold()) == key.casefold():
            return name
        return self._spellings.setdefault(f"{name} ({key})".casefold(), f"{name} ({key})")

    def author_of_file(self, name: str, source: Path) -> str | None:
        """The pupil, where a learning platform has put them in a file's path. `source` is the file, or its zip."""
        # Canvas's names look like many a teacher's own, so they count only under the name of its download.
        from_canvas = any(part.startswith("submissions") for part in (*source.parts[-2:], *name.split("/")))
        platforms = (_MOODLE, _BRIGHTSPACE, _CANVAS) if from_canvas else (_MOODLE, _BRIGHTSPACE)
        parts = name.split("/")
        for at, part in enumerate(parts):
            if match := next(filter(None, (platform.match(part) for platform in platforms)), None):
                pupil = match["name"].replace("_", " ")
                # Moodle numbers pupils afresh in each assignment, and hides their names for blind marking.
                if pupil == "Participant":
                    return f"{pupil} {match['key']}"
                return self.author(pupil, match["key"], "/".join(parts[:at]) if match.re is _MOODLE else "")
        return None
