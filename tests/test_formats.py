"""What users stored with any release must open whole. Add a folder for each new format; never change an old one.

Each has essays of the starter corpus, and a tiny pipeline on a random encoder that was trained on that corpus.
"""

import pytest
import spacy
import srsly
from conftest import ROOT

from spacy_essay import Analyzer, Cohort, write_results
from spacy_essay.batch import analyze_essays
from spacy_essay.corpus.gold import gold_doc
from spacy_essay.corpus.reader import EssayCorpus
from spacy_essay.corpus.record import FORMAT, read_corpus
from spacy_essay.files.essay import Essay


@pytest.fixture(params=range(1, FORMAT + 1))
def stored(request):
    return ROOT / "tests/formats" / str(request.param)


def test_a_saved_pipeline_gives_the_results_that_it_gave(stored):
    then = list(read_corpus(stored / "results.jsonl"))
    essays = [Essay(record["id"], record["text"], record["prompt"]) for record in then]
    now = list(analyze_essays(spacy.load(stored / "pipeline"), essays))
    assert len(now) == 4
    for old, new in zip(then, now, strict=True):
        # Processors round differently, which may tip one close call.
        assert sum(a["label"] != b["label"] for a, b in zip(old["sentences"], new["sentences"], strict=True)) <= 1
        assert new["topic_words"][0][0] == old["topic_words"][0][0]
        assert new["relevance"] == pytest.approx(old["relevance"], abs=0.01)
        assert [p["score"] for p in new["paragraphs"]] == pytest.approx(
            [p["score"] for p in old["paragraphs"]], abs=0.01
        )


def test_a_corpus_keeps_every_label_and_score(stored):
    nlp, lines = spacy.blank("en"), list(srsly.read_jsonl(stored / "corpus.jsonl"))
    from_records = [gold_doc(nlp, record) for record in read_corpus(stored / "corpus.jsonl")]
    from_docbin = [example.reference for example in EssayCorpus(stored / "corpus.spacy")(nlp)]
    for line, doc in zip(lines + lines, from_records + from_docbin, strict=True):
        assert (doc.text, doc._.prompt) == (line["text"], line["prompt"])
        assert [span.label_ for span in doc.spans["discourse"]] == [s["label"] for s in line["sentences"]]
        assert list(doc._.paragraph_scores) == pytest.approx([p.get("score") for p in line["paragraphs"]])


def test_results_still_make_a_report(stored, tmp_path):
    write_results(tmp_path / "report.html", srsly.read_jsonl(stored / "results.jsonl"))
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "zoos-04" in page
    assert "The essay is empty" in page


def test_a_saved_cohort_still_judges_a_late_essay(stored):
    first = next(read_corpus(stored / "results.jsonl"))
    late = Analyzer(str(stored / "pipeline"), cohort=Cohort.load(stored / "class.cohort"))(
        first["text"], first["prompt"]
    )
    assert (late["relevance"], late["cohort_size"]) == (pytest.approx(first["relevance"], abs=0.01), 4)
