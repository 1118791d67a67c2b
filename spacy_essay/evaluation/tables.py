"""A table of figures, for the terminal or as Markdown."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import rich.table
from rich import box
from rich.console import Console, JustifyMethod
from rich.text import Text

_PIPED_WIDTH = 150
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
        console = Console()
        if not console.is_terminal:
            console.width = _PIPED_WIDTH
        table = self._drawn(" ")
        if console.measure(table, options=console.options.update_width(10_000)).maximum > console.width:
            table = self._drawn("\n")
        console.print(Text(f"\n{cell_text(self.title)}", "bold"), table)
        if self.note:
            console.print(Text(cell_text(self.note), "dim"))

    def markdown(self) -> str:
        rows = [self.header, ["---"] * len(self.header), *self.rows]
        return "\n".join("| " + " | ".join(cell_text(cell).replace("|", r"\|") for cell in row) + " |" for row in rows)

    def is_text(self, column: int) -> bool:
        return any(isinstance(row[column], str) and row[column] for row in self.rows)

    def _drawn(self, before_interval: str) -> rich.table.Table:
        table = rich.table.Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
        for at, name in enumerate(self.header):
            is_text = self.is_text(at)
            cells = [cell_text(row[at], before_interval) for row in self.rows]
            # Names may wrap; figures may not.
            width = None if is_text else max((len(line) for cell in cells for line in cell.split("\n")), default=1)
            justify: JustifyMethod = "left" if is_text else "right"
            table.add_column(Text(cell_text(name)), justify=justify, overflow="fold", min_width=width)
        for row in self.rows:
            table.add_row(*(Text(cell_text(cell, before_interval)) for cell in row))
        return table


def cell_text(cell: Any, before_interval: str = " ") -> str:
    if isinstance(cell, dict):
        interval = "" if cell["low"] is None else f"{before_interval}({cell['low']:z.3f} to {cell['high']:z.3f})"
        return cell_text(cell["value"]) + interval
    if isinstance(cell, float):
        return f"{cell:z.3f}"
    if isinstance(cell, int):
        return f"{cell:,}"
    return "–" if cell is None else _CONTROL.sub(" ", str(cell))
