"""Cross-validation: divide a corpus into folds, and train a config on all but one."""

import io
import random
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from thinc.api import Config

from ..corpus.converting import make_docbin
from ..corpus.parts import split_dev
from ..corpus.provenance import record_hash
from ..corpus.record import Record
from ..errors import EssayError
from .columns import MISSING, column_values

DEFAULT_FOLDS = 5


def assign_folds(records: Sequence[Record], folds: int | None, by: str, seed: int) -> list[int]:
    """The fold of each essay. Essays with one value of `by` stay together, as do copies of an essay."""
    keys = [record_hash(record) for record in records]
    if by != "essay":
        first: dict[str, str] = {}
        values = column_values(records, by)
        keys = [first.setdefault(k, k if v == MISSING else v) for k, v in zip(keys, values, strict=True)]
    sizes = Counter(keys)
    folds = folds or max(2, min(DEFAULT_FOLDS, len(sizes)))
    if not 2 <= folds <= len(sizes):
        raise EssayError(
            f"Cannot make {folds} folds by {by}: there must be at least 2, and the corpus has {len(sizes)}."
        )
    loads, fold_of = [0] * folds, {}
    for key in sorted(random.Random(seed).sample(sorted(sizes), len(sizes)), key=sizes.__getitem__, reverse=True):
        fold_of[key] = lightest = loads.index(min(loads))
        loads[lightest] += sizes[key]
    return [fold_of[key] for key in keys]


def load_config(path: Path, overrides: Mapping[str, Any]) -> Config:
    try:
        config = spacy.util.load_config(path, dict(overrides))
    except (OSError, ValueError) as error:
        raise EssayError(f"Cannot read the config {path}: {str(error).strip()}") from error
    if not {"train", "dev"} <= config.get("paths", {}).keys():
        raise EssayError(f"{path} cannot be trained: its [paths] must have train and dev.")
    return config


def train_fold(config: Config, records: Sequence[Record]) -> Language:
    """The pipeline that `spacy train` would save as its best, with its dev essays taken from `records`."""
    config = config.copy()
    with tempfile.TemporaryDirectory() as folder:
        for part, essays in split_dev(records).items():
            config["paths"][part] = str(Path(folder, f"{part}.spacy"))
            make_docbin(essays).to_disk(config["paths"][part])
        try:
            train(init_nlp(config), Path(folder), stdout=io.StringIO())
        except ValueError as error:
            raise EssayError(f"Cannot train from the config: {str(error).strip()}") from error
        return spacy.load(Path(folder, "model-best" if Path(folder, "model-best").exists() else "model-last"))
