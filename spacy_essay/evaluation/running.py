"""Score one or more pipelines on a corpus, each figure with an interval and beside a baseline."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rich.console import Console
from spacy.language import Language
from thinc.api import Config

from ..corpus.provenance import record_hash
from ..corpus.reader import read_records
from ..corpus.record import FORMAT, Record, check_record, gold_only
from ..errors import EssayError
from ..pipeline import load_named
from .columns import group_by
from .discourse import Discourse
from .figures import baseline_figures, corpus_figures, model_figures
from .folds import assign_folds, load_config, train_fold
from .offtopic import OffTopic
from .predicting import Part, Predictions, Tasks, ablate, split_trials
from .report import Report
from .scores import Scores
from .task import Settings

Model = Language | str | Path
Corpus = str | Path | Iterable[Record]


def evaluate(
    models: Model | Sequence[Model] | Mapping[str, Model],
    corpus: Corpus,
    *,
    ablation: Corpus | None = None,
    overrides: Mapping[str, Any] | None = None,
    **options: Any,
) -> Report:
    """Score pipelines on gold essays. A model is a pipeline, its name or folder, or a `.cfg` file to cross-validate.

    `options` are the fields of `Settings`. `ablation` is a corpus on which to train each feature group alone, and
    `overrides` are for the configs.
    """
    settings, given = Settings(**options), _read(corpus)
    records = [gold_only(record) | {"id": record.get("id") or str(at + 1)} for at, record in enumerate(given)]
    tasks = Tasks(OffTopic(records, settings), Discourse(records, settings), Scores(records, settings))
    if not any(len(task.essay_of) for task in tasks):
        raise EssayError(_no_gold(given))
    columns = {column: group_by(records, column) for column in settings.by}
    loaded = {name: _load(model, overrides or {}) for name, model in _named(models).items()}
    parts = _parts(tasks, settings, loaded.values(), bool(overrides), ablation is not None)
    if len(parts) > 1:
        columns["fold"] = {str(number): list(part.essays) for number, part in enumerate(parts, start=1)}
    ablations = _ablations(loaded, tasks.discourse, ablation)

    predictions = {name: _predict(name, model, tasks, parts) for name, model in loaded.items()}
    if scored := next((each.found["scores"] for each in predictions.values() if each.found["scores"]), None):
        tasks.scores.fill_roles(scored)
    return Report(
        {
            "format": FORMAT,
            "corpus": {"name": Path(corpus).name if isinstance(corpus, str | Path) else None}
            | corpus_figures(given, records),
            "settings": asdict(settings) | {"folds": len(parts) if len(parts) > 1 else None},
            "models": model_figures(tasks, predictions, ablations, columns),
            "baselines": baseline_figures(tasks, predictions, columns),
        }
    )


def _read(corpus: Corpus) -> list[Record]:
    if isinstance(corpus, str | Path):
        return list(read_records(Path(corpus)))
    checked = (check_record(record, f"Record {number}") for number, record in enumerate(corpus, start=1))
    return [record for record in checked if "error" not in record]


def _no_gold(records: Sequence[Record]) -> str:
    message = "The corpus has no gold label, score or off-topic verdict on a prompt."
    if any("model" in record for record in records):
        message += ' A prediction is never gold; once someone has checked one, change its "source" to their name.'
    if any(record.get("prompt") for record in records):
        message += " To measure off-topic detection by planting essays from other prompts, add --plant 0.1."
    return message


def _named(models: Model | Sequence[Model] | Mapping[str, Model]) -> dict[str, Model]:
    if isinstance(models, Mapping):
        return dict(models)
    named: dict[str, Model] = {}
    for number, model in enumerate([models] if isinstance(models, Language | str | Path) else models, start=1):
        name = model.meta["name"] if isinstance(model, Language) else str(model)
        named[f"{name} ({number})" if name in named else name] = model
    return named


def _load(model: Model, overrides: Mapping[str, Any]) -> Language | Config:
    if isinstance(model, Language):
        return model
    return load_config(Path(model), overrides) if Path(model).suffix == ".cfg" else load_named(str(model))


def _parts(tasks: Tasks, settings: Settings, models: Iterable[Any], overridden: bool, ablating: bool) -> list[Part]:
    records, trials = tasks.off_topic.records, tasks.off_topic.trials
    if not any(isinstance(model, Config) for model in models):
        if settings.folds or settings.fold_by != "essay" or overridden:
            raise EssayError("Cross-validation trains anew: give a config, such as configs/train.cfg, as the model.")
        return [Part(range(len(records)), range(len(trials)))]
    if ablating:
        raise EssayError("The ablation takes a trained pipeline, not a config.")
    essay_folds = assign_folds(records, settings.folds, settings.fold_by, settings.seed)
    both = (essay_folds, split_trials(trials, essay_folds))
    return [
        Part(*([at for at, own in enumerate(folds) if own == fold] for folds in both))
        for fold in range(max(essay_folds) + 1)
    ]


def _ablations(models: Mapping[str, Any], task: Discourse, corpus: Corpus | None) -> dict[str, Any]:
    if corpus is None:
        return {}
    scored = set(map(record_hash, task.records))
    train = [record for record in _read(corpus) if record_hash(record) not in scored]
    if not len(task.essay_of) or not any(gold_only(record)["sentences"] for record in train):
        raise EssayError(
            "The ablation needs gold sentence labels in the essays to score, and in other essays to train on."
        )
    ablations = {name: ablate(nlp, task, train) for name, nlp in models.items()}
    if not any(ablations.values()):
        raise EssayError("The ablation needs a tagger with feature groups, such as that of configs/paper.cfg.")
    return ablations


def _predict(name: str, model: Language | Config, tasks: Tasks, parts: Sequence[Part]) -> Predictions:
    predictions, records = Predictions(trained_on=[] if isinstance(model, Config) else None), tasks.discourse.records
    for number, part in enumerate(parts, start=1):
        nlp = model
        if isinstance(nlp, Config):
            planted = [tasks.off_topic.trials[at].essay for at in part.trials]
            held_out = {record_hash(records[at]) for at in (*part.essays, *planted)}
            with Console(stderr=True).status(f"Training fold {number} of {len(parts)}"):
                nlp = train_fold(nlp, [record for record in records if record_hash(record) not in held_out])
        predictions.add(nlp, tasks, part)
    if not any(predictions.found[task.name] and len(task.essay_of) for task in tasks):
        raise EssayError(
            f"{name} sets nothing that the corpus has gold annotations for: "
            'doc.spans["discourse"], doc._.paragraph_scores or doc._.off_topic.'
        )
    return predictions
