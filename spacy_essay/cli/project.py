"""`spacy-essay new-project`, `adapt` and `original-encoder`."""

import shutil
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import EssayError
from .corpus import FineLabels, HeldOut, Persuade


def new_project(folder: Annotated[Path, Argument(help="A new or empty folder.")]) -> None:
    """Copy out the spaCy project, for training without a checkout."""
    if folder.exists() and any(folder.iterdir()):
        raise EssayError(f"{folder} is not empty. Name a new folder.")
    template = next(iter(import_module("spacy_essay_project").__path__))
    shutil.copytree(template, folder, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True)
    print(f"Wrote {folder}. In it, run: spacy project run all")


def adapt(
    data: Persuade,
    output: Annotated[Path, Option("--output", "-o", help="The folder for the encoder and its checkpoint.")],
    held_out: HeldOut,
    fine_labels: FineLabels = None,
    epochs: Annotated[float, Option(min=0.01, help="Passes over the training essays.")] = 6,
) -> None:
    """Train a new encoder on PERSUADE. Needs the adapt extra and downloads two pretrained models."""
    _need_adapt_extra()
    from ..adaptation import workflow
    from ..corpus.persuade import read_persuade, split_persuade

    parts = split_persuade(read_persuade(data, fine_labels), held_out)
    workflow.adapt(parts["train"], parts["dev"], output, epochs)


def original_encoder(
    train: Annotated[Path, Argument(exists=True, dir_okay=False, help="Your training essays, as a .spacy file.")],
    background: Annotated[Path, Argument(help="Records of essays on many prompts, such as corpus/prompts.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the pipeline.")],
    name: Annotated[
        str, Option(help="A MiniLM model's name on Hugging Face, or its folder.")
    ] = "sentence-transformers/all-MiniLM-L6-v2",
) -> None:
    """Build a base for training that uses none of the shipped weights. Needs the adapt extra."""
    _need_adapt_extra()
    from ..adaptation.original import build_base

    build_base(name, train, background, output)


def _need_adapt_extra() -> None:
    if missing := [name for name in ("torch", "transformers", "onnx") if not find_spec(name)]:
        raise EssayError(f"This needs {', '.join(missing)}. Install spacy-essay with its adapt extra: '.[adapt]'")
