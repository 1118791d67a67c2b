"""One page for each pupil, with their own essays and advice and nothing else."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ..corpus.record import Record
from ..errors import EssayError
from ..feedback.codes import Message
from ..files.writing import check_folder
from ..printing import printable
from .passages import Paragraph, cut_up
from .rendering import is_own_page, write_page
from .triage import advice_in, name_of

_NAME_BYTES = 100


class Sheet(NamedTuple):
    """All that a handout's template is given of an essay, so that it cannot show more."""

    prompt: str
    # About the essay as a whole; the rest of the advice is with its paragraph.
    advice: list[Message]
    paragraphs: list[Paragraph]


def check_handouts(folder: Path, other_files: Iterable[Path]) -> None:
    """Refuse, before any work is done, a folder that pupils could not safely be given files from."""
    check_folder(folder)
    place = folder.resolve()
    for file in other_files:
        if place in (file.resolve(), file.resolve().parent):
            raise EssayError(f"{file} would lie among the handouts. Give the handouts a folder of their own.")


def write_handouts(folder: Path | str, records: Iterable[Record]) -> int:
    """Returns how many files were written. An essay that could not be analysed has no advice, and is left out."""
    pupils: list[_Pupil] = []
    latest: dict[str | None, _Pupil] = {}
    for record in records:
        if "error" not in record:
            # Only an author shows that two essays are one pupil's: ids may repeat.
            author = record.get("author")
            if not author or author not in latest or not latest[author].may_have_written(record):
                latest[author] = _Pupil(name_of(record), [], {})
                pupils.append(latest[author])
            latest[author].sheets.append(_sheet(record))
            latest[author].answers[record.get("prompt")] = record["text"]
    names = _FileNames(Path(folder))
    for pupil in pupils:
        write_page(names.take(pupil.name), "handout.html", name=pupil.name, sheets=pupil.sheets)
    return len(pupils)


class _Pupil(NamedTuple):
    name: str
    sheets: list[Sheet]
    answers: dict[str | None, str]  # By prompt.

    def may_have_written(self, record: Record) -> bool:
        """A second answer to a prompt that is no draft of the first may be a namesake's, and must not reach them."""
        if (earlier := self.answers.get(record.get("prompt"))) is None:
            return True
        first, second = (set(pairwise(text.lower().split())) for text in (earlier, record["text"]))
        return 2 * len(first & second) >= min(len(first), len(second))


def _sheet(record: Record) -> Sheet:
    advice = advice_in(record)
    bounds = [{"start": p["start"], "end": p["end"]} for p in record.get("paragraphs") or ()]
    return Sheet(
        (record.get("prompt") or "").strip(),
        [note for note in advice if note["start"] == note["end"]],
        cut_up({"text": record["text"], "paragraphs": bounds}, advice),
    )


class _FileNames:
    """Names that every system accepts and tells apart, and that replace nothing but an earlier handout."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.used: Counter[str] = Counter()

    def take(self, name: str) -> Path:
        from pathvalidate import sanitize_filename

        # Without brackets, no pupil's name is another's with its count.
        plain = printable(unicodedata.normalize("NFC", name)).replace("[", "(").replace("]", ")").lstrip(". ")
        stem = sanitize_filename(plain, replacement_text="-", max_len=_NAME_BYTES).strip(". ") or "essay"
        while True:
            self.used[stem.casefold()] += 1
            count = self.used[stem.casefold()]
            path = self.folder / (f"{stem}.html" if count == 1 else f"{stem} [{count}].html")
            if not path.exists() or is_own_page(path, "handout"):
                return path
