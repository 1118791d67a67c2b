"""The off-topic table: Li and Wen's method, its variants and baselines, and the default method, on planted essays."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer
from off_topic_trials import (
    AS_PUBLISHED,
    COHORT,
    HEADER,
    PLANTED,
    RELEVANCE,
    SEEDS,
    TOPICS,
    Essay,
    build,
    fit,
    measure,
    read_essays,
    without_prompts,
)

from spacy_essay.evaluation.tables import Table
from spacy_essay.pipeline import load_named

BACKGROUND_ESSAYS = 3000
app = typer.Typer(add_completion=False)


@app.command()
def background(data: Path, output: Path, essays: int = BACKGROUND_ESSAYS) -> None:
    """Write the table's background corpus, one essay a line, for the config's paths.background."""
    texts = [" ".join(essay.text.split()) for essay in read_essays(data, "dev", essays)[0]]
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("\n".join(texts) + "\n", encoding="utf-8")
    print(f"{output}: {len(texts):,} essays")


@app.command()
def table(
    config: Path,
    data: Path,
    output: Path | None = None,
    part: str = "test",
    essays: int = BACKGROUND_ESSAYS,
    default: str = "spacy_essay",
) -> None:
    """Print the table for the PERSUADE files in DATA, and write it to --output as Markdown."""
    learned_from, scored = read_essays(data, part, essays)
    rows = [[name, *measure(model, scored)] for name, model in methods(config, learned_from, scored, default)]
    note = (
        f"{len(scored):,} {part} essays in cohorts of up to {COHORT}, {PLANTED:.0%} planted, {SEEDS} seeds. Clean FP: "
        f"with none planted. The background of {len(learned_from):,} essays has the same prompts, except where unseen."
    )
    result = Table("Off topic", HEADER, rows, note)
    result.show()
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(f"{result.markdown()}\n\n{note}\n", encoding="utf-8")


def methods(config: Path, background: list[Essay], scored: list[Essay], default: str) -> Iterator[tuple[str, Any]]:
    texts = [essay.text for essay in background]

    def switches(spelling: bool = False, lemmas: bool = False) -> dict[str, Any]:
        return {TOPICS + "spelling": spelling, TOPICS + "lemmas": lemmas}

    tf_idf = switches() | {RELEVANCE + "scorer": {"@misc": "spacy_essay.TfIdf.v1"}}
    yield "tf-idf", fit(build(config, tf_idf, ["prompt_relevance"]), texts)
    plain = fit(build(config, switches()), texts)
    yield "Method as published", fit(build(config, switches() | AS_PUBLISHED), [], topic_words=plain)
    yield "Method", plain
    spelled = fit(build(config, switches(spelling=True)), texts)
    yield "+ spelling", spelled
    yield "+ lemmas", fit(build(config, switches(lemmas=True)), texts)
    yield "+ spelling, lemmas", fit(build(config, switches(spelling=True, lemmas=True)), texts)
    references = switches(spelling=True) | {RELEVANCE + "threshold": {"@misc": "spacy_essay.ReferencePrompts.v1"}}
    yield (
        "+ spelling, reference prompts",
        fit(build(config, references), [], **dict.fromkeys(spelled.pipe_names, spelled)),
    )
    unseen = without_prompts(background, scored, lambda kept: fit(build(config, switches(spelling=True)), kept))
    yield "+ spelling, unseen prompts", unseen
    nlp = load_named(default)
    nlp.select_pipes(enable=["essay_segmenter", "essay_encoder", "prompt_relevance"])
    yield "Default", nlp


if __name__ == "__main__":
    app()
