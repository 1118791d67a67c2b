"""`spacy-essay evaluate`."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import EssayError


def evaluate(
    model: Annotated[str, Argument(help="A pipeline's package name or folder, or a .cfg file to cross-validate.")],
    corpus: Annotated[Path, Argument(help="Gold essays: a .spacy file, a .jsonl file or a folder of the latter.")],
    more: Annotated[list[str] | None, Argument(help="More models, after --compare.", metavar="other")] = None,
    outputs: Annotated[
        list[Path] | None, Option("--output", "-o", help="A .json or .html file. May be repeated.")
    ] = None,
    compare: Annotated[
        list[str] | None, Option(help="One or more models to score beside it.", metavar="<model>")
    ] = None,
    by: Annotated[
        list[str] | None, Option(help="A metadata column, or prompt, to give figures by. May be repeated.")
    ] = None,
    plant: Annotated[
        float | None, Option(help="The share of each cohort to take from other prompts, such as 0.1.")
    ] = None,
    cohort_size: Annotated[
        int | None, Option(help="With --plant: the most essays of its own that a prompt keeps.")
    ] = None,
    tolerance: Annotated[
        float | None, Option(help="How far a score may be off: 0.5, or 0.1 on a scale of 0 to 1.")
    ] = None,
    step: Annotated[float | None, Option(help="The distance between grades, for kappa. Found from the scores.")] = None,
    folds: Annotated[int | None, Option(help="For a config: the number of folds, 5 by default.")] = None,
    fold_by: Annotated[str, Option(help="What stays in one fold: essay, prompt or a metadata column.")] = "essay",
    overrides: Annotated[
        list[str] | None, Option("--set", help="For a config: paths.start_from=null. May be repeated.")
    ] = None,
    ablation: Annotated[Path | None, Option(help="A corpus on which to train each feature group alone.")] = None,
    code: Annotated[
        Path | None, Option(exists=True, dir_okay=False, help="A Python file with your registered functions.")
    ] = None,
    mistakes: Annotated[int, Option(help="How many of the most confident mistakes to list.")] = 10,
    resamples: Annotated[int, Option(help="Bootstrap resamples; 0 for no intervals.")] = 1000,
    seed: Annotated[int, Option(help="For planting, folds and resampling.")] = 0,
) -> None:
    """Score pipelines against gold annotations, with intervals and beside simple baselines."""
    from spacy.util import import_file

    from ..evaluation import running
    from ..evaluation.report import SUFFIXES
    from ..files.writing import check_output

    if more and not compare:
        raise EssayError(f"Unexpected {more[0]}. Put --compare before other models, and several corpora in a folder.")
    for output in outputs or ():
        check_output(output, SUFFIXES, [corpus])
    if code:
        import_file("python_code", code)
    report = running.evaluate(
        [model, *(compare or ()), *(more or ())],
        corpus,
        ablation=ablation,
        overrides=dict(map(_override, overrides or ())),
        by=by or (),
        plant=plant,
        cohort_size=cohort_size,
        tolerance=tolerance,
        step=step,
        folds=folds,
        fold_by=fold_by,
        mistakes=mistakes,
        resamples=resamples,
        seed=seed,
    )
    # Saved first, so that a closed pipe cannot lose a long run.
    for output in outputs or ():
        report.save(output)
    report.show()


def _override(setting: str) -> tuple[str, Any]:
    name, equals, value = setting.partition("=")
    if not equals or "." not in name:
        raise EssayError(f"--set takes SECTION.NAME=VALUE, not {setting}.")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
