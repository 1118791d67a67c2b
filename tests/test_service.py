import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from conftest import ESSAY, PROMPT, STRANGER, prompted

import spacy_essay
from spacy_essay import Analyzer, Cohort, EssayError
from spacy_essay.parallel.processors import usable_processors


@pytest.fixture(scope="module")
def analyzer():
    return Analyzer()


def test_the_record_is_the_pipelines(nlp, analyzer):
    assert analyzer(ESSAY, PROMPT, id="e1") == spacy_essay.to_record(nlp, nlp(prompted(nlp, ESSAY)), "e1")


def test_a_bad_essay_gets_an_error_and_the_next_is_unharmed(analyzer, monkeypatch):
    monkeypatch.setattr("spacy_essay.pipeline._KEPT_STRINGS", 0)
    before = analyzer(ESSAY, PROMPT)
    for text, prompt, cause in (("", None, "empty"), ("a" * 100_001, None, "limit"), (ESSAY, "a" * 20_001, "limit")):
        assert cause in analyzer(text, prompt)["error"]
    assert "Unicode" in analyzer("Half of a pair \ud83d is here.")["error"]
    assert analyzer(ESSAY, PROMPT) == before


def test_threads_get_the_same_records_and_the_vocabulary_stops_growing(starter, monkeypatch):
    monkeypatch.setattr("spacy_essay.pipeline._KEPT_STRINGS", 0)
    analyzer = Analyzer()
    essays = [(record["text"], record["prompt"]) for record in starter[::2]]
    analyzer(ESSAY, PROMPT)
    strings = len(analyzer.nlp.vocab.strings)
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda essay: analyzer(*essay), essays))
    assert together == [analyzer(*essay) for essay in essays]
    assert len(analyzer.nlp.vocab.strings) == strings


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system cannot fork")
@pytest.mark.parametrize("threads", [1, 64])
def test_it_works_in_a_process_forked_after_use(threads):
    analyzer = Analyzer(threads=threads)
    assert analyzer.threads == min(threads, usable_processors())
    record, context = analyzer(ESSAY, PROMPT), multiprocessing.get_context("fork")
    answers = context.Queue()
    context.Process(target=lambda: answers.put(analyzer(ESSAY, PROMPT)), daemon=True).start()
    assert answers.get(timeout=60) == record


def test_a_late_essay_is_judged_beside_a_saved_cohort_which_stays_as_it_was(nlp, zoos, tmp_path):
    prompt, texts = zoos[0]["prompt"], [record["text"] for record in zoos]
    path = tmp_path / "zoos.cohort"
    Cohort.of(nlp, spacy_essay.analyze(texts[1:], prompt, nlp=nlp), [record["id"] for record in zoos[1:]]).save(path)
    late = Analyzer(nlp, cohort=Cohort.load(path))

    first = late(texts[0], prompt)
    together = spacy_essay.analyze(texts, prompt, nlp=nlp)[0]
    assert (first["relevance"], first["cohort_size"]) == (together._.relevance, 10)
    assert late(STRANGER, prompt)["off_topic"]
    assert late(texts[0], prompt) == first
    assert late(ESSAY, PROMPT)["cohort_size"] == 1
    assert zoos[1]["id"] in [item.get("other") for item in late(texts[1], prompt, id="late")["feedback"]]


def test_a_cohort_from_another_model_or_a_broken_file_is_refused(nlp, tmp_path):
    other = spacy.load("spacy_essay")
    other.get_pipe("prompt_relevance").method.judges["alone"].output[0] += 1
    with pytest.raises(EssayError, match="another relevance model"):
        Analyzer(other, cohort=Cohort.of(nlp, [nlp(prompted(nlp, ESSAY))]))
    for content in (b"", b"not a cohort", b"\x90"):
        (tmp_path / "a.cohort").write_bytes(content)
        with pytest.raises(EssayError, match="not a saved cohort"):
            Cohort.load(tmp_path / "a.cohort")


def test_a_late_copy_names_its_source_among_many(nlp, starter):
    ids = [record["id"] for record in starter]
    late = Analyzer(nlp, cohort=Cohort.of(nlp, nlp.pipe(["Too short.", *(r["text"] for r in starter)]), ["0", *ids]))

    def sources(text, id):
        return [item["other"] for item in late(text, id=id)["feedback"] if item["code"] == "near-duplicate"]

    copied = starter[7]["text"].replace(" the ", " a ", 3)
    assert sources(copied, "late") == [ids[7]]
    assert sources(copied, ids[7]) == sources(ESSAY, "late") == sources("Too short.", "late") == []
    assert "error" not in Analyzer(nlp, cohort=Cohort.of(nlp, []))(ESSAY)


def test_onnx_runtime_keeps_no_device_id_or_reports(tmp_path):
    program = "import spacy_essay; assert spacy_essay.Analyzer()('Zoos should close.')['sentences']"
    # A bare environment, since this process has already turned the reports off in its own.
    bare = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    subprocess.run([sys.executable, "-c", program], env=bare | {"HOME": str(tmp_path)}, check=True)
    assert not list(tmp_path.iterdir())


def test_an_endless_word_is_not_kept(analyzer):
    word = "ab" * 500
    assert analyzer(f"Zoos {word} close.")["text"] == f"Zoos {word} close."
    assert word not in analyzer.nlp.vocab.strings
