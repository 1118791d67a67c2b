"""The result of an evaluation, for the terminal, as JSON and as a web page."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.text import Text

from ..files.writing import check_output, replacing
from ..report.rendering import write_page
from .cautions import cautions, summary
from .layout import sections
from .plots import plots
from .tables import Table, cell_text

SUFFIXES = (".json", ".html")
_TERMINAL_ROWS = 60


@dataclass(repr=False)
class Report:
    figures: dict[str, Any]

    def tables(self) -> list[Table]:
        return [table for section in sections(self.figures) for table in section.tables]

    def cautions(self) -> list[str]:
        """What a reader must know before trusting the figures."""
        return cautions(self.figures)

    def show(self) -> None:
        console = Console(soft_wrap=True)
        console.print(Text(cell_text(summary(self.figures))))
        for table in self.tables():
            if (more := len(table.rows) - _TERMINAL_ROWS) > 0:
                note = f"{more:,} more rows are in the JSON and HTML output. {table.note}"
                table = table._replace(rows=table.rows[:_TERMINAL_ROWS], note=note)
            table.show()
        for caution in self.cautions():
            console.print(Text(f"\nNote: {cell_text(caution)}", "yellow"))

    def save(self, path: str | Path) -> None:
        """Write a `.json` file of every figure, or a self-contained `.html` page."""
        path = Path(path)
        check_output(path, SUFFIXES, ())
        if path.suffix.lower() == ".json":
            with replacing(path) as scratch:
                scratch.write_text(json.dumps(self.figures, indent=1, allow_nan=False) + "\n", encoding="utf-8")
        else:
            write_page(
                path,
                "evaluation.html",
                __package__,
                summary=summary(self.figures),
                cautions=self.cautions(),
                sections=sections(self.figures),
                plots=plots(self.figures),
                cell_text=cell_text,
            )
