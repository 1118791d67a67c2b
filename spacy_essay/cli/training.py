"""`spacy-essay evaluate` and `adapt`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import EssayError
from .corpus import FineLabels, HeldOut, Persuade


def evaluate(
    model: Annotated[str, Argument(help="A pipeline's package name or folder.")],
    corpus: Annotated[Path, Argument(help="Gold essays: a .spacy file, a .jsonl file or a folder of the latter.")],
    output: Annotated[Path | None, Option("--output", "-o", help="A .json file for the figures.")] = None,
) -> None:
    """Score a pipeline against gold annotations, beside simple baselines."""
    from ..evaluation.report import evaluate_corpus

    evaluate_corpus(model, corpus, output)


def adapt(
    data: Persuade,
    output: Annotated[Path, Option("--output", "-o", help="The folder for the encoder and its checkpoint.")],
    held_out: HeldOut,
    fine_labels: FineLabels = None,
    epochs: Annotated[float, Option(min=0.01, help="Passes over the training essays.")] = 6,
) -> None:
    """Train a new encoder on PERSUADE. Needs the adapt extra and downloads two pretrained models."""
    if missing := [name for name in ("torch", "transformers", "onnx") if not find_spec(name)]:
        raise EssayError(f"adapt needs {', '.join(missing)}. In the project's folder, run: pip install '.[adapt]'")
    from ..adaptation import workflow
    from ..corpus.persuade import read_persuade, split_persuade

    parts = split_persuade(read_persuade(data, fine_labels), held_out)
    workflow.adapt(parts["train"], parts["dev"], output, epochs)
