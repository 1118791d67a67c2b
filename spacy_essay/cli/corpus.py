"""`spacy-essay convert` and `convert-persuade`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Folder = Annotated[Path, Option("--output", "-o", help="The folder for train.spacy, dev.spacy and test.spacy.")]
Persuade = Annotated[Path, Argument(help="PERSUADE's CSV, or a folder of persuade*.csv files, plain or gzipped.")]
HeldOut = Annotated[Path, Option(help="A JSON file with the ids of the dev and test essays.")]
FineLabels = Annotated[Path | None, Option(help="A JSONL file of RI, ED, TST and IRL labels.")]


def convert(
    corpus: Annotated[Path, Argument(help="A JSONL file of records, or a folder of them.")], output: Folder
) -> None:
    """Split a corpus into train, dev and test, for spacy train."""
    from ..corpus.converting import convert_records

    convert_records(corpus, output)


def convert_persuade(
    data: Persuade,
    output: Folder,
    held_out: HeldOut,
    fine_labels: FineLabels = None,
    extra: Annotated[Path | None, Option(help="Records to add to train.")] = None,
) -> None:
    """Turn PERSUADE into train, dev and test, for spacy train."""
    from ..corpus import converting

    converting.convert_persuade(data, output, held_out, fine_labels, extra)
