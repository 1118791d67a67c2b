"""What a new prompt costs: python benchmarks/unseen.py DATA MODEL PROMPT_NAME...

MODEL comes from the release workflow, with every essay on the named prompts listed as test in its held-out file. It is
compared with the shipped pipeline on PERSUADE's dev and test essays. The other prompts show how the two differ anyway.
"""

import sys
from pathlib import Path

from figures import row
from retraining import ROOT, _accuracy, _compare, _macro_f1, _tables

from spacy_essay.corpus.persuade import read_persuade, split_persuade
from spacy_essay.pipeline import load_named


def main(data: str, model: str, *unseen: str) -> None:
    parts = split_persuade(read_persuade(Path(data)), ROOT / "corpus/persuade-split.json")
    pipelines = load_named("spacy_essay"), load_named(model)
    row("Essays", "Figure", "Shipped", "MODEL", "Difference")
    for name, essays in (
        ("Unseen prompts", [essay for essay in parts["dev"] + parts["test"] if essay.prompt_name in unseen]),
        ("Other prompts", [essay for essay in parts["test"] if essay.prompt_name not in unseen]),
    ):
        labels = [_tables(essay, *pipelines)[0] for essay in essays]
        _compare(f"{name}, {len(essays)} essays", "Accuracy", _accuracy, labels)
        _compare("", "Macro-F1", _macro_f1, labels)


if __name__ == "__main__":
    main(*sys.argv[1:])
