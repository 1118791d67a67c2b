import json

import pytest
import spacy
import srsly
from browser import browser, page  # noqa: F401
from conftest import ESSAY, PROMPT, ROOT, prompted
from spacy.language import Language
from spacy.tokens import DocBin, SpanGroup
from spacy.training import Example
from typer.testing import CliRunner

from spacy_essay import EssayError, analyze, to_record
from spacy_essay.cli import app
from spacy_essay.corpus.converting import make_docbin
from spacy_essay.corpus.gold import gold_doc
from spacy_essay.corpus.provenance import add_trained_on, essay_hash
from spacy_essay.evaluation.running import evaluate


@Language.component("labels_as_written")
def labels_as_written(doc):
    """Each word is a sentence that states its own prediction, such as RS8 for RS with confidence 0.8."""
    words = [word for word in doc if word.text != "none"]
    spans = [doc.char_span(word.idx, word.idx + len(word), word.text[:-1]) for word in words]
    doc.spans["discourse"] = SpanGroup(doc, spans=spans, attrs={"scores": [int(w.text[-1]) / 10 for w in words]})
    return doc


@Language.component("scores_as_written")
def scores_as_written(doc):
    doc.spans["paragraphs"] = [doc.char_span(word.idx, word.idx + len(word), "conclusion") for word in doc]
    doc._.paragraph_scores = [float(word.text) if word.like_num else None for word in doc]
    return doc


def scripted(component):
    nlp = spacy.blank("en")
    nlp.add_pipe(component)
    return nlp


def essay(text, key, values, **fields):
    """A record with a span for each word."""
    starts = [0, *(at + 1 for at, character in enumerate(text) if character == " ")]
    spans = [{"start": at, "end": at + len(word)} | v for at, word, v in zip(starts, text.split(), values, strict=True)]
    return {"text": text, key: spans, **fields}


def labelled(text, gold, **fields):
    return essay(text, "sentences", [{"candidates": labels.split("|")} for labels in gold.split()], **fields)


def only(report, task=None):
    (model,) = report.figures["models"].values()
    return model[task] if task else model


def values(estimates):
    return {name: found["value"] for name, found in estimates.items() if isinstance(found, dict)}


CORPUS = [
    labelled("BI9 MC8 MC6 ED7 RI5 none", "BI MC RS RI RI CC", id="full", meta={"year": 9}),
    labelled("ED9 RS4 IRL3 CC9", "RI|ED RI|ED BI|MC|RS CC", id="partial", meta={"year": 10}),
]


def test_labels_worked_out_on_paper():
    report = evaluate(scripted("labels_as_written"), CORPUS, by="year")
    found = only(report, "discourse")
    # Nine sentences count, and five are right. F1: BI 1, MC 2/3, RS 0, RI 2/3 (in the full essay alone), CC 2/3.
    # With RI and ED as one, six are right, and that class has 3 hits among 4 gold and 3 found.
    assert values(found["overall"]) == pytest.approx(
        {
            "accuracy": 5 / 9,
            "macro_f1": 3 / 5,
            "merged_accuracy": 6 / 9,
            "merged_macro_f1": (1 + 2 / 3 + 0 + 6 / 7 + 2 / 3) / 5,
        }
    )
    assert values(found["by_label"]["MC"]) == pytest.approx({"precision": 0.5, "recall": 1, "f1": 2 / 3})
    assert (found["by_label"]["MC"]["average_precision"], found["by_label"]["MC"]["curve"]) == (1, [[1, 1]])
    cells = {(gold, label): n for gold, row in found["confusion"].items() for label, n in row.items() if n}
    assert [pair for pair in cells if pair[0] != pair[1]] == [
        ("RS", "MC"),
        ("RI", "ED"),
        ("CC", "none"),
        ("RI|ED", "RS"),
        ("RI|ED", "ED"),
    ]
    assert [(m["id"], m["text"], m["confidence"]) for m in found["mistakes"]] == [
        ("full", "ED7", 0.7),
        ("full", "MC6", 0.6),
        ("partial", "RS4", 0.4),
        ("partial", "IRL3", 0.3),
    ]
    assert {year: row["accuracy"]["value"] for year, row in found["by"]["year"].items()} == {"9": 3 / 6, "10": 2 / 3}
    assert report.figures["baselines"]["discourse"]["overall"]["accuracy"]["value"] == 4 / 9


def test_scores_by_role_beside_length():
    gold = [(1, "introduction"), (2, None), (3, None), (4, None), (None, None)]
    record = essay("title 2 2.5 3.0000 5", "paragraphs", [{"score": score, "role": role} for score, role in gold])
    report = evaluate(scripted("scores_as_written"), [record])
    found = only(report, "scores")
    assert (found["paragraphs"], found["unscored"], found["tolerance"], found["step"]) == (4, 1, 0.5, 1)
    assert values(found["overall"])["mse"] == pytest.approx((0 + 0 + 0.25 + 1) / 4)
    assert {role: row["within"]["value"] for role, row in found["by_role"].items()} == pytest.approx(
        {"introduction": 1, "conclusion": 2 / 3}
    )
    assert [mistake["text"] for mistake in found["mistakes"]] == ["3.0000"]
    assert report.figures["baselines"]["scores"]["by_role"].keys() == found["by_role"].keys()
    assert only(evaluate(scripted("scores_as_written"), [record], tolerance=1), "scores")["mistakes"] == []


def test_kappa_rounds_to_the_corpus_own_grades():
    record = essay("1.9 2.1 3.9 4.1", "paragraphs", [{"score": score} for score in (1, 3, 3, 5)])
    found = only(evaluate(scripted("scores_as_written"), [record]), "scores")
    assert (found["step"], found["overall"]["qwk"]["value"]) == (2, 1)


def test_trained_on_essays_and_own_suggestions_are_reported(tmp_path):
    nlp, records = scripted("labels_as_written"), json.loads(json.dumps(CORPUS))
    assert "does not record its training essays" in evaluate(nlp, records).cautions()[0]
    add_trained_on(nlp.meta, [essay_hash(records[0]["text"].replace(" ", "\r\n"))])
    records[1]["sentences"][0]["suggested_by"] = records[1]["sentences"][3]["suggested_by"] = "pipeline-0.0.0"
    records[0]["sentences"][0]["suggested_by"] = "older-1"
    make_docbin(records).to_disk(tmp_path / "test.spacy")
    for corpus in (records, tmp_path / "test.spacy"):
        trained, suggested, others = evaluate(nlp, corpus).cautions()
        assert "trained on 1 of the 2 essays (full)" in trained
        assert trained.endswith("Without them: accuracy 0.667.")
        assert suggested.startswith("2 of the gold labels began as suggestions")
        assert suggested.endswith("Without them: accuracy 0.429.")
        assert others.startswith("older-1 suggested 1 ")


def test_predictions_are_never_gold(nlp, tmp_path):
    doc = nlp(prompted(nlp, ESSAY))
    record = to_record(nlp, doc, "e1")
    DocBin(docs=[doc]).to_disk(tmp_path / "applied.spacy")
    for corpus in ([record], tmp_path / "applied.spacy"):
        with pytest.raises(EssayError, match="never gold"):
            evaluate(nlp, corpus)
    record["sentences"][2] |= {"label": "TST", "source": "first marker"}
    report = evaluate(nlp, [record])
    assert (only(report, "discourse")["sentences"], report.figures["baselines"].keys()) == (1, {"discourse"})
    assert "left out because a prediction is never gold" in report.cautions()[-1]


def test_off_topic_figures_are_those_of_screening(nlp, starter):
    found = only(evaluate(nlp, starter, resamples=0), "off_topic")
    flags = {}
    for prompt in {record["prompt"] for record in starter}:
        cohort = [record for record in starter if record["prompt"] == prompt]
        docs = analyze([record["text"] for record in cohort], prompt, nlp=nlp)
        flags |= {record["id"]: doc._.off_topic for record, doc in zip(cohort, docs, strict=True)}
    caught = sum(flags[record["id"]] for record in starter if record["off_topic"])
    assert found["overall"]["recall"]["value"] == caught / 6 > 0
    assert found["overall"]["false_positive_rate"]["value"] == (sum(flags.values()) - caught) / 54
    assert {m["id"] for m in found["mistakes"]} == {r["id"] for r in starter if r["off_topic"] != flags[r["id"]]}
    assert [(row["essays"], row["off_topic"]) for row in found["by_prompt"].values()] == [(10, 1)] * 6
    assert {(d["threshold"], sum(d["on_topic"]["counts"])) for d in found["distributions"].values()} == {(0.5, 9)}


def test_planting_needs_no_labels_and_is_seeded(nlp, starter):
    records = [{"text": r["text"], "prompt": r["prompt"]} for r in starter if not r["off_topic"]]
    with pytest.raises(EssayError, match="--plant"):
        evaluate(nlp, records)

    def planted(seed):
        return only(evaluate(nlp, records, plant=0.2, cohort_size=4, seed=seed, resamples=20), "off_topic")

    found = planted(0)
    assert (found["essays"], found["off_topic"]) == (30, 6)
    assert found["overall"]["f1"]["value"] > 0.5
    assert planted(0) == found != planted(1)


@pytest.fixture(scope="module")
def spancat(zoos, tmp_path_factory):
    """spaCy's own span categorizer over sentences, trained on a few essays."""
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("essay_segmenter")
    suggester = {"@misc": "spacy.preset_spans_suggester.v1", "spans_key": "sentences"}
    nlp.add_pipe("spancat_singlelabel", config={"spans_key": "discourse", "suggester": suggester})
    examples = [Example(nlp.get_pipe("essay_segmenter")(nlp.make_doc(r["text"])), gold_doc(nlp, r)) for r in zoos[:3]]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(15):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(folder := tmp_path_factory.mktemp("spancat"))
    return str(folder)


def test_the_command_compares_models_in_the_terminal_json_and_a_page(spancat, zoos, tmp_path, page):  # noqa: F811
    hostile = "<script>document.title='run'</script>"
    srsly.write_jsonl(tmp_path / "gold.jsonl", [r | {"id": hostile, "meta": {"school": hostile}} for r in zoos])
    arguments = ["spacy_essay", tmp_path / "gold.jsonl", "--compare", spancat, "spacy_essay", "--by", "school"]
    arguments += ["--resamples", 50, "-o", tmp_path / "figures.json", "-o", tmp_path / "figures.html"]
    result = CliRunner().invoke(app, ["evaluate", *map(str, arguments)], catch_exceptions=False)

    ours, stock, again = srsly.read_json(tmp_path / "figures.json")["models"].values()
    assert {"off_topic", "scores"} <= ours.keys() - stock.keys()
    accuracy, theirs = (model["discourse"]["overall"]["accuracy"] for model in (ours, stock))
    assert accuracy["low"] < accuracy["value"] < accuracy["high"]
    assert theirs["value"] > 0.15
    assert stock["discourse"]["difference"]["accuracy"]["value"] == pytest.approx(theirs["value"] - accuracy["value"])
    assert again["scores"]["difference"]["mse"]["value"] == 0
    shown = f"{accuracy['value']:.3f} ({accuracy['low']:.3f} to {accuracy['high']:.3f})"
    assert shown in result.stdout

    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "figures.html").as_uri())
    assert (page.title(), len(requests)) == ("Evaluation", 1)
    assert shown in page.inner_text("#discourse table")
    assert hostile in page.inner_text("#scores")
    assert page.locator("#discourse polyline.line").count() == 3 * len(ours["discourse"]["by_label"])
    assert page.locator("#off_topic polyline.guide").count() == 2
    assert page.locator("#scores .dots circle").count() == 2 * ours["scores"]["paragraphs"]
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


def test_cross_validation_scores_each_essay_with_a_model_that_never_saw_it(starter):
    records = starter[:5] + starter[10:15] + starter[-5:]
    overrides = {"training.max_epochs": 2}
    report = evaluate(
        ROOT / "configs/train.cfg", records, fold_by="prompt", plant=0.2, overrides=overrides, resamples=0
    )
    found = only(report)
    assert (found["trained_on"], report.figures["settings"]["folds"]) == ([], 3)
    assert [fold["essays"] for fold in found["discourse"]["by"]["fold"].values()] == [5, 5, 5]
    assert found["discourse"]["sentences"] == sum(len(record["sentences"]) for record in records)
    assert found["discourse"]["overall"]["accuracy"]["value"] > 0.5
    assert found["off_topic"]["off_topic"] >= 3


def test_the_ablation_trains_each_feature_group_alone(starter):
    pytest.importorskip("en_core_web_sm")
    nlp = spacy.blank("en")
    nlp.add_pipe("essay_segmenter")
    method = {
        "@misc": "spacy_essay.FeatureTagger.v1",
        "classifier": {"@misc": "spacy_essay.RandomForest.v1", "grid": {"n_estimators": [15]}},
        "features": {kind: {"@misc": f"spacy_essay.{kind.title()}Features.v1"} for kind in ("structural", "syntactic")},
    }
    nlp.add_pipe("discourse_tagger", config={"method": method})
    train, test = starter[:10], starter[-6:]
    nlp.initialize(lambda: [Example(nlp.make_doc(record["text"]), gold_doc(nlp, record)) for record in train])
    report = evaluate(nlp, test, ablation=train + test, resamples=0)
    groups = only(report, "discourse")["ablation"]
    assert groups["structural"]["by_label"]["CC"]["f1"]["value"] > groups["syntactic"]["by_label"]["CC"]["f1"]["value"]
    assert groups["structural"]["overall"]["accuracy"]["value"] < 0.9  # It was not trained on the test essays.
    assert ["Label", "structural", "syntactic", "all"] in [table.header for table in report.tables()]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": ["age"]}, "no column 'age'. Its columns are 'prompt', 'year'"),
        ({"folds": 3}, "give a config"),
        ({"plant": 10}, "under 1"),
        ({"cohort_size": 5}, "for planting"),
        ({"tolerance": -1}, "0 or more"),
        ({"ablation": [labelled("BI1", "BI")]}, "feature groups"),
        ({"ablation": CORPUS}, "other essays"),
        ({"models": "missing.cfg"}, "Cannot read the config"),
        ({"models": ROOT / "configs/train.cfg"}, "at least 2"),
        ({"models": spacy.blank("en")}, "sets nothing"),
        ({"corpus": [labelled("EV9", "RI")]}, "the label 'EV'"),
        ({"corpus": [{"text": 3}]}, "Record 1: text"),
        ({"corpus": ROOT / "LICENSE"}, "not JSON"),
    ],
)
def test_a_mistake_gets_a_message(options, message):
    with pytest.raises(EssayError, match=message):
        evaluate(**{"models": scripted("labels_as_written"), "corpus": CORPUS} | options)


def test_a_score_on_another_scale_is_pointed_out(nlp):
    paragraphs = [{"start": 14, "end": 190, "score": 4}, {"start": 200, "end": 400, "score": 2}]
    report = evaluate(nlp, [{"text": ESSAY, "prompt": PROMPT, "paragraphs": paragraphs}])
    assert any("another scale" in caution for caution in report.cautions())


@pytest.mark.parametrize(
    "record",
    [
        {"sentences": [{"start": 0, "end": 12, "candidates": ["BI", "MC", "RS"]}]},
        {"sentences": [{"start": 0, "end": 12, "candidates": ["RI", "ED"]}]},
        {"sentences": [{"start": 12, "end": 14, "label": "IRL"}], "id": 7},
        {"paragraphs": [{"start": 0, "end": 12, "score": 3}]},
        {"off_topic": False, "prompt": PROMPT},
        {"off_topic": True, "prompt": PROMPT, "text": "..."},
    ],
)
def test_the_least_of_corpora_gives_every_output(nlp, tmp_path, capsys, record):
    report = evaluate(nlp, [{"text": ESSAY} | record, {"text": ""}], by="prompt")
    report.show()
    for name in ("figures.json", "figures.html"):
        report.save(tmp_path / name)
    assert len(srsly.read_json(tmp_path / "figures.json")["baselines"]) == 1
    assert "nan" not in capsys.readouterr().out + (tmp_path / "figures.html").read_text(encoding="utf-8")
