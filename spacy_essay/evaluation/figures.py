"""Assemble the figures of an evaluation, as they are written to JSON."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..corpus.record import Record, is_gold, sentence_labels
from .predicting import Predictions, Tasks
from .task import Columns, Statistic


def corpus_figures(given: Sequence[Record], gold: Sequence[Record]) -> dict[str, Any]:
    sentences = [sentence for record in gold for sentence in record["sentences"]]
    return {
        "essays": len(gold),
        "label_sources": dict(Counter(sentence.get("source") or "unnamed" for sentence in sentences).most_common()),
        "suggestions": dict(Counter(filter(None, (sentence.get("suggested_by") for sentence in sentences)))),
        "predictions_left_out": sum(map(_count_predictions, given)),
        "can_plant": len({record["prompt"] for record in gold} - {None}) > 1,
    }


def model_figures(
    tasks: Tasks, predictions: Mapping[str, Predictions], ablations: Mapping[str, Any], columns: Columns
) -> dict[str, Any]:
    """Each model's figures. In each task, every model after the first has its difference from that one."""
    models: dict[str, Any] = {}
    first: dict[str, tuple[str, Statistic]] = {}
    for name, said in predictions.items():
        figures = models[name] = {
            "pipeline": said.pipeline,
            "essays_per_second": said.analysed / said.seconds if said.seconds else None,
            "trained_on": said.trained_on and [tasks.discourse.records[at]["id"] for at in said.trained_on],
        }
        for task in tasks:
            if len(task.essay_of) and (found := said.found[task.name]):
                statistic = task.statistic(found)
                figures[task.name] = task.figures(statistic, columns) | task.details(found)
                unseen = np.flatnonzero(~np.isin(task.essay_of, said.trained_on or []))
                if 0 < len(unseen) < len(task.essay_of):
                    figures[task.name]["without_trained_on"] = task.estimate(statistic, unseen)
                other, theirs = first.setdefault(task.name, (name, statistic))
                if other != name:
                    figures[task.name]["difference"] = {"from": other, **task.difference(statistic, theirs)}
        if "discourse" in figures:
            figures["discourse"] |= _label_extras(tasks, said, ablations.get(name, {}))
    return models


def baseline_figures(tasks: Tasks, predictions: Mapping[str, Predictions], columns: Columns) -> dict[str, Any]:
    """Length alone is a real rival, so its groups have intervals. The other baselines' would only cost time."""
    return {
        task.name: {"name": task.baseline_name} | task.figures(task.baseline(), columns, task is tasks.scores)
        for task in tasks
        if len(task.essay_of) and any(said.found[task.name] for said in predictions.values())
    }


def _label_extras(tasks: Tasks, said: Predictions, ablation: Mapping[str, Any]) -> dict[str, Any]:
    task = tasks.discourse
    suggested = task.suggested_by(said.pipeline)
    extras: dict[str, Any] = {"own_suggestions": int(suggested.sum())}
    if suggested.any() and not suggested.all():
        extras["without_own_suggestions"] = task.estimate(task.statistic(said.found[task.name], ~suggested))
    if ablation:
        extras["ablation"] = {
            group: {"overall": task.estimate(task.statistic(found)), "by_label": task.by_label(found)}
            for group, found in ablation.items()
        }
    return extras


def _count_predictions(record: Record) -> int:
    sources = [s.get("source") for s in record.get("sentences", ()) if sentence_labels(s)]
    sources += [p.get("source") for p in record.get("paragraphs", ()) if p.get("score") is not None]
    sources += [record.get("off_topic_source")] * (record.get("off_topic") is not None)
    return sum(not is_gold(record, source) for source in sources)
