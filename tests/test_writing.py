"""Tables: CSV, Excel workbooks and rows in Python."""

import csv
import json
import re
import tempfile
import weakref

import openpyxl
import pytest
from conftest import ESSAY, PROMPT, STRANGER
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape
from records import MARKUP, REASON, TEXT, failed, record, with_text_everywhere

import spacy_essay
from spacy_essay import EssayError
from spacy_essay.feedback.codes import ADVICE, WARNINGS, message
from spacy_essay.files import xlsx_output
from spacy_essay.files.output import SUFFIXES, check_capacity, write_results

FORMULAS = ["=cmd()", "+cmd|' /C calc'!A0", "-2+3", "@SUM(A1)", " =1+1", "\t=1+1", "{=1+1}", "＝1+1"]
RECORDS = [
    record("007", "too-short", message("reason-without-evidence", *REASON), author="Muñoz", meta={"Year": 9}),
    failed("scan.pdf"),
]


def read_csv(path, **options):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, **options))


def as_dicts(rows):
    headings, *rows = rows
    return [dict(zip(headings, row, strict=True)) for row in rows]


def workbook(folder, records):
    write_results(folder / "results.xlsx", records)
    return openpyxl.load_workbook(folder / "results.xlsx")


def test_csv_has_a_row_for_each_essay(tmp_path):
    write_results(tmp_path / "results.CSV", RECORDS)
    assert re.match(rb"\xef\xbb\xbfid,author,[^\n]*\r\n", (tmp_path / "results.CSV").read_bytes())
    essay, scan = as_dicts(read_csv(tmp_path / "results.CSV"))
    assert essay.items() >= {
        ("id", "007"),
        ("author", "Muñoz"),
        ("needs_a_look", WARNINGS["too-short"].title),
        ("advice", ADVICE["reason-without-evidence"].message),
        ("scores_reliable", "False"),
        ("sentence_labels", "MC RS ED RS"),
        ("paragraph_scores", "0.41 0.82 0.23"),
        ("feedback_codes", "too-short reason-without-evidence"),
        ("Year", "9"),
    }
    assert (scan["needs_a_look"], scan["error"], scan["relevance"]) == ("Not analysed", "The file is damaged.", "")


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize("text", [*FORMULAS, "a;=cmd()", "a\n+cmd|b", 'a;"@SUM(A1)'])
def test_no_csv_cell_is_a_formula_whichever_separator_excel_expects(tmp_path, text, separator):
    write_results(tmp_path / "results.csv", with_text_everywhere(text))
    cells = [cell for row in read_csv(tmp_path / "results.csv", delimiter=separator) for cell in row]
    assert [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@＝"))] == []
    assert as_dicts(read_csv(tmp_path / "results.csv"))[0]["prompt"].replace("'", "") == text.replace("'", "")


@pytest.mark.parametrize("text", ["-5", "+3,5", "Discuss:\n- cost\n- time", "a = b; c - d", MARKUP])
def test_harmless_text_reaches_csv_unchanged(tmp_path, text):
    write_results(tmp_path / "results.csv", [record("e1", meta={"note": text})])
    assert read_csv(tmp_path / "results.csv")[1][-1] == text


def test_a_users_column_never_hides_one_of_ours(tmp_path):
    write_results(tmp_path / "results.csv", [record("e1", meta={"words": "a", "meta.words": "b", "Advice": "c"})])
    headings, row = read_csv(tmp_path / "results.csv")
    assert (headings[-3:], row[-3:]) == (["meta.meta.words", "meta.words", "meta.Advice"], ["a", "b", "c"])


def test_a_workbook_keeps_types_and_is_ready_to_filter(tmp_path):
    book = workbook(tmp_path, RECORDS)
    assert book.sheetnames == ["Essays", "Feedback"]
    essay, scan = as_dicts(book["Essays"].values)
    assert [essay[name] for name in ("id", "relevance", "off_topic", "Year", "text")] == ["007", 0.93, False, 9, TEXT]
    assert (scan["error"], scan["relevance"]) == ("The file is damaged.", None)
    assert (book["Essays"].freeze_panes, book["Essays"].auto_filter.ref) == ("B2", book["Essays"].dimensions)
    said = [(row["for"], row["code"], row["passage"]) for row in as_dicts(book["Feedback"].values)]
    assert said == [("teacher", "too-short", None), ("pupil", "reason-without-evidence", "They teach children.")]


@pytest.mark.parametrize("text", [*FORMULAS, MARKUP, "<r><t>x</t></r>", "<r>&</r>", "mailto:a", "1e5"])
def test_text_stays_text_in_a_workbook(tmp_path, text):
    book = workbook(tmp_path, with_text_everywhere(text))
    essay = as_dicts(book["Essays"].values)[0]
    assert [essay[name] for name in ("id", "author", "prompt", "topic_words", text)] == [text] * 5
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f" or cell.hyperlink]


@settings(max_examples=40)
@given(st.text(min_size=1) | st.sampled_from(["a\x00\x0b\r\nb\uffff", " _x000D_ "]))
def test_any_text_survives_a_workbook(tmp_path_factory, text):
    book = workbook(tmp_path_factory.mktemp("book"), [record("e1", text=text)])
    assert unescape(as_dicts(book["Essays"].values)[0]["text"]) == text


def test_values_that_excel_would_spoil_are_written_as_text(tmp_path):
    meta = {"card": 1234567890123456789, "far": float("inf"), "tags": ["é", 1]}
    (essay,) = as_dicts(workbook(tmp_path, [record("e1", meta=meta)])["Essays"].values)
    assert [essay[name] for name in meta] == ["1234567890123456789", "inf", '["é", 1]']


@pytest.mark.parametrize("text", ["".join(f"{n} " for n in range(18_000)), "😀" * 20_000], ids=["long", "astral"])
def test_text_too_long_for_a_cell_goes_on_in_another_sheet(tmp_path, text):
    book = workbook(tmp_path, [record("e1"), record("e2", text=text)])
    parts = as_dicts(book["Long text"].values)
    ((sheet, cell),) = {(part["sheet"], part["cell"]) for part in parts}
    first, _ = book[sheet][cell].value.split(" [continued on the sheet Long text]")
    assert first + "".join(part["text"] for part in parts) == text
    assert max(len(part["text"].encode("utf-16-le")) for part in parts) <= 2 * 32_767


def test_rows_too_many_for_a_sheet_go_on_in_another(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx_output, "MAX_ROWS", 3)
    book = workbook(tmp_path, [record(id) for id in "abcde"])
    ids = [[row[0] for row in book[name].values] for name in ("Essays", "Essays 2", "Essays 3")]
    assert ids == [["id", "a", "b"], ["id", "c", "d"], ["id", "e"]]


def test_columns_too_many_for_a_sheet_are_refused(tmp_path):
    names = [f"c{number}" for number in range(xlsx_output.MAX_COLUMNS)]
    with pytest.raises(EssayError, match="columns"):
        check_capacity(tmp_path / "results.xlsx", [], names)
    with pytest.raises(EssayError, match="columns"):
        write_results(tmp_path / "results.xlsx", [], names)


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".xlsx"])
def test_records_are_not_kept(tmp_path, suffix):
    class Watched(dict):
        pass

    def records():
        made = []
        for number in range(10):
            assert sum(reference() is not None for reference in made) <= 2
            made.append(weakref.ref(essay := Watched(record(str(number)))))
            yield essay

    write_results(tmp_path / f"results{suffix}", records(), [])
    assert (tmp_path / f"results{suffix}").stat().st_size


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_interrupted_run_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, suffix):
    def records():
        yield from RECORDS
        raise KeyboardInterrupt

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / f"results{suffix}").write_text("good")
    with pytest.raises(KeyboardInterrupt):
        write_results(tmp_path / f"results{suffix}", records(), [])
    assert [file.read_text() for file in tmp_path.iterdir()] == ["good"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_file_name_that_is_not_unicode_can_be_an_id(tmp_path, suffix):
    write_results(tmp_path / f"results{suffix}", [record("caf\udce9")])
    assert (tmp_path / f"results{suffix}").stat().st_size


def test_jsonl_is_the_records_and_other_endings_are_refused(tmp_path):
    write_results(str(tmp_path / "results.jsonl"), RECORDS)
    assert list(map(json.loads, (tmp_path / "results.jsonl").read_text().splitlines())) == RECORDS
    with pytest.raises(EssayError, match=r"\.xlsx"):
        write_results(tmp_path / "results.pdf", RECORDS)


def test_an_output_that_cannot_be_written_is_refused_before_any_record_is_read(tmp_path, monkeypatch):
    def locked(*_):
        raise PermissionError  # As Windows does while Excel has the file open.

    (tmp_path / "results.xlsx").touch()
    with pytest.raises(EssayError, match="not a folder"):
        write_results(tmp_path / "results.xlsx/new/results.csv", None)
    monkeypatch.setattr(type(tmp_path), "open", locked)
    with pytest.raises(EssayError, match="Excel"):
        write_results(tmp_path / "results.xlsx", None)


def test_docs_become_the_rows_of_the_csv(nlp, tmp_path):
    docs = spacy_essay.analyze([ESSAY, STRANGER], PROMPT, nlp=nlp)
    rows = spacy_essay.to_rows(iter(docs), ids="ab")
    assert [row["relevance"] for row in rows] == [doc._.relevance for doc in docs]
    write_results(
        tmp_path / "results.csv", [spacy_essay.to_record(nlp, doc, id) for doc, id in zip(docs, "ab", strict=True)]
    )
    expected = [{name: "" if value is None else str(value) for name, value in row.items()} for row in rows]
    assert as_dicts(read_csv(tmp_path / "results.csv")) == expected
    assert spacy_essay.to_rows(docs[0]) == [rows[0] | {"id": 1}]
    with pytest.raises(EssayError, match="ids"):
        spacy_essay.to_rows(docs, ids=["a"])
