"""Train the papers' pipeline as `spacy train` does, then its variants in the same process, to share its parses."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typer
from confection import Config
from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config, load_model_from_config, resolve_dot_names

TAGGER = "discourse_tagger"
CLASSIFIERS = ("XGBoost", "SVM")


def main(config: Path, sample: Path, output: Path, variants: Path, background: str = "") -> None:
    """Write the whole pipeline to OUTPUT, and a tagger for each other classifier and feature group to VARIANTS."""
    paths = {f"paths.{part}": str(sample / f"{part}.spacy") for part in ("train", "dev")}
    nlp = init_nlp(load_config(config, {**paths, "paths.background": background or None}))
    with TemporaryDirectory() as scratch:
        train(nlp, Path(scratch), stdout=sys.stdout)
        shutil.copytree(Path(scratch, "model-last"), output, dirs_exist_ok=True)
    variants.mkdir(parents=True, exist_ok=True)

    settings = nlp.config.interpolate()
    corpus: Any = resolve_dot_names(settings, ["corpora.train"])[0]
    examples, method = list(corpus(nlp)), settings["components"][TAGGER]["method"]
    for group, ablated in nlp.get_pipe(TAGGER).ablations(examples):
        variant = tagger_pipeline(settings, features={group: method["features"][group]})
        variant.get_pipe(TAGGER).from_bytes(ablated.to_bytes())
        variant.to_disk(variants / group)
    for name in CLASSIFIERS:
        print(f"Training {name}", flush=True)
        variant = tagger_pipeline(settings, classifier={"@misc": f"spacy_essay.{name}.v1"})
        variant.get_pipe(TAGGER).initialize(lambda: examples)
        variant.to_disk(variants / name)


def tagger_pipeline(settings: Config, **changes: Any) -> Language:
    components = settings.copy()["components"]
    components[TAGGER]["method"] |= changes
    names = ["essay_segmenter", TAGGER]
    parts = {"nlp": settings["nlp"] | {"pipeline": names}, "components": {name: components[name] for name in names}}
    return load_model_from_config(Config(parts), auto_fill=True)


if __name__ == "__main__":
    typer.run(main)
