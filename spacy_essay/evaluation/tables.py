"""A table of figures, for the terminal or as Markdown."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import rich.table
from rich import box
from rich.console import Console
from rich.text import Text

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


class Table(NamedTuple):
    """A cell is text, a count, a figure, an `Estimate` or None."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    note: str = ""

    def show(self) -> None:
        table = rich.table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for at, name in enumerate(self.header):
            table.add_column(Text(cell_text(name)), justify="left" if self.is_text(at) else "right", overflow="fold")
        for row in self.rows:
            table.add_row(*(Text(cell_text(cell, "\n")) for cell in row))
        console = Console()
        console.print(Text(f"\n{cell_text(self.title)}", "bold"), table)
        if self.note:
            console.print(Text(cell_text(self.note), "dim"))

    def markdown(self) -> str:
        rows = [self.header, ["---"] * len(self.header), *self.rows]
        return "\n".join("| " + " | ".join(cell_text(cell).replace("|", r"\|") for cell in row) + " |" for row in rows)

    def is_text(self, column: int) -> bool:
        return any(isinstance(row[column], str) and row[column] for row in self.rows)


def cell_text(cell: Any, before_interval: str = " ") -> str:
    if isinstance(cell, dict):
        interval = "" if cell["low"] is None else f"{before_interval}({cell['low']:z.3f} to {cell['high']:z.3f})"
        return cell_text(cell["value"]) + interval
    if isinstance(cell, float):
        return f"{cell:z.3f}"
    if isinstance(cell, int):
        return f"{cell:,}"
    return "–" if cell is None else _CONTROL.sub(" ", str(cell))
