"""Does a round of annotation make the pipeline worse? python benchmarks/retraining.py DATA [--prompts NAME...].

For each prompt, the pipeline is retrained on 100 of its PERSUADE training essays, and scored before and after on the
held-out essays of that prompt and on a sample of the other prompts'.
"""

import argparse
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from discourse import _accuracy, _macro_f1, _pairs
from figures import interval, row
from spacy.language import Language

from spacy_essay.corpus.persuade import PersuadeEssay, persuade_records, read_persuade, split_persuade
from spacy_essay.evaluation.folds import load_config, train_fold
from spacy_essay.extensions import PARAGRAPHS
from spacy_essay.pipeline import load_named
from spacy_essay.segmentation.tokens import char_bounds

ROOT = Path(__file__).parents[1]
ROUND = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    parser.add_argument("--model", default="spacy_essay")
    parser.add_argument("--prompts", nargs="+", help="By default, every third in alphabetical order.")
    parser.add_argument("--config", type=Path, default=ROOT / "configs/train.cfg")
    options = parser.parse_args()

    everything = read_persuade(options.data, ROOT / "corpus/persuade-fine-labels.jsonl")
    parts, rng = split_persuade(everything, ROOT / "corpus/persuade-split.json"), random.Random(0)
    paths = {"paths.start_from": options.model, "paths.keep_from": options.model}
    if (encoder := Path(options.model, "essay_encoder")).is_dir():
        paths["paths.encoder"] = str(encoder)
    config, before = load_config(options.config, paths), load_named(options.model)
    tables: dict[str, list[tuple[Any, Any]]] = {"Its prompt": [], "Other prompts": []}
    for prompt in options.prompts or sorted({essay.prompt_name for essay in everything})[::3]:
        annotated = rng.sample([essay for essay in parts["train"] if essay.prompt_name == prompt], ROUND)
        after = train_fold(config, list(persuade_records(annotated)))
        own = [essay for essay in parts[options.part] if essay.prompt_name == prompt]
        others = rng.sample([essay for essay in parts[options.part] if essay.prompt_name != prompt], len(own))
        for name, essays in zip(tables, (own, others), strict=True):
            tables[name] += (_tables(essay, before, after) for essay in essays)
        _compare(
            f"{prompt}, {len(own)} essays", "Accuracy", _accuracy, [t for t, _ in tables["Its prompt"][-len(own) :]]
        )
    for name, pooled in tables.items():
        labels, scores = zip(*pooled, strict=True)
        _compare(f"{name}, {len(pooled)} essays", "Accuracy", _accuracy, labels)
        _compare("", "Macro-F1", _macro_f1, labels)
        _compare(f"{sum(map(len, scores))} rated paragraphs", "r", lambda table: np.corrcoef(table.T)[0, 1], scores)


def _tables(essay: PersuadeEssay, *pipelines: Language) -> tuple[Any, Any]:
    """Rows of gold, before and after: for the sentences' labels, and for the paragraphs' scores."""
    docs = [nlp(essay.text) for nlp in pipelines]
    old, new = (_pairs(essay, doc, doc._.discourse) for doc in docs)
    ratings = [essay.rating_at(bounds) for bounds in char_bounds(docs[0], PARAGRAPHS)]
    scores = zip(ratings, *(doc._.paragraph_scores for doc in docs), strict=True)
    return [(*pair, found) for pair, (_, found) in zip(old, new, strict=True)], [s for s in scores if None not in s]


def _compare(essays: str, figure: str, statistic: Callable[[Any], float], tables: Any) -> None:
    if rows := [line for table in tables for line in table]:
        old, new = (float(statistic(np.array(rows)[:, [0, column]])) for column in (1, 2))
        row(essays, figure, old, new, interval(lambda t: statistic(t[:, [0, 2]]) - statistic(t[:, [0, 1]]), tables))


if __name__ == "__main__":
    main()
