"""Arrange the figures of an evaluation as tables."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from .columns import shorten
from .tables import Table

# The figures of each model that has a task, by its name.
Models = dict[str, dict[str, Any]]
_QUOTED = 160


class Section(NamedTuple):
    task: str
    title: str
    tables: list[Table]


class _Layout(NamedTuple):
    title: str
    measures: dict[str, str]
    # Wide tables show an interval for this measure alone.
    main: str
    details: Callable[[Models, dict[str, Any]], Iterator[Table]]


def sections(figures: dict[str, Any]) -> list[Section]:
    found = []
    for task, layout in _LAYOUTS.items():
        if models := models_with(figures, task):
            baseline = figures["baselines"][task]
            rivals = models | {baseline["name"]: baseline}
            tables = [_overall(task, models, baseline), *_differences(task, models)]
            tables += [
                _grouped(task, column, {n: m["by"][column] for n, m in rivals.items()}) for column in baseline["by"]
            ]
            tables += layout.details(models, baseline)
            found.append(Section(task, layout.title, [table for table in tables if table.rows]))
    rates = [[name, round(model["essays_per_second"] or 0)] for name, model in figures["models"].items()]
    return [*found, Section("speed", "Speed", [Table("Speed", ["Model", "Essays a processor-second"], rates)])]


def models_with(figures: dict[str, Any], task: str) -> Models:
    return {name: model[task] for name, model in figures["models"].items() if task in model}


def _overall(task: str, models: Models, baseline: dict[str, Any]) -> Table:
    layout, first = _LAYOUTS[task], next(iter(models.values()))
    rivals = [model["overall"] for model in (*models.values(), baseline)]
    rows = [[heading, *(rival[measure] for rival in rivals)] for measure, heading in layout.measures.items()]
    if task == "off_topic":
        size, note = f"{first['off_topic']:,} of {first['essays']:,} essays", ""
        for measure, heading in (("recall", "Recall"), ("false_positive_rate", "False-positive rate")):
            rows.append([f"{heading}, each essay alone", *(model["alone"][measure] for model in models.values()), None])
    elif task == "discourse":
        size, note = f"{first['sentences']:,} sentences", "Six classes: RI and ED as one; gold TST and IRL left out."
        rows.append(["Calibration error", *(model["calibration_error"] for model in models.values()), None])
    else:
        size = f"{first['paragraphs']:,} paragraphs"
        note = f"The tolerance is {first['tolerance']:g}. Kappa (QWK) is on scores rounded to {first['step']:g}."
    return Table(f"{layout.title}: {size}", ["Measure", *models, baseline["name"]], rows, note)


def _differences(task: str, models: Models) -> Iterator[Table]:
    layout, (first, *others) = _LAYOUTS[task], models
    if others:
        rows = [[head, *(models[name]["difference"][key] for name in others)] for key, head in layout.measures.items()]
        note = "An interval that holds 0 does not show a difference."
        yield Table(f"{layout.title}: difference from {first}", ["Measure", *others], rows, note)


def _grouped(task: str, column: str, models: Models, counts: tuple[str, ...] = ("essays",)) -> Table:
    """A row for each value of a column and each model."""
    layout, rows = _LAYOUTS[task], []
    measures = {key: heading for key, heading in layout.measures.items() if key in _BRIEF}
    for value in next(iter(models.values())):
        for at, (name, groups) in enumerate(models.items()):
            group = groups[value]
            cells = [group[key] if key == layout.main else group[key]["value"] for key in measures]
            shared = [shorten(value, 50), *(group[count] for count in counts)]
            rows.append([*([""] * len(shared) if at else shared), name, *cells])
    header = [*(name.replace("_", " ").capitalize() for name in (column, *counts)), "Model"]
    return _plain(Table(f"{layout.title} by {column}", [*header, *map(_BRIEF.__getitem__, measures)], rows), models)


def _off_topic(models: Models, baseline: dict[str, Any]) -> Iterator[Table]:
    by_prompt = {name: model["by_prompt"] for name, model in models.items()}
    yield _grouped("off_topic", "prompt", by_prompt, ("essays", "off_topic"))
    rows = [
        ["" if at else prompt, name, found["on_topic"]["median"], found["off_topic"]["median"], found["threshold"]]
        for prompt in baseline["by_prompt"]
        for at, (name, found) in enumerate((name, model["distributions"][prompt]) for name, model in models.items())
    ]
    header = ["Prompt", "Model", "Median on topic", "Median off topic", "Threshold"]
    yield _plain(Table("Relevance scores", header, rows), models)
    for name, model in models.items():
        rows = [
            [_name(m), m["prompt"], "missed" if m["gold"] else "false alarm", m["relevance"], _quote(m)]
            for m in model["mistakes"]
        ]
        header = ["Essay", "Under prompt", "Mistake", "Relevance", "Text"]
        yield Table(f"Most confident off-topic mistakes: {name}", header, rows)


def _discourse(models: Models, baseline: dict[str, Any]) -> Iterator[Table]:
    rows = []
    for label in next(iter(models.values()))["by_label"]:
        for at, (name, model) in enumerate(models.items()):
            found = model["by_label"][label]
            cells = [found["precision"]["value"], found["recall"]["value"], found["f1"], found["average_precision"]]
            rows.append([*(["", ""] if at else [label, found["sentences"]]), name, *cells])
    header = ["Label", "Sentences", "Model", "Precision", "Recall", "F1", "Average precision"]
    yield _plain(Table("Sentence labels, each apart", header, rows), models)
    for name, model in models.items():
        if groups := model.get("ablation"):
            rivals = [*groups.values(), model]
            rows = [[label, *(r["by_label"][label]["f1"] for r in rivals)] for label in model["by_label"]]
            rows += [[_BRIEF[key], *(r["overall"][key] for r in rivals)] for key in ("macro_f1", "accuracy")]
            yield Table(f"F1 with each feature group alone: {name}", ["Label", *groups, "all"], rows)
        rows = [[gold, *row.values()] for gold, row in model["confusion"].items()]
        header = ["Gold \\ found", *next(iter(model["confusion"].values()), ())]
        yield Table(f"Confusion matrix: {name}", header, rows, shaded=True)
        rows = [[_name(m), m["gold"], m["found"], m["confidence"], _quote(m)] for m in model["mistakes"]]
        yield Table(f"Most confident label mistakes: {name}", ["Essay", "Gold", "Found", "Confidence", "Text"], rows)


def _scores(models: Models, baseline: dict[str, Any]) -> Iterator[Table]:
    rivals = models | {baseline["name"]: baseline}
    yield _grouped("scores", "role", {name: rival["by_role"] for name, rival in rivals.items()}, ("paragraphs",))
    for name, model in models.items():
        rows = [[_name(m), m["gold"], m["found"], _quote(m)] for m in model["mistakes"]]
        yield Table(f"Largest score mistakes: {name}", ["Essay", "Gold", "Found", "Text"], rows)


def _plain(table: Table, models: Models) -> Table:
    """The table without its Model column, if that would have one name."""
    if len(models) > 1:
        return table
    at = list(table.header).index("Model", 1)
    header, *rows = [[*row[:at], *row[at + 1 :]] for row in (table.header, *table.rows)]
    return table._replace(header=header, rows=rows)


def _name(mistake: dict[str, Any]) -> str:
    return shorten(str(mistake["id"]), 40)


def _quote(mistake: dict[str, Any]) -> str:
    return shorten(mistake["text"], _QUOTED)


_BRIEF = {
    **{"precision": "P", "recall": "R", "f1": "F1", "false_positive_rate": "FP", "false_negative_rate": "FN"},
    **{"accuracy": "Accuracy", "macro_f1": "Macro-F1"},
    **{"mse": "MSE", "r2": "R²", "within": "Within", "r": "r", "qwk": "QWK"},
}
_LAYOUTS = {
    "off_topic": _Layout(
        "Off topic",
        {
            "precision": "Precision (P)",
            "recall": "Recall (R)",
            "f1": "F1",
            "mean_f1": "Mean F1 over prompts",
            "false_positive_rate": "False-positive rate (FP)",
            "false_negative_rate": "False-negative rate (FN)",
        },
        "f1",
        _off_topic,
    ),
    "discourse": _Layout(
        "Sentence labels",
        {
            "accuracy": "Accuracy",
            "macro_f1": "Macro-F1",
            "merged_accuracy": "Accuracy, six classes",
            "merged_macro_f1": "Macro-F1, six classes",
        },
        "accuracy",
        _discourse,
    ),
    "scores": _Layout(
        "Paragraph scores",
        {
            "mse": "Mean squared error",
            "r2": "R²",
            "within": "Within the tolerance",
            "r": "Pearson's r",
            "qwk": "Quadratic weighted kappa",
        },
        "r",
        _scores,
    ),
}
