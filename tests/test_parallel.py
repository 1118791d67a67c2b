import json
import multiprocessing
import os
import subprocess
import sys

import numpy as np
import pytest
import spacy
from conftest import ESSAY, prompted
from hypothesis import given
from hypothesis import strategies as st
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import ignore_error

from spacy_essay import EssayError, to_record
from spacy_essay.parallel.parcels import pack, unpack
from spacy_essay.parallel.pool import Work, map_in_order

BLANK = spacy.blank("en")
STARTED_BY = """
import multiprocessing, sys, spacy, spacy_essay
from spacy_essay.cli import app

multiprocessing.set_start_method(sys.argv[1])
nlp, texts = spacy.load("spacy_essay"), ["Zoos should close. They are cruel.", "I like cats."]
piped = nlp.pipe(texts, n_process=2)
assert [spacy_essay.to_record(nlp, doc) for doc in piped] == [spacy_essay.to_record(nlp, nlp(t)) for t in texts]
app(["analyze", "in.jsonl", "-o", "out.jsonl", "--jobs", "2"])
"""


@Language.component("test_adds_annotations")
def adds_annotations(doc):
    doc.cats, doc.tensor = {"long": 1.0}, np.ones((len(doc), 2), dtype="f")
    doc.spans["own"] = [Span(doc, 0, 2, "A NEW LABEL", kb_id="Q7", span_id="first")]
    return doc


@Language.component("test_merges_tokens")
def merges_tokens(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    return doc


@Language.component("test_replaces_the_doc")
def replaces_the_doc(doc):
    return Doc(doc.vocab, words=["Another", "text"])


def whole(doc):
    fields = doc.to_dict(exclude=["user_data", "strings"])
    names = [(token.norm_, token.tag_, token.ent_type_) for token in doc]
    spans = [(s.label_, s.kb_id_, s.id_) for group in doc.spans.values() for s in group]
    return {key: np.asarray(value).tolist() for key, value in fields.items()}, names, spans


def pid_unless_negative(number):
    if number < 0:
        raise ValueError(number)
    return number, os.getpid()


@given(st.lists(st.sampled_from(["can't", "Muñoz", " ", "\n\n", "😀", ".", "gonna", "\t", "é"])).map("".join))
def test_a_doc_arrives_whole_in_another_vocabulary(text):
    doc = BLANK(text)
    doc.spans["all"], doc.user_data["note"] = [Span(doc, 0, len(doc), "WHOLE")], [1, (2, 3)]
    arrived = unpack(spacy.vocab.Vocab(), pack(doc))
    assert (whole(arrived), arrived.user_data) == (whole(doc), doc.user_data)


@pytest.mark.parametrize("as_docs", [False, True])
@pytest.mark.parametrize("extra", ["test_adds_annotations", "test_merges_tokens", "test_replaces_the_doc", "ner"])
def test_other_components_work_as_in_one_process(extra, as_docs):
    nlp = spacy.load("spacy_essay")
    if extra == "ner":
        nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "DAY", "pattern": "Monday"}])
    else:
        nlp.add_pipe(extra, first=True)
    texts = [f"On Monday we can't see {count} zoos. They should close." for count in range(12)]

    def piped(**options):
        return list(map(whole, nlp.pipe(map(nlp.make_doc, texts) if as_docs else texts, batch_size=1, **options)))

    assert piped(n_process=2) == piped()


def test_the_docs_that_were_given_come_back_with_their_contexts(nlp, zoos):
    docs = [prompted(nlp, record["text"], record["prompt"]) for record in zoos]
    piped = list(nlp.pipe(zip(docs, range(len(docs)), strict=True), as_tuples=True, n_process=2, batch_size=2))
    assert piped == [(doc, at) for at, doc in enumerate(docs)]
    assert to_record(nlp, docs[0]) == to_record(nlp, nlp(prompted(nlp, zoos[0]["text"], zoos[0]["prompt"])))


def test_an_error_is_raised_as_itself_or_left_to_the_handler():
    nlp, texts = spacy.load("spacy_essay"), [ESSAY, "word " * 20_001, "Yes."]
    with pytest.raises(EssayError, match="100,000"):
        list(nlp.pipe(texts, n_process=2))
    nlp.set_error_handler(ignore_error)
    assert [doc.text for doc in nlp.pipe(map(nlp.make_doc, texts), n_process=2)] == [ESSAY, "Yes."]


@pytest.mark.parametrize("failing", [1, 5])
def test_results_keep_their_order_up_to_an_error(failing):
    results = []
    with pytest.raises(ValueError, match="-1"):
        results.extend(map_in_order(Work(pid_unless_negative), [*range(failing), -1, 7], 2))
    assert [number for number, _ in results] == list(range(failing))
    assert results[0][1] != os.getpid()


def test_an_endless_stream_can_be_left_and_its_workers_end(nlp):
    piped = nlp.pipe(iter(lambda: "Zoos should close.", None), n_process=3)
    assert next(piped)._.discourse
    piped.close()
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("method", sorted({"spawn", "forkserver"} & set(multiprocessing.get_all_start_methods())))
def test_workers_need_no_fork(method, zoos, tmp_path):
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, zoos)))
    subprocess.run([sys.executable, "-c", STARTED_BY, method], cwd=tmp_path, check=True)
    records = list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines()))
    assert [record["off_topic"] for record in records] == [record["off_topic"] for record in zoos]
