"""`spacy-essay doccano`."""

import os
import sys
from functools import partial
from getpass import getpass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from ..errors import EssayError
from .options import IdColumn, Model, NameColumn, Prompt, PromptColumn, PromptFile, TextColumn

if TYPE_CHECKING:
    from ..doccano import Server

app = Typer(
    help="Annotate in doccano, and turn the annotations into a corpus.", no_args_is_help=True, rich_markup_mode=None
)

Corpus = Annotated[Path, Option("--output", "-o", help="A .jsonl file for the corpus.")]
Tasks = Annotated[Path, Option("--output", "-o", help="A .jsonl file for the tasks.")]
Exports = Annotated[
    list[Path], Argument(help="doccano's .zip or .jsonl exports, imported corpora, or folders of them.")
]
Essays = Annotated[list[Path] | None, Option(help="The .essays.jsonl file that export wrote. May be repeated.")]
LabelMap = Annotated[Path | None, Option(help='A JSON file that maps another scheme, such as {"Thesis": "MC"}.')]
Confirmed = Annotated[
    bool, Option("--confirmed", help="Only approved essays were exported: untouched suggestions are gold.")
]
Only = Annotated[list[str] | None, Option("--annotator", help="Read only this annotator. May be repeated.")]
Url = Annotated[str, Option(envvar="DOCCANO_URL", help="The server's address.")]
Project = Annotated[str, Option(help="The round's name. Each annotator's project is NAME: ANNOTATOR.")]
Username = Annotated[str | None, Option(envvar="DOCCANO_USERNAME", help="An administrator; asked for if not given.")]
Timeout = Annotated[float, Option(min=0.1, help="Seconds to wait for an answer, or for a job of the worker.")]
AllowHttp = Annotated[bool, Option("--allow-http", help="Allow unencrypted http:// to another machine.")]


@app.command()
def export(
    inputs: Annotated[list[Path], Argument(help="Files or folders of essays, as for analyze.")],
    output: Tasks,
    blind: Annotated[bool, Option("--blind", help="Suggest no labels.")] = False,
    least_sure: Annotated[int | None, Option(min=1, help="Pick the N essays that the model is least sure of.")] = None,
    test_share: Annotated[
        float | None,
        Option(
            min=0, max=1, help="Set aside this share of the input as a blind test. With --least-sure N: N/4 essays."
        ),
    ] = None,
    exclude: Annotated[list[Path] | None, Option(help="Leave out the essays of this corpus. May be repeated.")] = None,
    seed: Annotated[int, Option(help="For the draw of the test share.")] = 0,
    model: Model = "spacy_essay",
    prompt: Prompt = None,
    prompt_file: PromptFile = None,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    name_column: NameColumn = None,
    prompt_column: PromptColumn = None,
) -> None:
    """Write essays as doccano tasks with suggested labels, and a label file."""
    from ..doccano.commands import export_files
    from ..files.columns import Columns

    columns, needed = (
        Columns(text_column, id_column, prompt_column, name_column),
        model if least_sure or not blind else None,
    )
    choices = {"blind": blind, "least_sure": least_sure, "test_share": test_share, "seed": seed}
    _finish(export_files(inputs, output, needed, prompt, prompt_file, columns, exclude or (), **choices))


@app.command("import")
def import_(
    exports: Exports,
    output: Corpus,
    essays: Essays = None,
    label_map: LabelMap = None,
    confirmed: Confirmed = False,
    annotators: Only = None,
    python_offsets: Annotated[
        bool, Option("--python-offsets", help="The spans were made by a script that counts an emoji as one.")
    ] = False,
) -> None:
    """Turn doccano's exports into a corpus. Exits with 1 if some labels could not be used."""
    from ..doccano.commands import import_files

    choices = {"confirmed": confirmed, "annotators": annotators or (), "python_offsets": python_offsets}
    _finish(import_files(exports, output, essays or (), label_map, **choices))


@app.command()
def push(
    tasks: Annotated[Path, Argument(help="The tasks that export or adjudicate wrote.")],
    url: Url,
    project: Project,
    annotators: Annotated[list[str], Option("--annotator", help="A doccano user. Repeat it, or part names by commas.")],
    per_essay: Annotated[int | None, Option(min=1, help="Share the essays out, each to this many annotators.")] = None,
    username: Username = None,
    timeout: Timeout = 20,
    allow_http: AllowHttp = False,
) -> None:
    """Put tasks on a server, in a project for each annotator. The password is DOCCANO_PASSWORD, or is asked for."""
    from ..doccano.commands import push_file

    names = [name for given in annotators for name in given.replace(",", " ").split()]
    push_file(partial(_log_in, url, username, timeout, allow_http), tasks, project, names, per_essay)


@app.command()
def pull(
    url: Url,
    project: Project,
    output: Corpus,
    essays: Essays = None,
    label_map: LabelMap = None,
    unconfirmed: Annotated[
        bool, Option("--unconfirmed", help="Also unconfirmed essays, whose unchanged suggestions stay predictions.")
    ] = False,
    username: Username = None,
    timeout: Timeout = 20,
    allow_http: AllowHttp = False,
) -> None:
    """Collect the confirmed essays as a corpus. The password is DOCCANO_PASSWORD, or is asked for."""
    from ..doccano.commands import pull_file

    log_in = partial(_log_in, url, username, timeout, allow_http)
    _finish(pull_file(log_in, project, output, essays or (), label_map, unconfirmed))


@app.command()
def agreement(
    inputs: Exports,
    output: Annotated[Path | None, Option("--output", "-o", help="A .json file for the figures.")] = None,
    label_map: LabelMap = None,
    confirmed: Confirmed = False,
    annotators: Only = None,
) -> None:
    """Measure Cohen's kappa, Krippendorff's alpha, agreement on each label, and confusions."""
    from ..doccano.commands import report_agreement

    _finish(report_agreement(inputs, output, label_map, confirmed=confirmed, annotators=annotators or ()))


@app.command()
def adjudicate(
    corpus: Annotated[Path, Argument(help="The corpus that import or pull wrote.")],
    output: Tasks,
    discussion: Annotated[Path | None, Option(help="The sheet of splits; discussion.xlsx beside the tasks.")] = None,
) -> None:
    """Write disagreements as blind tasks for a third annotator, and list three-way splits for discussion."""
    from ..doccano.commands import adjudicate_file

    adjudicate_file(corpus, output, discussion)


@app.command()
def sheet(
    essays: Annotated[Path, Argument(help="The .essays.jsonl file that export wrote, or a corpus.")],
    outputs: Annotated[list[Path], Option("--output", "-o", help="RATER.xlsx. Repeat it for each rater.")],
) -> None:
    """Write a spreadsheet for paragraph scores and off-topic judgements."""
    from ..doccano.commands import write_sheets

    write_sheets(essays, outputs)


@app.command()
def merge(
    corpus: Annotated[Path, Argument(help="The corpus that import or pull wrote.")],
    sheets: Annotated[list[Path], Argument(help="Filled-in score and discussion sheets, or a folder of them.")],
    output: Corpus,
    scale: Annotated[tuple[float, float], Option(help="The lowest and the highest paragraph score.")] = (0, 1),
) -> None:
    """Put scores, off-topic judgements and the decisions of a discussion into a corpus."""
    from ..doccano.commands import merge_files

    _finish(merge_files(corpus, sheets, output, scale))


def _log_in(url: str, username: str | None, timeout: float, allow_http: bool) -> "Server":
    """There is no option for the password, which would stand in the shell's history and the list of processes."""
    from ..doccano.server import Server, checked_url

    url, password = checked_url(url, allow_http), os.environ.get("DOCCANO_PASSWORD")
    if not (username and password) and not sys.stdin.isatty():
        raise EssayError("Set DOCCANO_USERNAME and DOCCANO_PASSWORD, or run this in a terminal to be asked for them.")
    username = username or input(f"User at {url}: ")
    return Server(url, username, password or getpass(), timeout=timeout, allow_http=allow_http)


def _finish(is_whole: bool) -> None:
    if not is_whole:
        raise Exit(1)
