import gzip
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
import spacy
from conftest import ROOT, STRANGER, prompted
from spacy.tokens import DocBin
from spacy.training import Example

import spacy_essay
from spacy_essay import EssayError
from spacy_essay.corpus.record import read_corpus
from spacy_essay.relevance.paper.sources import file_vectors, spacy_vectors


def named(name, **settings):
    return {"@misc": f"spacy_essay.{name}.v1", **settings}


SCORERS = {
    "tf-idf": named("TfIdf"),
    "mean of maxima": named("MeanOfMaxima", vectors=named("TrainedVectors", width=30, epochs=15)),
}
THRESHOLDS = {"density": named("LocalDensity"), "references": named("ReferencePrompts")}
THRESHOLD = "components.prompt_relevance.method.threshold"
VECTORS = {"the": [1, 1], "Zoo": [9, 9], "Venus": [0, 2], "zoo": [3, 4], "new_york": [1, 0], "lion": [-1, 0]}


def build(texts, scorer, threshold=THRESHOLDS["density"], **settings):
    nlp = spacy.blank("en")
    nlp.add_pipe("topic_words", config={"method": {"topics": 8, "ranking": "updated", "refill": True}})
    nlp.add_pipe(
        "prompt_relevance", config={"method": named("PaperRelevance", scorer=scorer, threshold=threshold, **settings)}
    )
    nlp.config["initialize"]["components"] = {"topic_words": {"start_from": None}}
    nlp.initialize(lambda: [Example.from_dict(nlp.make_doc(text), {}) for text in texts])
    return nlp


def verdicts(docs):
    return [(doc._.relevance, doc._.off_topic, doc._.cohort_size) for doc in docs]


@pytest.fixture(scope="module")
def texts(starter):
    return [record["text"] for record in starter]


@pytest.fixture(scope="module")
def saved(texts, tmp_path_factory):
    background = texts + [record["text"] for record in read_corpus(ROOT / "corpus/prompts/subjects.jsonl")]
    folders = {name: tmp_path_factory.mktemp("paper") for name in SCORERS}
    for name, scorer in SCORERS.items():
        build(background, scorer).to_disk(folders[name])
    return folders


@pytest.fixture(scope="module")
def paper(saved):
    return spacy.load(saved["mean of maxima"])


@pytest.fixture(scope="module")
def cohort(starter, zoos):
    """Nine essays on zoos, then three on other prompts."""
    others = [record["text"] for record in starter if not record["id"].startswith("zoos")]
    return [record["text"] for record in zoos if not record["off_topic"]] + others[::20], zoos[0]["prompt"]


@pytest.mark.parametrize("threshold", THRESHOLDS)
@pytest.mark.parametrize("scorer", SCORERS)
def test_any_score_combines_with_any_threshold(saved, cohort, scorer, threshold):
    nlp = spacy.load(saved[scorer], config={THRESHOLD: THRESHOLDS[threshold]})
    relevance, flagged, sizes = zip(*verdicts(spacy_essay.analyze(*cohort, nlp=nlp)), strict=True)
    assert 0 <= min(relevance) <= max(relevance[9:]) < min(relevance[:9]) <= max(relevance) <= 1
    assert np.mean(flagged[9:]) > np.mean(flagged[:9]) + 0.3
    assert set(sizes) == {12}


def test_one_essay_is_flagged_only_by_reference_prompts(saved, paper, cohort):
    essay = "Health is important. Doctors say that health comes from exercise, so protect your eyes and your heart."
    assert verdicts([paper(prompted(paper, essay, cohort[1]))]) == [(pytest.approx(0.4, abs=0.4), False, 1)]
    ranked = spacy.load(saved["tf-idf"], config={THRESHOLD: THRESHOLDS["references"]})
    assert verdicts([ranked(prompted(ranked, essay, "Are zoos cruel?"))]) == [(0, True, 1)]


def test_order_copies_processes_and_storage_change_nothing(paper, cohort):
    texts, prompt = cohort
    expected = verdicts(spacy_essay.analyze(texts, prompt, nlp=paper))
    docs = paper.pipe([prompted(paper, text, prompt.upper()) for text in texts[::-1] + texts[-1:] * 5], n_process=2)
    kept = DocBin().from_bytes(DocBin(store_user_data=True, docs=docs).to_bytes()).get_docs(paper.vocab)
    assert verdicts(spacy_essay.screen(paper, kept))[11::-1] == expected


@pytest.mark.parametrize(
    ("text", "prompt"), [(STRANGER, None), (STRANGER, "Essay 2"), (STRANGER, "Xqzzy"), ("", "Zoos"), (" \n ", "Zoos")]
)
def test_nothing_to_compare_gives_no_verdict(paper, text, prompt):
    assert verdicts(spacy_essay.analyze(text, prompt, nlp=paper)) == [(None, None, None)]


def test_switches(texts):
    def score(essay, prompt, **switches):
        return spacy_essay.analyze(essay, prompt, nlp=build(texts[:12], SCORERS["tf-idf"], **switches))[0]._.relevance

    assert (score("An elephnat.", "elephant"), score("An elephnat.", "elephant", spelling=True)) == (0, 1)
    assert (score("The geese.", "A goose"), score("The geese.", "A goose", lemmas=True)) == (0, 1)
    assert (
        score("Zoos.", "Write an essay on zoos")
        == 1
        > score("Zoos.", "Write an essay on zoos", drop_instructions=False)
    )


@pytest.mark.parametrize("format", ["word2vec", "word2vec-binary", "glove", "spacy"])
def test_vectors_are_read_from_each_format(tmp_path, format):
    path, vectors = tmp_path / "vectors", np.array(list(VECTORS.values()), dtype="f")
    if format == "spacy":
        nlp = spacy.blank("en")
        for word, vector in zip(VECTORS, vectors, strict=True):
            nlp.vocab.set_vector(word, vector)
        nlp.to_disk(path)
    else:
        table = pytest.importorskip("gensim").models.KeyedVectors(2)
        table.add_vectors(list(VECTORS), vectors)
        table.save_word2vec_format(str(path), binary=format.endswith("binary"), write_header=format != "glove")

    def read(**settings):
        return (
            spacy_vectors(str(path), **settings) if format == "spacy" else file_vectors(str(path), format, **settings)
        )([])

    assert read().words == ["zoo", "venus", "lion"]
    assert read().of(["zoo", "venus"]) == pytest.approx(np.array([[0.6, 0.8], [0, 1]]), abs=0.003)
    assert read(limit=2).words == ["zoo", "venus"]


def test_a_saved_pipeline_needs_neither_its_vectors_file_nor_pickle(texts, tmp_path):
    path = tmp_path / "glove.txt.gz"
    path.write_bytes(gzip.compress(b"zoo 1 0\nlion 0.6 0.8\nbread -1 0\n"))
    vectors = named("FileVectors", path=str(path), format="glove")
    build(texts[:12], named("MeanOfMaxima", vectors=vectors, neighbours=0, centre=False)).to_disk(tmp_path / "built")
    path.unlink()
    moved = shutil.move(tmp_path / "built", tmp_path / "moved")
    docs = spacy_essay.analyze(["A lion.", "Bread."], "The zoo", nlp=spacy.load(moved))
    assert [doc._.relevance for doc in docs] == [pytest.approx(0.6, abs=0.003), 0]
    assert not any(file.read_bytes().startswith((b"\x80\x04", b"\x80\x05")) for file in moved.glob("*/*"))


def test_the_background_can_be_a_text_file(tmp_path):
    nlp = spacy.blank("en")
    method = named("PaperRelevance", scorer=SCORERS["tf-idf"], threshold=THRESHOLDS["density"])
    pipe = nlp.add_pipe("prompt_relevance", config={"method": method})
    with pytest.raises(EssayError, match="has no weights"):
        nlp("Zoos.")
    with pytest.raises(EssayError, match="Cannot read the background"):
        pipe.initialize(list, background=tmp_path / "news.txt")
    (tmp_path / "news.txt").write_text("Oil prices rose.\n\nOil fell.\n", encoding="utf-8-sig")
    pipe.initialize(list, background=tmp_path / "news.txt")
    assert (pipe.method.scorer.essays, pipe.method.scorer.users) == (2, {"oil": 2, "prices": 1, "rose": 1, "fell": 1})


@pytest.mark.parametrize(
    ("vectors", "message"),
    [
        (named("FileVectors", path="absent.txt"), "no vectors file"),
        (named("FileVectors", path=str(ROOT / "LICENSE")), "as word2vec"),
        (named("FileVectors", path=str(ROOT / "LICENSE"), format="glove"), "as glove"),
        (named("SpacyVectors", pipeline="en_absent"), "spacy download en_absent"),
        (named("SpacyVectors", pipeline="blank:en"), "has no word vectors"),
        (named("TrainedVectors", min_count=10_000), "too small"),
    ],
)
def test_unusable_vectors_are_named(texts, vectors, message):
    pytest.importorskip("gensim")
    with pytest.raises(EssayError, match=message):
        build(texts[:12], named("MeanOfMaxima", vectors=vectors))


def test_weights_of_another_method_are_refused(saved):
    with pytest.raises(EssayError, match="no weights for TfIdf"):
        spacy.load(saved["mean of maxima"], config={"components.prompt_relevance.method.scorer": SCORERS["tf-idf"]})
    with pytest.raises(EssayError, match="another method"):
        spacy.load(saved["tf-idf"], config={"components.prompt_relevance.method": named("LearnedRelevance")})


def test_the_score_needs_topic_words(saved):
    with pytest.raises(EssayError, match="needs topic_words"):
        spacy_essay.analyze("Zoos.", "Zoos", nlp=spacy.load(saved["mean of maxima"], exclude=["topic_words"]))


def test_a_plugins_results_are_checked(saved):
    nlp = spacy.load(saved["tf-idf"])
    method = nlp.get_pipe("prompt_relevance").method
    method.scorer = lambda essay, prompt: 7
    assert spacy_essay.analyze("Zoos.", "Zoos", nlp=nlp)[0]._.relevance == 1
    method.threshold = lambda scores, _: 0.5
    with pytest.raises(EssayError, match="one bool for each"):
        spacy_essay.analyze("Zoos.", "Zoos", nlp=nlp)
    method.scorer = lambda essay, prompt: float("nan")
    with pytest.raises(EssayError, match="finite"):
        spacy_essay.analyze("Zoos.", "Zoos", nlp=nlp)


def test_the_documented_plugin_is_found_through_its_entry_points(tmp_path):
    page = (ROOT / "docs/off-topic-paper.md").read_text(encoding="utf-8").partition("## A plugin")[2]
    module, use = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    entry_points = re.findall(r'^"(.+)" = "(.+:.+)"$', page, re.MULTILINE)
    (tmp_path / "overlap.py").write_text(module)
    (info := tmp_path / "overlap-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: overlap\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("\n".join(["[spacy_misc]", *map(" = ".join, entry_points)]))
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    result = subprocess.run([sys.executable, "-c", use], env=environment, capture_output=True, encoding="utf-8")
    assert result.stdout == "[(1.0, False), (0.0, True)]\n", result.stderr
