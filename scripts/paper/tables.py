"""Print the second paper's tables: its methods beside spaCy's spancat and the default pipeline, on the same essays."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import spacy
import typer
from spacy.language import Language
from spacy.tokens import Doc

from spacy_essay.corpus.gold import gold_candidates, gold_doc, gold_scores
from spacy_essay.corpus.reader import read_records
from spacy_essay.corpus.record import Record
from spacy_essay.discourse.grammar import GRAMMAR
from spacy_essay.evaluation.running import evaluate
from spacy_essay.evaluation.tables import Table
from spacy_essay.extensions import PARAGRAPHS, SENTENCES
from spacy_essay.labels import LABELS, ROLES
from spacy_essay.segmentation.tokens import char_bounds

TAGGER, SCORER = "discourse_tagger", "paragraph_scorer"
FOREST, ORACLE = "Random forest", "Oracle: the forest, told the true previous label"
SCORER_NAMES = {FOREST: "DSS-LR", ORACLE: "Oracle: DSS-LR, told the true previous label and score"}
OTHER_TASKS = ["topic_words", "prompt_relevance", "essay_feedback"]
TIMED_ESSAYS = 50
_parses: dict[str, dict[str, Any]] = defaultdict(dict)


def main(paper: Path, variants: Path, spancat: Path, test: Path, output: Path, default: str = "spacy_essay") -> None:
    """Write every figure, with its interval, to OUTPUT.json and OUTPUT.html, and the tables to OUTPUT.md."""
    records = list(read_records(test))
    paths = {FOREST: paper, "XGBoost": variants / "XGBoost", "SVM": variants / "SVM"}
    paths |= {"spancat_singlelabel": spancat, "spacy-essay's default": default}
    models = {name: spacy.load(path, exclude=OTHER_TASKS) for name, path in paths.items()}
    speeds = {name: essays_per_second(nlp, records) for name, nlp in models.items()}
    groups = {f"Forest, {name} alone": variants / name for name in models[FOREST].get_pipe(TAGGER).method.features}
    models[ORACLE] = oracle_pipeline(paper, records)
    models |= {name: spacy.load(path) for name, path in groups.items()}
    for nlp in models.values():
        nlp.add_pipe("shared_parse", first=True)

    report = evaluate(models, records)
    for name, figures in report.figures["models"].items():
        figures["essays_per_second"] = speeds.get(name)
    output.parent.mkdir(parents=True, exist_ok=True)
    for suffix in (".json", ".html"):
        report.save(output.with_suffix(suffix))
    tables = [*label_tables(report.figures, list(groups)), search_table(models), *score_tables(report.figures)]
    for table in tables:
        table.show()
    output.with_suffix(".md").write_text("".join(f"## {t.title}\n\n{t.markdown()}\n\n" for t in tables), "utf-8")


@Language.component("shared_parse")
def share_parse(doc: Doc) -> Doc:
    """Let every pipeline use the first one's parse of an essay."""
    doc.user_data[GRAMMAR] = _parses[doc.text]
    return doc


def essays_per_second(nlp: Language, records: Sequence[Record]) -> int:
    nlp(records[-1]["text"])  # The first call loads the parser or the encoder.
    timed = records[:: max(1, len(records) // TIMED_ESSAYS)]
    return round(evaluate({"timed": nlp}, timed, resamples=0).figures["models"]["timed"]["essays_per_second"])


def oracle_pipeline(paper: Path, records: Sequence[Record]) -> Language:
    """The paper's pipeline, given the answers that its features ask for and that no new essay has."""
    nlp = spacy.load(paper, exclude=OTHER_TASKS)
    pipes = {name: nlp.remove_pipe(name)[1] for name in (TAGGER, SCORER) if nlp.has_pipe(name)}
    by_text = {record["text"]: record for record in records}

    @Language.component("oracle")
    def annotate(doc: Doc) -> Doc:
        gold, tagger = gold_doc(nlp, by_text[doc.text]), pipes[TAGGER]
        labels = gold_candidates(gold, char_bounds(doc, SENTENCES))
        tagger.set_annotations([doc], [tagger.method.predict(doc, tagger.choose, oracle=labels)])
        if scorer := pipes.get(SCORER):
            scores = gold_scores(gold, char_bounds(doc, PARAGRAPHS))
            scorer.set_annotations([doc], [scorer.method.predict(doc, oracle=scores)])
        return doc

    nlp.add_pipe("oracle")
    return nlp


def label_tables(figures: dict[str, Any], groups: list[str]) -> Iterator[Table]:
    models = figures["models"]
    measures = ("accuracy", "macro_f1", "merged_accuracy", "merged_macro_f1")
    rows = [
        [name, *(model["discourse"]["overall"][measure] for measure in measures), model["essays_per_second"]]
        for name, model in models.items()
        if name not in groups
    ]
    baseline = figures["baselines"]["discourse"]
    rows.append([baseline["name"].capitalize(), *(baseline["overall"][measure] for measure in measures), None])
    header = ["Method", "Accuracy", "Macro-F1", "Six labels: accuracy", "Six labels: macro-F1", "Essays a second"]
    yield Table(f"Sentence labels, {figures['corpus']['essays']:,} test essays", header, rows)
    rows = [
        [name, *(model["discourse"]["by_label"].get(label, {}).get("f1", {}).get("value") for label in LABELS)]
        for name, model in models.items()
    ]
    yield Table("F1 by label, and the forest with each feature group alone", ["Method", *LABELS], rows)


def search_table(models: dict[str, Language]) -> Table:
    rows = []
    for name in (FOREST, "XGBoost", "SVM"):
        best = models[name].get_pipe(TAGGER).method.trials[0]
        settings = ", ".join(f"{setting} {value}" for setting, value in best.settings.items())
        rows.append([name, settings, best.accuracy, best.oracle_accuracy])
    return Table("The grid search, on training essays", ["Method", "Chosen", "Accuracy", "Oracle accuracy"], rows)


def score_tables(figures: dict[str, Any]) -> Iterator[Table]:
    scored = {
        SCORER_NAMES.get(name, name): (model["scores"], model["essays_per_second"])
        for name, model in figures["models"].items()
        if "scores" in model
    }
    if not scored:
        return
    first, baseline = next(iter(scored.values()))[0], figures["baselines"]["scores"]
    scored[baseline["name"].capitalize()] = (baseline, None)
    measures = {"mse": "MSE", "r2": "R²", "within": f"Within {first['tolerance']:g}", "r": "r", "qwk": "QWK"}
    roles = [role for role in ROLES[:-1] if role in first["by_role"]]
    rows = [
        [name, *(scores["overall"][measure]["value"] for measure in measures), speed]
        for name, (scores, speed) in scored.items()
    ]
    title = f"Paragraph scores, {first['paragraphs']:,} test paragraphs"
    yield Table(title, ["Method", *measures.values(), "Essays a second"], rows)
    rows = [
        [name, measures[measure], *(scores["by_role"][role][measure]["value"] for role in roles)]
        for measure in ("mse", "r2", "within")
        for name, (scores, _) in scored.items()
    ]
    yield Table("Paragraph scores by role", ["Method", "Measure", *map(str.capitalize, roles)], rows)


if __name__ == "__main__":
    typer.run(main)
