"""Run a pipeline over gold essays, and keep what it said but not its Docs."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rich.console import Console
from rich.progress import track
from spacy.language import Language
from spacy.tokens import Doc

from ..corpus.gold import gold_doc
from ..corpus.provenance import record_hash, trained_on
from ..corpus.reader import make_example
from ..corpus.record import Record, prompt_key
from ..extensions import DISCOURSE, register_extensions
from ..pipeline import prompted, relevance_pipe
from .counts import Labelling
from .discourse import Discourse
from .offtopic import Judgement, OffTopic, Trial
from .scores import Scores

_BATCH = 32


class Tasks(NamedTuple):
    off_topic: OffTopic
    discourse: Discourse
    scores: Scores


class Part(NamedTuple):
    """The essays and off-topic trials of one fold, or of the whole corpus."""

    essays: Sequence[int]
    trials: Sequence[int]


@dataclass
class Predictions:
    """What one model said, by task. Under cross-validation each fold's pipeline adds its part."""

    found: dict[str, dict[int, Any]] = field(default_factory=lambda: {name: {} for name in Tasks._fields})
    pipeline: str = ""
    # None if the pipeline does not record its training essays.
    trained_on: list[int] | None = None
    analysed: int = 0
    seconds: float = 0.0

    def add(self, nlp: Language, tasks: Tasks, part: Part) -> None:
        register_extensions()
        records, relevance = tasks.discourse.records, relevance_pipe(nlp)
        self.pipeline = f"{nlp.meta['name']}-{nlp.meta['version']}"
        trials = {at: tasks.off_topic.trials[at] for at in part.trials if relevance}
        annotated = {*tasks.discourse.essay_of.tolist(), *tasks.scores.essay_of.tolist()}.intersection(part.essays)
        others = annotated - {trial.essay for trial in trials.values() if not trial.planted}
        jobs: list[tuple[int | None, Trial]] = [*trials.items()]
        jobs += [(None, Trial(at, records[at]["prompt"], None)) for at in sorted(others)]
        if seen := trained_on(nlp.meta):
            known = {trial.essay for _, trial in jobs if record_hash(records[trial.essay]) in seen}
            self.trained_on = sorted(known.union(self.trained_on or ()))

        # Some components load their weights on first use, which is no part of their speed.
        for _, trial in jobs[:1]:
            nlp(prompted(nlp, records[trial.essay]["text"], trial.prompt))
        docs = nlp.pipe((prompted(nlp, records[t.essay]["text"], t.prompt) for _, t in jobs), batch_size=_BATCH)
        summaries, alone = {}, {}
        for (at, trial), doc in zip(progress(jobs, "Analysing"), self._timed(docs), strict=True):
            if at is not None:
                summaries[at], alone[at] = doc._.relevance_summary, bool(doc._.off_topic)
            if trial.essay in annotated and not trial.planted:
                if DISCOURSE in doc.spans:
                    self.found["discourse"][trial.essay] = tasks.discourse.read(trial.essay, doc)
                if doc._.paragraph_scores is not None:
                    self.found["scores"][trial.essay] = tasks.scores.read(trial.essay, doc)
        if relevance:
            started = time.process_time()
            verdicts = relevance.judge(list(summaries.values()))
            self.seconds += time.process_time() - started
            fixed = getattr(relevance.method, "threshold", None)
            for at, verdict in zip(summaries, verdicts, strict=True):
                score, flagged = (verdict.relevance, verdict.off_topic) if verdict else (1.0, False)
                threshold = fixed if isinstance(fixed, float) else None
                self.found["off_topic"][at] = Judgement(score, flagged, alone[at], threshold)

    def _timed(self, docs: Iterable[Doc]) -> Iterator[Doc]:
        started = time.process_time()
        for doc in docs:
            self.seconds += time.process_time() - started
            self.analysed += 1
            yield doc
            started = time.process_time()


def ablate(nlp: Language, task: Discourse, train: Sequence[Record]) -> dict[str, dict[int, Labelling]]:
    """The labels of a tagger trained on each feature group alone; nothing if the pipeline's has no groups."""
    before: list[Callable[[Doc], Doc]] = []
    for _, pipe in nlp.pipeline:
        if hasattr(pipe, "ablations"):
            break
        before.append(pipe)
    else:
        return {}

    def prepared(doc: Doc) -> Doc:
        for earlier in before:
            doc = earlier(doc)
        return doc

    examples = [make_example(nlp, gold_doc(nlp, record)) for record in train]
    for example in progress(examples, "Preparing the ablation"):
        example.predicted = prepared(example.predicted)
    taggers = dict(pipe.ablations(examples))
    found: dict[str, dict[int, Labelling]] = {group: {} for group in taggers}
    for at in progress(task.essay_of.tolist() if taggers else [], "Ablating"):
        doc = prepared(prompted(nlp, task.records[at]["text"], task.records[at]["prompt"]))
        for group, tagger in taggers.items():
            found[group][at] = task.read(at, tagger(doc))
    return found


def split_trials(trials: Sequence[Trial], fold_of: Sequence[int]) -> list[int]:
    """The fold of each trial. A planted essay stays in its own fold if the prompt has essays there."""
    hosts: dict[str, set[int]] = {}
    for trial in trials:
        if not trial.planted:
            hosts.setdefault(prompt_key(trial.prompt), set()).add(fold_of[trial.essay])
    pairs = ((fold_of[trial.essay], hosts[prompt_key(trial.prompt)]) for trial in trials)
    return [fold if fold in folds else min(folds) for fold, folds in pairs]


def progress(items: Sequence[Any], description: str) -> Iterable[Any]:
    errors = Console(stderr=True)
    return track(items, description, console=errors, transient=True, disable=not errors.is_terminal)
