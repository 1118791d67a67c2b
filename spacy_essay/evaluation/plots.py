"""The plots of an evaluation, as shapes in a unit square that the page's template draws as SVG."""

from collections.abc import Iterator, Sequence
from itertools import cycle, pairwise
from math import ceil
from typing import Any, NamedTuple

from ..labels import LABEL_NAMES
from .layout import Models, models_with

# Okabe and Ito's colours, which stay apart under colour blindness.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_GUIDE = "#1c2430"
_MAX_PROMPTS = 48


class Shape(NamedTuple):
    """`kind` is line, guide (dashed), area, mark or dots. Points run from 0 to 1, rightwards and upwards."""

    kind: str
    colour: str
    points: Sequence[Sequence[float]]


class Plot(NamedTuple):
    title: str
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    shapes: list[Shape]


class Panel(NamedTuple):
    """Plots that share their axes' names and a legend."""

    title: str
    x_name: str
    y_name: str
    legend: dict[str, str]
    plots: list[Plot]


def plots(figures: dict[str, Any]) -> dict[str, list[Panel]]:
    drawers = {"off_topic": _distributions, "discourse": _curves, "scores": _scatters}
    return {task: list(draw(models)) for task, draw in drawers.items() if (models := models_with(figures, task))}


def _distributions(models: Models) -> Iterator[Panel]:
    colours = {"on_topic": _COLOURS[0], "off_topic": _COLOURS[1]}
    legend = {name.replace("_", " "): colour for name, colour in colours.items()} | {"threshold": _GUIDE}
    for name, model in models.items():
        drawn = []
        for prompt, found in list(model["distributions"].items())[:_MAX_PROMPTS]:
            span = (found["edges"][0], found["edges"][-1])
            counts = {colour: found[kind]["counts"] for kind, colour in colours.items() if any(found[kind]["counts"])}
            top = ceil(5 * max(max(each) / sum(each) for each in counts.values())) / 5
            shapes = [_histogram(each, top, colour) for colour, each in counts.items()]
            if found["threshold"] is not None:
                x = _share(found["threshold"], span)
                shapes.append(Shape("guide", _GUIDE, [(x, 0), (x, 1)]))
            drawn.append(Plot(prompt, span, (0, top), shapes))
        cut = f" (the first {_MAX_PROMPTS} prompts)" if len(model["distributions"]) > _MAX_PROMPTS else ""
        yield Panel(f"Relevance scores and threshold: {name}{cut}", "relevance", "share of essays", legend, drawn)


def _curves(models: Models) -> Iterator[Panel]:
    legend, drawn = dict(zip(models, cycle(_COLOURS))), []
    for label in next(iter(models.values()))["by_label"]:
        shapes = []
        for name, model in models.items():
            found = model["by_label"][label]
            # Each precision holds back to the recall before it, as in average precision.
            steps = pairwise([[0, 0], *found["curve"]])
            line = [point for (before, _), (recall, p) in steps for point in ((before, p), (recall, p))]
            chosen = [(found["recall"]["value"], found["precision"]["value"])]
            shapes += [Shape("line", legend[name], line), Shape("mark", legend[name], chosen)]
        drawn.append(Plot(f"{label}: {LABEL_NAMES[label]}", (0, 1), (0, 1), shapes))
    yield Panel("Precision and recall. The dot is the label as the model gave it", "recall", "precision", legend, drawn)


def _scatters(models: Models) -> Iterator[Panel]:
    drawn = []
    for (name, model), colour in zip(models.items(), cycle(_COLOURS)):
        values = [value for point in model["points"] for value in point]
        span = (min(values), max(values) if max(values) > min(values) else min(values) + 1)
        dots = [(_share(gold, span), _share(found, span)) for gold, found in model["points"]]
        drawn.append(Plot(name, span, span, [Shape("guide", _GUIDE, [(0, 0), (1, 1)]), Shape("dots", colour, dots)]))
    yield Panel("Predicted against gold scores", "gold", "predicted", {}, drawn)


def _histogram(counts: list[int], top: float, colour: str) -> Shape:
    tops = [((at + side) / len(counts), n / sum(counts) / top) for at, n in enumerate(counts) for side in (0, 1)]
    return Shape("area", colour, [(0, 0), *tops, (1, 0)])


def _share(value: float, span: tuple[float, float]) -> float:
    return (value - span[0]) / (span[1] - span[0])
