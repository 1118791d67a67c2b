"""From the off-topic method as published to the config's, one change at a time, on each kind of background."""

from functools import partial
from pathlib import Path
from typing import Any

import typer
from off_topic import BACKGROUND_ESSAYS
from off_topic_trials import AS_PUBLISHED, HEADER, RELEVANCE, TOPICS, build, fit, measure, read_essays, without_prompts
from spacy.language import Language

from spacy_essay.evaluation.tables import Table

VECTORS = RELEVANCE + "scorer.vectors.pipeline"
START = AS_PUBLISHED | {TOPICS + "spelling": False, VECTORS: "en_core_web_md"}
# Each step returns some settings to the config's values, and says which components must be fitted again.
STEPS = [
    ("As published, with pruned vectors", [], ["topic_words", "prompt_relevance"]),
    ("Unpruned vectors", [VECTORS], ["prompt_relevance"]),
    ("Instructions dropped", [RELEVANCE + "drop_instructions"], []),
    ("Updated ranking, refilled", [TOPICS + "ranking", TOPICS + "refill"], []),
    ("Centred vectors", [RELEVANCE + "scorer.centre"], ["prompt_relevance"]),
    ("Vectors trained on the background too", [RELEVANCE + "scorer.extra_vectors"], ["prompt_relevance"]),
    ("Spelling corrected", [TOPICS + "spelling"], ["topic_words", "prompt_relevance"]),
]


def main(config: Path, data: Path, news: Path | None = None, part: str = "dev", pruned: str = "en_core_web_md") -> None:
    """DATA holds PERSUADE. --news is a background that is not essays, one document a line."""
    background, scored = read_essays(data, part, BACKGROUND_ESSAYS)
    articles = news.read_text(encoding="utf-8").splitlines() if news else []
    changes, rows = START | {VECTORS: pruned}, []
    latest: dict[tuple[str, ...], Language] = {}

    def step(changes: dict[str, Any], stale: list[str], texts: list[str]) -> Language:
        nlp = build(config, changes)
        kept = {name: latest[tuple(texts)] for name in nlp.pipe_names if name not in stale}
        latest[tuple(texts)] = fit(nlp, texts, **kept)
        return nlp

    for name, restored, stale in STEPS:
        changes = {key: value for key, value in changes.items() if key not in restored}
        make = partial(step, changes, stale)
        models = [make(articles) if news else None, without_prompts(background, scored, make)]
        models.append(make([essay.text for essay in background]))
        rows.append([name, *(model and measure(model, scored)[HEADER.index("F1") - 1] for model in models)])
    Table("Off-topic F1 by background", ["Step", "News", "Essays, unseen prompts", "Essays, same prompts"], rows).show()


if __name__ == "__main__":
    typer.run(main)
