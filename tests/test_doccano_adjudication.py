"""Agreement, the third annotator, and the spreadsheets."""

import csv
import json

import numpy as np
import openpyxl
import pytest
import spacy
from doccano_helpers import command, read_lines, write_lines
from sklearn.metrics import cohen_kappa_score

from spacy_essay import EssayError
from spacy_essay.corpus.gold import gold_doc
from spacy_essay.corpus.record import read_corpus
from spacy_essay.doccano import import_exports, measure_agreement, merge_sheets, to_task
from spacy_essay.labels import LABELS
from spacy_essay.segmentation import segment

TEXT = "Zoos matter a lot.\n\n=1+1 is what they teach. They save rare birds. I saw a condor there.\n\nKeep them open."
BOUNDS = [sentence for paragraph in segment(TEXT) for sentence in paragraph]
ESSAY = {"id": "007", "prompt": "Are zoos good?", "text": TEXT, "meta": {"split": "test"}}


def annotate(path, labels, task=None, bounds=BOUNDS):
    spans = [[*where, label] for where, label in zip(bounds, labels.split(), strict=True) if label != "-"]
    return write_lines(path, [(task or to_task(ESSAY)) | {"label": spans}])


def voted(*columns):
    rows = [{f"ann{n}": label for n, label in enumerate(row) if label != "-"} for row in zip(*columns, strict=True)]
    return [{"sentences": [{"votes": votes}]} for votes in rows]


def fill(path, answers):
    """`answers` has, by row number, the cells to write."""
    book = openpyxl.load_workbook(path)
    columns = [cell.value for cell in book.active[1]]
    for number, cells in answers.items():
        for name, value in cells.items():
            book.active.cell(number, columns.index(name) + 1, value)
    book.save(path)


def test_alpha_matches_krippendorffs_worked_example():
    # Four observers, twelve units and missing values, from "Computing Krippendorff's Alpha-Reliability".
    figures = measure_agreement(voted("123321412---", "1233224125-3", "-3332342251-", "12332441251-"))
    assert figures["alpha"]["value"] == pytest.approx(0.743, abs=0.0005)
    assert (figures["sentences"], len(figures["pairs"])) == (11, 6)


def test_kappa_matches_scikit_learn():
    rng = np.random.default_rng(0)
    first = rng.choice(LABELS, 300)
    second = np.where(rng.random(300) < 0.7, first, rng.choice(LABELS[:4], 300))
    (pair,) = measure_agreement(voted(first.tolist(), second.tolist()))["pairs"]
    assert pair["kappa"]["value"] == pytest.approx(cohen_kappa_score(first, second))
    assert pair["kappa"]["low"] < pair["kappa"]["value"] < pair["kappa"]["high"]


def test_agreement_by_label_and_confusions():
    figures = measure_agreement(voted(["MC", "RI", "ED", "ED", "RS"], ["MC", "ED", "RI", "ED", "MC"]))
    assert {label: own["observed"] for label, own in figures["labels"].items()} == pytest.approx(
        {"MC": 2 / 3, "RS": 0, "RI": 0, "ED": 1 / 2}
    )
    assert figures["confusions"] == [{"labels": ["RI", "ED"], "count": 2}, {"labels": ["MC", "RS"], "count": 1}]
    assert measure_agreement(voted(["MC"], ["MC"]))["pairs"][0]["kappa"]["value"] is None
    with pytest.raises(EssayError, match="two annotators"):
        measure_agreement(voted(["MC"]))


def test_the_papers_protocol(tmp_path):
    exports, corpus, third = tmp_path / "exports", tmp_path / "corpus.jsonl", tmp_path / "third.jsonl"
    exports.mkdir()
    annotate(exports / "ann.jsonl", "MC RS RS ED CC")
    annotate(exports / "bo.jsonl", "MC RI ED ED -")
    command("import", exports, "-o", corpus)
    assert len(gold_doc(spacy.blank("en"), next(read_corpus(corpus))).spans["discourse"]) == 3

    command("adjudicate", corpus, "-o", third)
    (task,) = read_lines(third)
    assert task["label"] == [[*BOUNDS[1], "?"], [*BOUNDS[2], "?"]]
    assert not any(f'"{label}"' in third.read_text() for label in LABELS)
    assert not (tmp_path / "discussion.xlsx").exists()

    annotate(exports / "cy.jsonl", "- RI RI - -", task)
    command("import", exports, "-o", tmp_path / "at once.jsonl")
    settled = tmp_path / "settled.jsonl"
    command("import", corpus, exports / "cy.jsonl", "-o", settled)
    assert read_lines(settled) == read_lines(tmp_path / "at once.jsonl")

    result = command("agreement", settled, "-o", tmp_path / "agreement.json")
    figures = json.loads((tmp_path / "agreement.json").read_text())
    assert (figures["annotators"], figures["observed"], figures["suggested"]) == (["ann", "bo"], 0.5, None)
    assert "ann and bo" in result.stdout

    assert "1 sentences to discuss" in command("adjudicate", settled, "-o", third).stdout
    assert read_lines(third) == []
    (row,) = openpyxl.load_workbook(tmp_path / "discussion.xlsx").active.iter_rows(min_row=2, values_only=True)
    assert (row[2], row[4]) == ("They save rare birds.", "ann: RS\nbo: ED\ncy: RI")
    fill(tmp_path / "discussion.xlsx", {2: {"decision": "rs "}})
    command("adjudicate", settled, "-o", third)
    assert [path.name for path in tmp_path.glob("*.xlsx")] == ["discussion.xlsx"]

    command("merge", settled, tmp_path / "discussion.xlsx", "-o", tmp_path / "gold.jsonl")
    (record,) = read_corpus(tmp_path / "gold.jsonl")
    assert [(s["label"], s["source"]) for s in record["sentences"]] == [
        *[("MC", "ann+bo"), ("RI", "majority: bo+cy"), ("RS", "discussion"), ("ED", "ann+bo"), ("CC", "ann")]
    ]
    assert record["meta"] == {"split": "test"}
    assert import_exports([tmp_path / "gold.jsonl"]).records == [record]


def test_a_label_set_by_hand_outlives_another_import(tmp_path):
    annotate(tmp_path / "ann.jsonl", "MC RS RS ED CC")
    annotate(tmp_path / "bo.jsonl", "MC RI RS ED CC")
    annotate(tmp_path / "cy.jsonl", "- - - - -")
    imported = import_exports([tmp_path], confirmed=True)
    assert [(problem.kind, problem.annotator) for problem in imported.problems] == [("unlabelled", "cy")]
    imported.records[0]["sentences"][1] |= {"label": "CS", "source": "lead"}
    assert import_exports([write_lines(tmp_path / "corpus.jsonl", imported.records)]).records == imported.records


def test_each_annotators_corrected_boundaries_stand(tmp_path):
    text = "I like zoos they keep animals alive. Our guide was Capt. Rivers of the coast guard."
    task = to_task({"id": "e", "text": text})
    annotate(tmp_path / "ann.jsonl", "MC RS ED ED", task, [(0, 11), (12, 36), (37, 56), (57, 83)])
    annotate(tmp_path / "bo.jsonl", "RS ED", task, [(0, 36), (37, 83)])
    (record,) = import_exports([tmp_path]).records
    assert [(s["start"], s["end"], s["source"]) for s in record["sentences"]] == [
        *[(0, 11, "disputed"), (12, 36, "ann+bo"), (37, 83, "ann+bo")]
    ]


def test_agreement_on_suggested_essays_is_told_apart(tmp_path):
    sentences = [{"start": start, "end": end, "label": "RS"} for start, end in BOUNDS]
    task = to_task(ESSAY | {"id": "helped", "model": "m-1", "sentences": sentences})
    for name, labels in (("ann", "MC RS RS ED CC"), ("bo", "BI RI ED ED CC")):
        write_lines(tmp_path / f"{name}.jsonl", [task, *read_lines(annotate(tmp_path / f"{name}.jsonl", labels))])
    assert measure_agreement(import_exports([tmp_path]).records)["sentences"] == 5
    figures = measure_agreement(import_exports([tmp_path], confirmed=True).records)
    assert (figures["blind"]["observed"], figures["suggested"]["observed"]) == (0.4, 1)


def test_scores_and_off_topic_judgements_become_gold(tmp_path):
    corpus, ann, bo = write_lines(tmp_path / "essays.jsonl", [ESSAY]), tmp_path / "ann.xlsx", tmp_path / "bo.xlsx"
    command("sheet", corpus, "-o", ann, "-o", bo)
    cell = openpyxl.load_workbook(ann).active["C4"]
    assert (cell.data_type, cell.value[:4]) == ("s", "=1+1")
    fill(ann, {2: {"off_topic": "no"}, 3: {"score": 1, "role": "introduction"}, 4: {"score": 0.5}})
    with pytest.raises(EssayError, match="may have filled it in"):
        command("sheet", corpus, "-o", ann)

    # Sorted, and saved as CSV by a German Excel, which has also made a number of the id.
    fill(bo, {2: {"off_topic": "No"}, 3: {"score": "0,5", "essay": 7}, 5: {"score": 55}})
    header, *rows = openpyxl.load_workbook(bo).active.values
    with (tmp_path / "bo.csv").open("w", encoding="cp1252", newline="") as file:
        csv.writer(file, delimiter=";").writerows([header, *rows[::-1]])

    result = command("merge", corpus, ann, tmp_path / "bo.csv", "-o", tmp_path / "gold.jsonl")
    assert (result.exit_code, "007 paragraph 3, 90:105, bo: unreadable: the score '55'" in result.stderr) == (1, True)
    (record,) = read_corpus(tmp_path / "gold.jsonl")
    assert [(p["role"], p["source"]) for p in record["paragraphs"]] == [("introduction", "ann+bo"), (None, "ann")]
    doc = gold_doc(spacy.blank("en"), record)
    assert (doc._.paragraph_scores, doc._.off_topic, record["off_topic_source"]) == ([0.75, 0.5], False, "ann+bo")
    assert merge_sheets([ESSAY], [bo], scale=(0, 100)).records[0]["paragraphs"][1]["score"] == 55


def test_sheets_that_differ_or_do_not_belong_are_reported(tmp_path):
    ann, bo = tmp_path / "ann.xlsx", tmp_path / "bo.xlsx"
    command("sheet", write_lines(tmp_path / "essays.jsonl", [ESSAY]), "-o", ann, "-o", bo)
    fill(ann, {2: {"off_topic": "yes"}})
    fill(bo, {2: {"off_topic": False}, 3: {"score": 1, "key": "x"}})
    merged = merge_sheets([ESSAY], [ann, bo])
    assert merged.records[0]["off_topic"] is None
    assert [problem.kind for problem in merged.problems] == ["unreadable", "disputed"]
    assert [problem.kind for problem in merge_sheets([], [ann]).problems] == ["not in the corpus"]
