"""Score a whole pipeline on a corpus, each figure beside a baseline that does not read the essay."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from rich import box
from rich.console import Console
from rich.table import Table
from spacy.language import Language
from spacy.training import Example

from ..corpus.gold import gold_doc
from ..corpus.reader import EssayCorpus, make_example
from ..corpus.record import read_corpus
from ..errors import EssayError
from ..files.writing import check_output, replacing
from ..labels import LABELS
from ..pipeline import load_named, relevance_pipe, screen
from .metrics import pearson
from .scorers import label_figures, paragraph_pairs, sentence_table

_HEADINGS = {
    "discourse_acc": ("Sentence labels, accuracy", "commonest label"),
    "discourse_macro_f": ("Sentence labels, macro-F1", "commonest label"),
    "paragraph_r": ("Paragraph scores, Pearson's r", "length alone"),
    "paragraph_mse": ("Paragraph scores, mean squared error", "length alone"),
    "off_topic_f": ("Off topic, F1", "flag every essay"),
    "off_topic_false_alarms": ("Off topic, false alarms", "flag every essay"),
}


def evaluate_corpus(model: str, corpus: Path, output: Path | None) -> None:
    if output:
        check_output(output, (".json",), [corpus])
    nlp = load_named(model)
    examples = predict(nlp, corpus)
    figures: dict[str, Any] = {}
    for _, pipe in nlp.pipeline:
        if hasattr(pipe, "factory") and hasattr(pipe, "score"):
            figures |= pipe.score(examples)
    if all(figures.get(name) is None for name in _HEADINGS):
        raise EssayError(f"{corpus} has no gold annotation that {model} can be scored on. A prediction is never gold.")
    baselines = _baselines(examples, figures)
    table = Table("Measure", "Pipeline", "Baseline", "", box=box.SIMPLE_HEAD, title=f"{len(examples):,} essays")
    for name, (heading, baseline) in _HEADINGS.items():
        if figures.get(name) is not None:
            table.add_row(heading, f"{figures[name]:.3f}", f"{baselines[name] or 0:.3f}", baseline)
    Console().print(table)
    if output:
        with replacing(output) as scratch:
            srsly.write_json(scratch, {"essays": len(examples), **figures, "baselines": baselines})


def predict(nlp: Language, corpus: Path) -> list[Example]:
    """The corpus as examples, each analysed and screened."""
    if corpus.suffix == ".spacy":
        examples = list(EssayCorpus(corpus)(nlp))
    else:
        examples = [make_example(nlp, gold_doc(nlp, record)) for record in read_corpus(corpus)]
    docs = list(nlp.pipe(example.predicted for example in examples))
    if relevance_pipe(nlp):
        screen(nlp, docs)
    return examples


def _baselines(examples: Sequence[Example], figures: dict[str, Any]) -> dict[str, Any]:
    """Each is fitted to the corpus that it is scored on, which can only flatter it."""
    baselines: dict[str, Any] = {}
    if figures.get("discourse_macro_f") is not None:
        candidates, found, fully_labelled = sentence_table(examples)
        commonest = np.full_like(found, max(range(len(LABELS)), key=lambda label: candidates[:, label].sum()))
        baselines |= label_figures(candidates, commonest, fully_labelled)
        del baselines["discourse_per_type"]
    if figures.get("paragraph_mse") is not None:
        rows = paragraph_pairs(examples)
        gold, lengths = rows[:, 0], np.column_stack([np.log(rows[:, 2:]), np.ones(len(rows))])
        fitted = lengths @ np.linalg.lstsq(lengths, gold, rcond=None)[0]
        baselines |= {"paragraph_r": pearson(gold, fitted), "paragraph_mse": float(np.mean((gold - fitted) ** 2))}
    if judged := [example.reference._.off_topic for example in examples if example.reference._.off_topic is not None]:
        baselines |= {"off_topic_f": 2 * sum(judged) / (sum(judged) + len(judged)), "off_topic_false_alarms": 1.0}
    return baselines
