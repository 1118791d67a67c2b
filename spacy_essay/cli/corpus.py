"""`spacy-essay convert` and `convert-persuade`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Folder = Annotated[Path, Option("--output", "-o", help="The folder for train.spacy, dev.spacy and test.spacy.")]
Persuade = Annotated[Path, Argument(help="PERSUADE's CSV, or a folder of persuade*.csv files, plain or gzipped.")]
HeldOut = Annotated[Path, Option(help="A JSON file with the ids of the dev and test essays.")]
FineLabels = Annotated[Path | None, Option(help="A JSONL file of RI, ED, TST and IRL labels.")]


class Format(StrEnum):
    records = "records"
    persuade = "persuade"
    asap = "asap"
    brat = "brat"
    tags = "tags"


def convert(
    corpus: Annotated[
        Path, Argument(help="A file or folder: records, PERSUADE's CSV, ASAP's TSV, brat files or tagged text.")
    ],
    output: Annotated[
        Path, Option("--output", "-o", help="A .jsonl file, a .spacy file, or a folder for train, dev and test.")
    ],
    format: Annotated[Format | None, Option("--from", help="The format, if the files' names do not show it.")] = None,
    prompt: Annotated[str | None, Option(help="The prompt of every essay.")] = None,
    prompts: Annotated[
        Path | None, Option(help="A table of two columns: ASAP's set or an essay id, and its prompt.")
    ] = None,
    fine_labels: FineLabels = None,
    source: Annotated[str | None, Option(help="Who made the labels in brat files or tagged text.")] = None,
) -> None:
    """Turn a corpus into records, or into .spacy files for spacy train."""
    from ..corpus.converting import convert_corpus

    convert_corpus(corpus, output, format, prompt=prompt, prompts=prompts, fine_labels=fine_labels, source=source)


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
