"""A table of figures, for the terminal or as Markdown."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import rich.table
from rich import box
from rich.console import Console
from rich.text import Text

_PIPED_WIDTH = 150
_TEXT_WIDTH = 13
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


class Table(NamedTuple):
    """A cell is text, a count, a figure, an `Estimate` or None."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    note: str = ""
    # Whether a page shades each count by its share of its row.
    shaded: bool = False

    def show(self) -> None:
        """Print it, with each interval beside its figure, below it or left out, as the terminal's width allows."""
        console = Console()
        if not console.is_terminal:
            console.width = _PIPED_WIDTH
        layouts = [(self._drawn(before), before) for before in (" ", "\n", None)]
        fitting = (layout for layout in layouts if _least_width(layout[0]) <= console.width)
        table, before_interval = next(fitting, layouts[-1])
        # Lines that the terminal wraps are better than figures cut off.
        console.width = max(console.width, _least_width(table))
        console.print(Text(f"\n{cell_text(self.title)}", "bold"), table)
        lost = before_interval is None and _least_width(table) < _least_width(layouts[0][0])
        if note := f"{self.note} {'The intervals need a wider terminal.' if lost else ''}".strip():
            console.print(Text(cell_text(note), "dim"))

    def markdown(self) -> str:
        rows = [self.header, ["---"] * len(self.header), *self.rows]
        return "\n".join("| " + " | ".join(cell_text(cell).replace("|", r"\|") for cell in row) + " |" for row in rows)

    def is_text(self, column: int) -> bool:
        return any(isinstance(row[column], str) and row[column] for row in self.rows)

    def _drawn(self, before_interval: str | None) -> rich.table.Table:
        table = rich.table.Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
        rows = [[cell_text(cell, before_interval) for cell in row] for row in self.rows]
        for at, name in enumerate(map(cell_text, self.header)):
            width = max((len(line) for row in rows for line in row[at].split("\n")), default=0)
            # Long text may wrap; figures may not.
            if (is_text := self.is_text(at)) and max(width, len(name)) > _TEXT_WIDTH:
                table.add_column(Text(name), overflow="fold")
            else:
                width = max(width, len(name) if len(name) <= 2 * _TEXT_WIDTH + 4 else _TEXT_WIDTH)
                table.add_column(Text(name), justify="left" if is_text else "right", overflow="fold", width=width)
        for row in rows:
            table.add_row(*map(Text, row))
        return table


def cell_text(cell: Any, before_interval: str | None = " ") -> str:
    if isinstance(cell, dict):
        if cell["low"] is None or before_interval is None:
            return cell_text(cell["value"])
        return f"{cell_text(cell['value'])}{before_interval}({cell['low']:z.3f} to {cell['high']:z.3f})"
    if isinstance(cell, float):
        return f"{cell:z.3f}"
    if isinstance(cell, int):
        return f"{cell:,}"
    return "–" if cell is None else _CONTROL.sub(" ", str(cell))


def _least_width(table: rich.table.Table) -> int:
    return sum((column.width or _TEXT_WIDTH) + 2 for column in table.columns) - 2
