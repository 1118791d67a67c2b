"""The second paper's methods as a user trains, saves and runs them."""

import pickle

import numpy as np
import pytest
import spacy
from conftest import ESSAY, ROOT
from spacy.tokens import DocBin
from spacy.training.initialize import init_nlp
from spacy.training.loop import train

from spacy_essay import EssayError, to_record
from spacy_essay.corpus.converting import make_docbin
from spacy_essay.corpus.provenance import essay_hash, trained_on
from spacy_essay.corpus.reader import EssayCorpus
from spacy_essay.evaluation.running import evaluate
from spacy_essay.labels import LABELS

TAGGER, SCORER = "discourse_tagger", "paragraph_scorer"
METHOD = f"components.{TAGGER}.method"


def out_of_five(record):
    paragraphs = [p | {"score": None if p["score"] is None else 1 + 4 * p["score"]} for p in record["paragraphs"]]
    return record | {"paragraphs": paragraphs, "text": record["text"] + " Zebulonia"}


def train_paper(folder, records, classifier="RandomForest", grid=None, parser=False, **overrides):
    make_docbin(records).to_disk(folder / "corpus.spacy")
    settings = {
        "paths.train": str(folder / "corpus.spacy"),
        "paths.dev": str(folder / "corpus.spacy"),
        "nlp.pipeline": ["essay_segmenter", TAGGER, SCORER, "essay_feedback"],
        f"{METHOD}.folds": 3,
        f"{METHOD}.classifier.@misc": f"spacy_essay.{classifier}.v1",
        f"{METHOD}.classifier.grid": {"n_estimators": [20]} if grid is None else grid,
    }
    config = spacy.util.load_config(ROOT / "configs/paper.cfg", settings | overrides)
    if not parser:
        features = config["components"][TAGGER]["method"]["features"]
        features["lexical"]["parser"] = None
        del features["syntactic"]
    train(init_nlp(config), folder)
    return spacy.load(folder / "model-best")


@pytest.fixture(scope="module")
def parts(starter):
    """Five prompts to learn from, and a sixth."""
    return [out_of_five(record) for record in starter[:50]], [out_of_five(record) for record in starter[50:]]


@pytest.fixture(scope="module")
def paper(parts, tmp_path_factory):
    pytest.importorskip("en_core_web_sm")
    grid = {"n_estimators": [30], "max_depth": [1, 20], "max_features": [0.25]}
    searched = {f"{METHOD}.search_essays": 30}
    return train_paper(tmp_path_factory.mktemp("paper"), parts[0], grid=grid, parser=True, **searched)


def test_it_learns_an_unseen_prompt_and_each_group_alone_does_worse(paper, parts):
    figures = evaluate({"paper": paper}, parts[1], ablation=parts[0][:20], resamples=0).figures
    labels, scores = figures["models"]["paper"]["discourse"], figures["models"]["paper"]["scores"]
    accuracy = labels["overall"]["accuracy"]["value"]
    assert accuracy > figures["baselines"]["discourse"]["overall"]["accuracy"]["value"] + 0.3
    assert scores["overall"]["r"]["value"] > 0.4
    alone = {group: found["overall"]["accuracy"]["value"] for group, found in labels["ablation"].items()}
    assert accuracy > alone["structural"] > alone["syntactic"]
    assert accuracy > alone["lexical"] > alone["syntactic"]


def test_the_search_is_kept_best_first(paper):
    best, worst = paper.get_pipe(TAGGER).method.trials
    assert (best.settings["max_depth"], worst.settings["max_depth"]) == (20, 1)
    assert best.oracle_accuracy > best.accuracy > worst.accuracy


def test_it_sets_what_the_default_sets_without_an_encoder(paper):
    doc = paper(ESSAY)
    probabilities, spans = doc._.discourse_probabilities, doc.spans["discourse"]
    assert (probabilities.shape, probabilities.dtype) == ((len(spans), 9), np.float32)
    assert probabilities.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert spans.attrs["scores"][1] == pytest.approx(probabilities[1, LABELS.index(spans[1].label_)], abs=1e-4)
    assert doc.spans["paragraphs"][-1].label_ == "conclusion"
    assert all(1 <= score <= 5 for score in doc._.paragraph_scores if score is not None)
    assert 0 < paper(ESSAY + 2 * f"\n\n{ESSAY}")._.structure_score < doc._.structure_score < 1
    assert len(to_record(paper, doc, id="e1")["sentences"]) == len(spans)
    (kept,) = DocBin(store_user_data=True, docs=[doc]).get_docs(paper.vocab)
    assert paper(kept)._.discourse == doc._.discourse


@pytest.mark.parametrize("text", ["", " \n", "Yes", "!" * 400, "? " * 400, "\x00 \ufeff é 😀"])
def test_odd_essays(paper, text):
    doc = paper(text)
    assert len(doc._.discourse) == len(doc._.discourse_probabilities) == len(doc.spans["sentences"])
    assert len(doc._.paragraph_scores) == len(doc.spans["paragraphs"])
    assert 0 <= doc._.structure_score < 0.5


def test_an_essay_gets_the_same_result_in_any_batch_or_process(paper, parts):
    texts = [record["text"] for record in parts[1][:3]]
    sent = pickle.loads(pickle.dumps(paper))  # As a spawned process receives it.
    for alone, batched in zip(map(sent, texts), paper.pipe(texts, n_process=2, batch_size=2), strict=True):
        assert np.array_equal(alone._.discourse_probabilities, batched._.discourse_probabilities)
        assert alone._.paragraph_scores == list(batched._.paragraph_scores)


def test_the_saved_pipeline_has_hashes_of_its_essays_but_no_word_and_no_pickle(paper, parts):
    assert trained_on(paper.meta) == {essay_hash(record["text"]) for record in parts[0]}
    saved = b"".join(file.read_bytes() for file in paper.path.rglob("*") if file.is_file()).lower()
    assert not any(mark in saved for mark in (b"zebulonia", b"sklearn", b"_reconstruct"))


def test_training_on_from_a_pipeline_keeps_its_hashes(paper, parts, tmp_path):
    config = {"initialize.components": {TAGGER: {"start_from": str(paper.path)}}}
    again = train_paper(tmp_path, parts[1][:4], parser=True, **config)
    assert trained_on(again.meta) == {essay_hash(record["text"]) for record in parts[0] + parts[1][:4]}
    assert again(ESSAY)._.discourse[1:4] == paper(ESSAY)._.discourse[1:4]


def test_the_scorer_learns_from_held_out_labels(paper, parts, tmp_path):
    make_docbin(parts[0][:8]).to_disk(tmp_path / "corpus.spacy")
    nlp = spacy.load(paper.path)
    examples, tagger = list(EssayCorpus(tmp_path / "corpus.spacy")(nlp)), nlp.get_pipe(TAGGER)
    tagger.initialize(lambda: examples, nlp=nlp)
    held_out = tagger.score(examples)["discourse_acc"]
    for example in examples:
        tagger(example.predicted)
    assert held_out < 0.9 < tagger.score(examples)["discourse_acc"]


@pytest.mark.parametrize(("classifier", "grid"), [("SVM", {"C": [10]}), ("XGBoost", {"n_estimators": [15]})])
def test_the_other_classifiers_learn_from_partial_labels(parts, tmp_path, classifier, grid):
    if classifier == "XGBoost":
        pytest.importorskip("xgboost")

    def blurred(sentence):
        rest = {key: value for key, value in sentence.items() if key != "label"}
        return rest | {"candidates": ["RI", "ED"]} if sentence.get("label") in ("RI", "ED") else sentence

    records = [record | {"sentences": list(map(blurred, record["sentences"]))} for record in parts[0][:20]]
    nlp = train_paper(tmp_path, records, classifier, grid)
    assert nlp.meta["performance"]["discourse_acc"] > 0.85
    assert {"RI", "ED"} <= {label for record in records[:5] for label in nlp(record["text"])._.discourse}


def test_dss_lr_works_on_the_default_taggers_labels(nlp, parts, tmp_path):
    own = spacy.blank("en")
    for name in ("essay_segmenter", "essay_encoder", TAGGER):
        own.add_pipe(name, source=nlp)
    scorer = own.add_pipe(SCORER, config={"method": {"@misc": "spacy_essay.DssLr.v1"}})
    make_docbin(parts[0][:10]).to_disk(tmp_path / "corpus.spacy")
    scorer.initialize(lambda: EssayCorpus(tmp_path / "corpus.spacy")(own), nlp=own)
    assert 1 < own(ESSAY)._.paragraph_scores[2] <= 5


def test_a_corpus_without_labels_or_scores_is_named(parts, tmp_path):
    with pytest.raises(EssayError, match="gold paragraph scores"):
        train_paper(tmp_path, [record | {"paragraphs": []} for record in parts[0][:3]])
    with pytest.raises(EssayError, match="gold labels"):
        train_paper(tmp_path, [record | {"sentences": []} for record in parts[0][:3]])
    with pytest.raises(EssayError, match="at least 2 essays"):
        train_paper(tmp_path, parts[0][:1])
    with pytest.raises(EssayError, match="list of values"):
        train_paper(tmp_path, parts[0][:3], grid={"n_estimators": []})


def test_weights_that_do_not_fit_the_config_are_refused(paper):
    with pytest.raises(EssayError, match="trained with RandomForest"):
        spacy.load(paper.path, config={f"{METHOD}.classifier.@misc": "spacy_essay.SVM.v1"})
    with pytest.raises(EssayError, match="columns"):
        spacy.load(paper.path, config={f"{METHOD}.features.lexical.indicators": ["so"]})(ESSAY)
    with pytest.raises(EssayError, match="spacy download no_such_parser"):
        spacy.load(paper.path, config={f"{METHOD}.features.syntactic.parser": "no_such_parser"})(ESSAY)
    with pytest.raises(EssayError, match="a method, not a network"):
        spacy.load(paper.path, config={METHOD: None})
    with pytest.raises(EssayError, match="is not trained"):
        spacy.util.load_model_from_config(paper.config)(ESSAY)
