"""The `spacy-essay` command. It only parses arguments, and imports the rest once a command runs."""

import sys

import typer

from ..errors import EssayError
from . import doccano
from .analyze import analyze
from .corpus import convert, convert_persuade
from .evaluate import evaluate
from .project import adapt, new_project, original_encoder

app = typer.Typer(
    help="Read English essays: relevance to the prompt, sentence roles and paragraph scores.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    # A traceback with local variables would print essays.
    pretty_exceptions_enable=False,
)
for command in (analyze, evaluate, convert, new_project, convert_persuade, adapt, original_encoder):
    app.command()(command)
app.add_typer(doccano.app, name="doccano")


def main() -> None:
    # A name that the terminal cannot show must not stop the run.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="spacy-essay")
    except (EssayError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
