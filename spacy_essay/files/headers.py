"""Find a table's header among the titles and notes that may stand above it."""

from collections.abc import Iterable
from statistics import median
from typing import NamedTuple

from .columns import is_called, is_usual

HEAD_ROWS = 40
_HEADER_WITHIN = 30
_LONGEST_NAME = 2_000


class Header(NamedTuple):
    rank: tuple[int, ...] = ()
    at: int = 0
    cells: tuple[str, ...] = ()

    @property
    def known(self) -> int:
        return self.rank[0] if self.rank else 0


def find_header(rows: list[list[str]], wanted: Iterable[str] = ()) -> Header:
    """The row with the most known names; failing that, the first that is shaped like those below it."""
    wanted = list(wanted)
    filled = {at: count for at, cells in enumerate(rows) if (count := sum(bool(cell.strip()) for cell in cells))}
    headers = []
    for at in filled:
        if at < _HEADER_WITHIN:
            cells, below = rows[at], [other for other in filled if other > at]
            names = {cell.strip()[:_LONGEST_NAME] for cell in cells}
            known = sum(any(is_called(name, one) for one in wanted) or is_usual(name) for name in names)
            full = not below or 2 * filled[at] > median(filled[other] for other in below)
            even = filled[at] > 1 and 2 * sum(len(rows[other]) == len(cells) for other in below) >= len(below)
            # "Class:, 9B" is a note.
            is_note = filled[at] <= 2 and cells[0].strip().endswith(":")
            headers.append(Header((known, not is_note, full and even, full, -at, filled[at]), at, tuple(cells)))
    return max(headers, default=Header())


def distinct(header: list[str]) -> list[str]:
    """A name for every column, though its heading be blank or repeated."""
    names: dict[str, None] = {}
    for number, name in enumerate(header, start=1):
        while not name or name in names:
            name = f"{name} column {number}".strip()
        names[name] = None
    return list(names)
