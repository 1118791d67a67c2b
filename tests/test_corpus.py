import csv

import pytest
import srsly
from conftest import ESSAY, prompted

from spacy_essay import EssayError, to_record
from spacy_essay.corpus.converting import convert_corpus
from spacy_essay.corpus.gold import gold_doc
from spacy_essay.corpus.parts import split_corpus
from spacy_essay.corpus.persuade import persuade_records, read_persuade
from spacy_essay.corpus.planting import plant_digressions
from spacy_essay.corpus.provenance import add_trained_on, doc_hash, essay_hash, trained_on
from spacy_essay.corpus.record import read_corpus


def test_the_starter_corpus_says_who_made_it(starter):
    assert len(starter) == 60
    assert {record["meta"]["origin"] for record in starter} == {"model-written"}
    assert {part["source"] for record in starter for part in record["sentences"] + record["paragraphs"]} == {
        "model-labelled"
    }


def test_a_prediction_is_gold_only_once_corrected(nlp, tmp_path):
    record = to_record(nlp, nlp(prompted(nlp, ESSAY)), "e1")
    del record["paragraphs"][1]["source"]
    srsly.write_jsonl(tmp_path / "corrected.jsonl", [record])
    with pytest.raises(EssayError, match="never gold"):
        convert_corpus(tmp_path / "corrected.jsonl", tmp_path / "train.spacy")
    record["sentences"][2] |= {"label": "TST", "source": "first marker"}
    srsly.write_jsonl(tmp_path / "corrected.jsonl", [record, {"id": "e2", "error": "The essay is empty."}])
    (doc,) = [gold_doc(nlp, record) for record in read_corpus(tmp_path)]
    assert [(span.text[:7], span.label_) for span in doc.spans["discourse"]] == [("Many of", "TST")]
    assert (doc._.off_topic, doc._.paragraph_scores) == (None, [])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{oops", "line 2 is not JSON"),
        ("[]", "not a JSON object"),
        ('{"format": 2, "text": "Hi"}', "format 2"),
        ('{"id": "a"}', "text: Field required"),
        ('{"text": "Hi", "sentences": [{"start": 0, "end": 9}]}', "0:9"),
        ('{"text": "Hi", "sentences": [{"start": 0, "end": 2, "label": "XX"}]}', "sentences.0.label"),
    ],
)
def test_a_bad_record_is_named(tmp_path, line, message):
    (tmp_path / "bad.jsonl").write_text(f"\n{line}\n")
    with pytest.raises(EssayError, match=message):
        list(read_corpus(tmp_path / "bad.jsonl"))


def test_copies_of_an_essay_stay_in_one_part(starter):
    parts = split_corpus(starter + starter[::-1])
    assert {part: len(records) for part, records in parts.items()} == {"train": 84, "dev": 18, "test": 18}
    assert sum(len({record["id"] for record in records}) for records in parts.values()) == 60


def test_planting_leaves_the_other_labels_on_their_text(starter):
    def labelled(record):
        return [
            (record["text"][s["start"] : s["end"]], s["label"]) for s in record["sentences"] if s["source"] != "planted"
        ]

    unscored = [record | {"paragraphs": []} for record in starter]
    planted = list(plant_digressions(unscored, 1))
    assert list(map(labelled, planted)) == list(map(labelled, unscored))
    assert sum(sentence["source"] == "planted" for record in planted for sentence in record["sentences"]) > 10


def test_persuade_rows_become_a_record(tmp_path):
    text = "Zoos\n\nZoos are cruel. They are small. A lion paced. It was sad. Close them."
    rows = [
        (0, "Zoos", "Unannotated", ""),
        (5, "Zoos are cruel. ", "Position", "Effective"),  # Its offset is one too small.
        (22, "They are small.", "Claim", "Adequate"),
        (38, "A lion paced. It was sad.", "Evidence", "Ineffective"),
    ]
    with (tmp_path / "persuade.csv").open("w", newline="") as file:
        header = (
            "essay_id_comp full_text assignment discourse_start discourse_text discourse_type discourse_effectiveness"
        )
        csv.writer(file).writerows([header.split(), *(["007", text, "Zoos?", *row] for row in rows)])
    srsly.write_jsonl(tmp_path / "fine.jsonl", [{"id": "007", "sentences": [[0, 4, "IRL"], [38, 51, "ED"]]}])

    (record,) = persuade_records(read_persuade(tmp_path, tmp_path / "fine.jsonl"))
    assert record["id"] == "007"
    assert [(s.get("label") or s["candidates"], s["source"]) for s in record["sentences"]] == [
        ("IRL", "model-labelled"),
        ("MC", "PERSUADE"),
        ("RS", "PERSUADE"),
        ("ED", "model-labelled"),
        (["RI", "ED"], "PERSUADE"),
        (["BI", "MC", "RS", "RI", "ED", "CS", "CC"], "model-labelled"),
    ]
    assert [paragraph["score"] for paragraph in record["paragraphs"]] == [None, pytest.approx((15 + 7.5) / 55)]
    (unrefined,) = persuade_records(read_persuade(tmp_path))
    assert unrefined["sentences"][0] == {"start": 0, "end": 4}


def test_an_essay_is_known_by_its_hash_whatever_its_spacing_or_planted_sentence(nlp, starter):
    unscored, meta = [record | {"paragraphs": []} for record in starter], {}
    planted = list(plant_digressions(unscored, 1))
    assert [record["text"] for record in planted] != [record["text"] for record in starter]
    add_trained_on(meta, (doc_hash(gold_doc(nlp, record)) for record in planted[:40]))
    add_trained_on(meta, (doc_hash(gold_doc(nlp, record)) for record in planted[30:]))
    assert trained_on(meta) == {essay_hash(record["text"].replace(" ", "\r\n ")) for record in starter}
    assert len(meta["trained_on"]) == 8 * 60
