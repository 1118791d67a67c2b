"""The options of every command that reads a pile of essays."""

from pathlib import Path
from typing import Annotated

from typer import Option

Prompt = Annotated[str | None, Option(help="The prompt of every essay, in place of a prompt column.")]
PromptFile = Annotated[Path | None, Option(help="A document that holds that prompt.")]
TextColumn = Annotated[str | None, Option(help="The column with the essays.")]
IdColumn = Annotated[str | None, Option(help="The column that names each essay.")]
NameColumn = Annotated[str | None, Option(help="The column that names each pupil.")]
PromptColumn = Annotated[str | None, Option(help="The column with each essay's prompt.")]
Model = Annotated[str, Option(help="A pipeline's package name or folder.")]
