"""Say in words what was measured, and what could make the figures misleading."""

from collections.abc import Iterator
from typing import Any

from ..report.rendering import counted
from .tables import cell_text

_NAMED = 5
_HEADLINES = {
    "off_topic": ("f1", "off-topic F1"),
    "discourse": ("accuracy", "accuracy"),
    "scores": ("r", "Pearson's r"),
}


def summary(figures: dict[str, Any]) -> str:
    corpus, settings = figures["corpus"], figures["settings"]
    parts = [counted(corpus["essays"], "essay") + (f" in {corpus['name']}" if corpus["name"] else "")]
    if settings["folds"]:
        parts.append(f"{settings['folds']}-fold cross-validation by {settings['fold_by']}")
    if settings["plant"] is not None:
        parts.append(f"{settings['plant']:.0%} of each cohort planted from other prompts, seed {settings['seed']}")
    if settings["resamples"]:
        parts.append(f"In brackets: 95% intervals from {settings['resamples']:,} resamples of the essays")
    if sources := corpus["label_sources"]:
        parts.append("Gold labels: " + ", ".join(f"{count:,} {source}" for source, count in sources.items()))
    return ". ".join(parts) + "."


def cautions(figures: dict[str, Any]) -> list[str]:
    corpus, models = figures["corpus"], figures["models"]
    said = [caution for name, model in models.items() for caution in _about_model(name, model, corpus["essays"])]
    if count := corpus["predictions_left_out"]:
        said.append(f"The corpus holds {counted(count, 'prediction')}, left out because a prediction is never gold.")
    scored = {model["pipeline"] for model in models.values()}
    for pipeline, count in corpus["suggestions"].items():
        if pipeline not in scored:
            said.append(f"{pipeline} suggested {count:,} of the gold labels, which favours any model that is like it.")
    if corpus["can_plant"] and figures["settings"]["plant"] is None and "off_topic" not in figures["baselines"]:
        said.append("Off-topic detection was not measured. --plant 0.1 does so with essays from other prompts.")
    return said


def _about_model(name: str, model: dict[str, Any], essays: int) -> Iterator[str]:
    if model["trained_on"] is None:
        yield f"{name} does not record its training essays, so it is not known whether any of these were among them."
    elif ids := model["trained_on"]:
        named = ", ".join(map(str, ids[:_NAMED])) + (", …" if len(ids) > _NAMED else "")
        yield (
            f"{name} was trained on {len(ids):,} of the {counted(essays, 'essay')} ({named}), which "
            f"flatters it.{_without(model, 'without_trained_on')}"
        )
    if count := model.get("discourse", {}).get("own_suggestions"):
        yield (
            f"{count:,} of the gold labels began as suggestions by {name} and were left unchanged, which flatters it."
            + _without(model, "without_own_suggestions")
        )
    scores = model.get("scores", {})
    if scores.get("other_scale"):
        yield f"{name} scores paragraphs from 0 to 1 and the corpus has another scale, so only Pearson's r is of use."
    if count := scores.get("unscored"):
        yield f"{name} left {counted(count, 'paragraph')} unscored. Each counts as given the lowest score."


def _without(model: dict[str, Any], key: str) -> str:
    found = [
        f"{heading} {cell_text(model[task][key][measure])}"
        for task, (measure, heading) in _HEADLINES.items()
        if key in model.get(task, ())
    ]
    return f" Without them: {'; '.join(found)}." if found else ""
