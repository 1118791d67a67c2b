"""`spacy-essay analyze`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from .options import IdColumn, Model, NameColumn, Prompt, PromptColumn, PromptFile, TextColumn

Elements = list[str] | None


def analyze(
    inputs: Annotated[
        list[Path], Argument(help="Documents, tables, zips or folders of them; - for standard input.", allow_dash=True)
    ],
    prompt: Prompt = None,
    prompt_file: PromptFile = None,
    output: Annotated[
        list[Path] | None, Option("--output", "-o", help="An .html, .xlsx, .csv or .jsonl file. May be repeated.")
    ] = None,
    handouts: Annotated[Path | None, Option(help="A folder for a page of advice to each pupil.")] = None,
    expect: Annotated[Elements, Option(help="An element that the task also asks for, such as concession.")] = None,
    optional: Annotated[Elements, Option(help="An element that it does not ask for, such as conclusion.")] = None,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    name_column: NameColumn = None,
    prompt_column: PromptColumn = None,
    save_cohort: Annotated[Path | None, Option(help="A .cohort file for the profile of these essays.")] = None,
    cohort: Annotated[Path | None, Option(help="A saved profile to judge late essays beside.")] = None,
    model: Model = "spacy_essay",
    jobs: Annotated[int | None, Option(min=1, help="Processes. By default, one a core for a large pile.")] = None,
) -> None:
    """Analyse essays. Exits with 1 if some could not be analysed, and 2 if nothing was."""
    # An essay's matrices are too small to share out, and idle threads would spin on the workers' cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from ..batch.command import Job, analyze_files
    from ..files.columns import Columns

    job = Job(
        inputs=inputs,
        outputs=output or [],
        handouts=handouts,
        model=model,
        prompt=prompt,
        prompt_file=prompt_file,
        columns=Columns(text_column, id_column, prompt_column, name_column),
        expect=expect or [],
        optional=optional or [],
        cohort=cohort,
        save_cohort=save_cohort,
        processes=jobs,
    )
    if not analyze_files(job):
        raise Exit(1)
