"""`spacy-essay analyze`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option


def analyze(
    inputs: Annotated[list[Path], Argument(help="CSV, TSV, JSONL or text files, or folders of them.")],
    prompt: Annotated[str | None, Option(help="The prompt of every essay, in place of a prompt column.")] = None,
    model: Annotated[str, Option(help="A pipeline's package name or folder.")] = "spacy_essay",
    output: Annotated[Path | None, Option("--output", "-o", help="A .jsonl or .csv file for the results.")] = None,
    text_column: Annotated[str | None, Option(help="The column with the essays.")] = None,
    id_column: Annotated[str | None, Option(help="The column that names each essay.")] = None,
    prompt_column: Annotated[str | None, Option(help="The column with each essay's prompt.")] = None,
) -> None:
    """Analyse essays. Exits with 1 if some could not be analysed, and 2 if nothing was."""
    from ..batch import analyze_files
    from ..files.columns import Columns

    if not analyze_files(inputs, output, model, prompt, Columns(text_column, id_column, prompt_column)):
        raise Exit(1)
