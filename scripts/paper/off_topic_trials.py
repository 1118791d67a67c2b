"""What the off-topic table and its ablation share: the essays, variants of the config, and the measurement."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from confection import Config
from spacy.language import Language
from spacy.training import Example
from spacy.util import load_config, load_model_from_config

from spacy_essay.corpus.persuade import read_persuade, split_persuade
from spacy_essay.corpus.record import read_corpus
from spacy_essay.evaluation.metrics import detection_figures
from spacy_essay.evaluation.planting import plant_essays
from spacy_essay.pipeline import prompted

ROOT = Path(__file__).parents[2]
PIPES = ("topic_words", "prompt_relevance")
TOPICS, RELEVANCE = (f"{pipe}.method." for pipe in PIPES)
AS_PUBLISHED = {
    TOPICS + "ranking": "paper",
    TOPICS + "refill": False,
    RELEVANCE + "drop_instructions": False,
    RELEVANCE + "scorer.centre": False,
    RELEVANCE + "scorer.extra_vectors": None,
}
HEADER = ["Method", "P", "R", "F1", "Mean F1", "FP rate", "FN rate", "Clean FP", "Essays/s"]
SEEDS, COHORT, PLANTED, FOLDS = 5, 90, 0.1, 3


class Essay(NamedTuple):
    prompt: str
    text: str


def read_essays(data: Path, part: str, background_essays: int) -> tuple[list[Essay], list[Essay]]:
    """A background of training essays and corpus/prompts, and the essays of `part`."""
    parts = split_persuade(read_persuade(data), ROOT / "corpus/persuade-split.json")
    train, scored = ([Essay(essay.prompt, essay.text) for essay in parts[name]] for name in ("train", part))
    extra = [Essay(record["prompt"], record["text"]) for record in read_corpus(ROOT / "corpus/prompts")]
    return random.Random(0).sample(train, min(background_essays, len(train))) + extra, scored


def build(config: Path, changes: dict[str, Any], pipes: Sequence[str] = PIPES) -> Language:
    """The config's off-topic components alone, with `changes` to their settings."""
    whole = load_config(config, {f"components.{key}": value for key, value in changes.items()}, interpolate=True)
    parts = {"nlp": whole["nlp"] | {"pipeline": list(pipes)}, "components": {n: whole["components"][n] for n in pipes}}
    return load_model_from_config(Config(parts), auto_fill=True)


def fit(nlp: Language, texts: Sequence[str], **fitted: Language) -> Language:
    """Fit each component on the texts, unless `fitted` names a pipeline that has its weights."""
    docs = map(nlp.make_doc, texts if set(nlp.pipe_names) - set(fitted) else ())
    examples = [Example(doc, doc) for doc in docs]
    for name, pipe in nlp.pipeline:
        if name in fitted:
            pipe.from_bytes(fitted[name].get_pipe(name).to_bytes())
        else:
            pipe.initialize(lambda: examples, start_from=None)
    return nlp


def without_prompts(
    background: list[Essay], scored: list[Essay], make: Callable[[list[str]], Language]
) -> dict[str, Language]:
    """For each scored prompt, a pipeline whose background has no essay on it."""
    prompts, pipelines = sorted({essay.prompt for essay in scored}), {}
    for fold in range(FOLDS):
        held_out = prompts[fold::FOLDS]
        pipelines |= dict.fromkeys(held_out, make([text for prompt, text in background if prompt not in held_out]))
    return pipelines


def measure(model: Language | dict[str, Language], essays: list[Essay]) -> list[Any]:
    """The figures under HEADER, for one pipeline or one for each prompt."""
    summaries: dict[tuple[int, str], Any] = {}

    def screened(share: float, seed: int) -> Iterator[Any]:
        """For each cohort, rows of whether an essay was planted and whether it was flagged."""
        for prompt, own, planted in plant_essays([essay.prompt for essay in essays], share, seed, COHORT):
            nlp = model[prompt] if isinstance(model, dict) else model
            for at in own + planted:
                if (at, prompt) not in summaries:
                    summaries[at, prompt] = nlp(prompted(nlp, essays[at].text, prompt))._.relevance_summary
            verdicts = nlp.get_pipe("prompt_relevance").judge([summaries[at, prompt] for at in own + planted])
            yield np.array([(at >= len(own), bool(found and found.off_topic)) for at, found in enumerate(verdicts)])

    started = time.process_time()
    clean = np.concatenate(list(screened(0, 0)))
    speed = len(clean) / (time.process_time() - started)
    cohorts = [cohort for seed in range(SEEDS) for cohort in screened(PLANTED, seed)]
    precision, recall, f1, false_positives, false_negatives = detection_figures(*np.concatenate(cohorts).T).values()
    mean_f1 = float(np.mean([detection_figures(*cohort.T)["f1"] or 0 for cohort in cohorts]))
    false_alarms = detection_figures(*clean.T)["false_positive_rate"]
    return [precision, recall, f1, mean_f1, false_positives, false_negatives, false_alarms, round(speed)]
