import io
import json
import re
from datetime import datetime

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from office import LIBREOFFICE, convert
from samples import LONG, TEXT, read, read_all, table, workbook

from spacy_essay import EssayError
from spacy_essay.files.columns import Columns
from spacy_essay.files.essay import Essay
from spacy_essay.files.jsonl import read_json
from spacy_essay.files.roll import Roll
from spacy_essay.files.tables import read_rows, read_table

ROWS = [["id", "essay", "prompt", "class"], ["007", TEXT, "Money", "9B"]]
OBJECT = dict(zip(*ROWS, strict=True))
EXPECTED = [Essay("007", TEXT, "Money", {"class": "9B"})]
ZOOS, UNIFORMS = "Are zoos cruel?", "Explain your view of school uniforms."
cells = st.text(st.characters(exclude_characters="\0\r<\ufeff", exclude_categories=["Cs"]))


@pytest.mark.parametrize(
    "content",
    [
        *(table(ROWS).encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "windows-1252")),
        ("\ufeff" + table(ROWS, delimiter="\t")).encode("utf-16-be"),
        *(table(ROWS, delimiter=separator) for separator in ";\t|"),
        *(re.sub(r"\r?\n", ending, table(ROWS)) for ending in ("\r\n", "\r", "\n")),
        'id, essay, prompt, class\n007, "' + TEXT.replace('"', '""') + '", Money, 9B',
        "sep=;\n" + table(ROWS, delimiter=";"),
        table([["Essay"], ["Class 9B, spring"], [], *ROWS, ["", "", "", ""], []]),
        table([["Assignment:", "Essay", "", ""], ["Name:", "Mr Day", "", ""], *ROWS]),
        table([[" ID", "Full Text ", "PROMPT", "class"], ROWS[1]]),
        table([["", *row, "", ""] for row in ROWS]),
        table([*ROWS, ROWS[0]]),
        table(ROWS).replace("9B", "9B\0"),
    ],
    ids=lambda content: ascii(content[:16]),
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    assert read(tmp_path, "Class.CSV", content) == EXPECTED


def test_excels_unicode_text_is_a_table(tmp_path):
    assert read(tmp_path, "class.txt", table(ROWS, delimiter="\t").encode("utf-16")) == EXPECTED


def test_an_essay_with_a_tabbed_heading_is_no_table(tmp_path):
    text = "Name:\tAna\tDate:\t3 May\nClass:\t9B\n\tOne.\n\tTwo.\n\tThree."
    assert read(tmp_path, "a.txt", text) == [Essay("a", text)]


def test_the_first_accent_may_come_late(tmp_path):
    content = table([ROWS[0], *[["1", "plain " * 100, "", ""]] * 600, ROWS[1]]).encode("windows-1252")
    assert read(tmp_path, "a.csv", content)[-1:] == EXPECTED


def test_a_single_column_keeps_its_commas(tmp_path):
    assert read(tmp_path, "a.csv", "essay\nYes, it is; really.\n") == [Essay("a.csv:2", "Yes, it is; really.")]


def test_tab_separated_cells_need_no_quoting(tmp_path):
    assert read(tmp_path, "a.tsv", 'id\tessay\n1\t"No," he said.\n') == [Essay("1", '"No," he said.')]


def test_columns_can_be_named(tmp_path):
    content = "No,Who,Topic,Body,text\n7,Ana,Zoos,Because.,x\n"
    essays = read(tmp_path, "a.csv", content, text="body", id="no", prompt="Topic", author="Who")
    assert essays == [Essay("7", "Because.", "Zoos", {"Who": "Ana", "text": "x"}, author="Ana")]


def test_a_workbook_is_read_from_every_sheet_that_shows_essays(tmp_path):
    content = workbook(
        Notes=[["Mark these by Friday."]],
        Blank=[],
        A=[["Class 9B"], [], *ROWS],
        hidden=ROWS,
        B=[["essay"], ["One.\r\nTwo 😀"]],
    )
    assert read(tmp_path, "a.xlsx", content) == [*EXPECTED, Essay("a.xlsx:B:2", "One.\nTwo 😀")]


def test_cells_read_as_excel_shows_them(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "essay", "mark", "day", "late", "sum"])
        sheet.write_row(1, 1, ["Yes.", 0.1 + 0.2, "", True])
        sheet.write(1, 0, 7, book.add_format({"num_format": "000"}))
        sheet.write(1, 3, datetime(2026, 3, 1), book.add_format({"num_format": "dd/mm/yyyy"}))
        sheet.write_formula(1, 5, "=1+2", value=3)
        sheet.conditional_format("C2", {"type": "data_bar", "bar_solid": True})
    meta = {"mark": "0.3", "day": "2026-03-01", "late": "TRUE", "sum": "3"}
    assert read_all(tmp_path / "a.xlsx") == [Essay("007", "Yes.", meta=meta)]


def test_text_that_was_exported_as_a_formula_is_kept(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["id", "essay"])
    book.active.append(["=cmd()", "=) I agree."])
    book.save(tmp_path / "a.xlsx")
    assert read_all(tmp_path / "a.xlsx") == [Essay("=cmd()", "=) I agree.")]


@pytest.mark.skipif(not LIBREOFFICE, reason="needs LibreOffice")
def test_a_workbook_saved_by_libreoffice(tmp_path):
    read(tmp_path, "a.xlsx", workbook(A=ROWS))
    convert([tmp_path / "a.xlsx"], "ods")
    convert([tmp_path / "a.ods"], "xlsx")
    assert read_all(tmp_path / "a.xlsx") == EXPECTED


def test_a_forms_question_is_the_prompt(tmp_path):
    header = ["Timestamp", "Email Address", "What is your name?", ZOOS, "Did you check your spelling?", "Any comments?"]
    row = ["2026/03/01", "ana@school.example", "Ana Lopez", LONG, "Yes", LONG]
    (essay,) = read(tmp_path, "a.csv", table([header, row]))
    assert (essay.id, essay.author, essay.prompt, essay.text) == ("Ana Lopez", "Ana Lopez", ZOOS, LONG)
    assert list(essay.meta) == [header[0], header[1], *header[4:]]


@pytest.mark.parametrize(
    ("heading", "prompt"),
    [
        ("48213: Are zoos cruel?", ZOOS),
        (UNIFORMS, UNIFORMS),
        ("Paste your essay here (minimum 300 words)", None),
        ("What is your answer to question 2?", None),
        ("Response 1", None),
        ("Should we have homework?",) * 2,
        ("Write about your hero. Type it below.",) * 2,
        ("Mr Smith English Essay", None),
        ("Paste your essay about Macbeth here (Period 3, Ms Jones)", None),
        ("Persuasive essay: final draft", None),
    ],
)
def test_only_a_heading_with_a_topic_is_a_prompt(tmp_path, heading, prompt):
    (essay,) = read(tmp_path, "a.csv", table([["name", heading], ["Ana", LONG]]))
    assert (essay.text, essay.prompt) == (LONG, prompt)


def test_each_answered_question_is_an_essay(tmp_path):
    header = ["ID", "Email", "Name", "Name2", ZOOS, f"Feedback - {ZOOS}", UNIFORMS]
    rows = [[1, "anonymous", "", "Ana", LONG, LONG, LONG], [2, "anonymous", "", "Ben", "", "", LONG], [3, "anonymous"]]
    essays = read(tmp_path, "a.xlsx", workbook(Form1=[header, *rows]))
    assert [(essay.id, essay.author, essay.prompt, bool(essay.text)) for essay in essays] == [
        ("1 Q1", "Ana", ZOOS, True),
        ("1 Q2", "Ana", UNIFORMS, True),
        ("2 Q2", "Ben", UNIFORMS, True),
        ("3 Q1", None, ZOOS, False),
    ]
    assert [essay.prompt for essay in read_all(tmp_path / "a.xlsx", text="Explain your")] == [UNIFORMS] * 3


def test_a_question_that_is_first_answered_late_is_read(tmp_path):
    rows = [["name", ZOOS, UNIFORMS], *[["Ana", LONG, ""]] * 600, ["Ben", "", LONG]]
    last = read(tmp_path, "a.csv", table(rows))[-1]
    assert (last.prompt, last.text) == (UNIFORMS, LONG)


def test_a_moodle_quiz_pairs_responses_with_their_questions(tmp_path):
    header = ["Last name", "First name", *(f"{kind} {at}" for at in (1, 2, 3) for kind in ("Question", "Response"))]
    row = ["Lopez", "Ana", "Is it Monday?", "True", ZOOS, f"<p>{LONG}</p><p>Q&amp;A</p>", f"<p>{UNIFORMS}</p>", LONG]
    essays = read(tmp_path, "a.csv", table([header, row]))
    assert [(essay.id, essay.prompt, essay.text) for essay in essays] == [
        ("Ana Lopez Q2", ZOOS, f"{LONG}\n\nQ&A"),
        ("Ana Lopez Q3", UNIFORMS, LONG),
    ]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('<p dir="ltr">One&nbsp;<b>two</b>.</p><p><br></p><p>Three.</p>', "One two.\n\nThree."),
        ("One.<br><br>Two.<br/>Three.", "One.\n\nTwo.\nThree."),
        ("<script>alert(1)</script> If a<b, use <br> or <p>.", "<script>alert(1)</script> If a<b, use <br> or <p>."),
    ],
)
def test_html_cells_become_text_and_other_cells_stay(tmp_path, cell, text):
    assert read(tmp_path, "a.csv", table([["essay"], [cell]]))[0].text == text


def test_drafts_share_an_author_and_namesakes_do_not(tmp_path):
    rows = [["Name", "E-mail", "essay"], *([name, f"{box}@x.example", "A."] for name, box in [("Ana L", "a")] * 2)]
    rows += [["ana  l", "A@x.example", "B."], ["Ana L", "b@x.example", "C."], ["", "c@x.example", "D."], ["", "", "E."]]
    assert [(essay.id, essay.author) for essay in read(tmp_path, "a.csv", table(rows))] == [
        ("Ana L", "Ana L"),
        ("Ana L (2)", "Ana L"),
        ("Ana L (3)", "Ana L"),
        ("Ana L (b@x.example)", "Ana L (b@x.example)"),
        ("c@x.example", "c@x.example"),
        ("a.csv:7", None),
    ]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([OBJECT]),
        json.dumps(OBJECT),
        json.dumps([OBJECT], indent=2, ensure_ascii=False).encode("utf-16"),
        json.dumps({"count": 1, "essays": [OBJECT]}, indent=1),
        json.dumps({"007": {key: value for key, value in OBJECT.items() if key != "id"}}),
    ],
    ids=range(5),
)
def test_json_of_any_usual_shape(tmp_path, content):
    assert read(tmp_path, "a.json", content) == EXPECTED


def test_json_and_jsonl_under_each_others_name(tmp_path):
    assert read(tmp_path, "a.json", f"{json.dumps(OBJECT)}\r\n" * 2) == EXPECTED * 2
    assert read(tmp_path, "a.jsonl", json.dumps([OBJECT], indent=2)) == EXPECTED


def test_own_records_give_back_what_was_given(tmp_path):
    record = {"format": 1, "id": "7", "author": "Ana", "text": "<p>A\r\n", "prompt": "P", "meta": {"a": 1}}
    lines = [record | {"relevance": 0.5}, {"format": 1, "id": "b.pdf", "text": "", "error": "Scanned."}]
    assert read(tmp_path, "a.jsonl", "\n".join(map(json.dumps, lines)), text="other") == [
        Essay("7", "<p>A\r\n", "P", {"a": 1}, author="Ana"),
        Essay("b.pdf", error="Scanned."),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,essay,text\n1,a,b", "More than one column could be the essay's text. The columns are 'id', 'e"),
        ("a.csv", table([["Essay draft 1", "Essay draft 2"], [LONG, LONG]]), "More than one column"),
        ("a.csv", table([["id", "body"], [1, LONG]]), "--text-column"),
        ("a.csv", table([[1, LONG], [2, LONG]]), "No column is"),
        ("a.csv", "id,essay\n1,Yes, it is.", "more cells than the header"),
        ("a.csv", 'id,essay\n1,"never closed\n2,b', "from line 2 on"),
        ("a.csv", "", "empty"),
        ("a.csv", "id,essay\n", "empty"),
        ("a.csv", "essay" + ",x" * 2000, "2,001 columns"),
        ("a.csv", workbook(A=ROWS), "not text"),
        ("a.xlsx", table(ROWS), "corrupt"),
        ("a.xlsx", workbook(A=[["a", "b"], [1, 2]]), "The columns are 'a', 'b'"),
        ("a.xls", "x", "Save it as .xlsx"),
        ("a.jsonl", "{oops", "Line 1 is not JSON"),
        ("a.jsonl", '{"text": 5}', "must be text"),
        ("a.json", '[{"text": "cut', "not JSON"),
        ("a.json", "[" * 100_000, "not JSON"),
        ("a.json", "[" + "{}," * 500_000 + "{}]", "500,002 objects"),
        ("a.json", '[{"text": "\\ud800"}]', "Item 1 is not JSON"),
    ],
    ids=lambda value: ascii(value[:16]),
)
def test_trouble_is_named(tmp_path, name, content, message):
    (essay,) = read(tmp_path, name, content)
    assert message in essay.error


def test_the_rows_around_a_broken_one_are_read(tmp_path):
    essays = read(tmp_path, "a.csv", 'id,essay\n1,A.\n2,"He said "no" twice."\n3,C.\n4,"never closed\n5,E.\n')
    assert [(essay.id, bool(essay.error)) for essay in essays] == [
        ("1", False),
        ("a.csv:3", True),
        ("3", False),
        ("a.csv", True),
    ]
    assert "twice" in essays[1].meta["id"]


def test_plain_rows_for_other_code(tmp_path):
    rows = [["Scores"], ["unit", "mark"], ["007", 3], [], ["8", ""]]
    for name, content in (("a.csv", table(rows, delimiter=";").encode()), ("a.xlsx", workbook(A=rows))):
        (tmp_path / name).write_bytes(content)
        assert list(read_rows(tmp_path / name, ["mark"])) == [{"unit": "007", "mark": "3"}, {"unit": "8", "mark": ""}]
    with pytest.raises(EssayError, match=r"missing\.csv: The file cannot be read"):
        list(read_rows(tmp_path / "missing.csv"))


@given(st.lists(cells, min_size=1, max_size=4), st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-16"]))
def test_any_text_comes_out_of_a_table_unchanged(texts, separator, encoding):
    file = io.BytesIO(table([["id", "essay"], *enumerate(texts)], delimiter=separator).encode(encoding))
    assert [essay.text for essay in read_table(file, ".csv", "a.csv", Columns(), Roll())] == texts


@given(st.lists(cells, max_size=4), st.booleans())
def test_any_text_comes_out_of_jsonl_unchanged(texts, escaped):
    file = io.BytesIO("\r\n".join(json.dumps({"Text": text}, ensure_ascii=escaped) for text in texts).encode())
    assert [essay.text for essay in read_json(file, ".jsonl", "a.jsonl", Columns(), Roll())] == texts


def test_namesakes_in_two_classes_are_two_pupils(tmp_path):
    rows = [
        ["name", "class", "essay"],
        ["Ana", "9A", "A."],
        ["Ana", "9B", "B."],
        ["Ana", "9a", "C."],
        ["-", "9A", "D."],
    ]
    assert [essay.author for essay in read(tmp_path, "a.csv", table(rows))] == ["Ana", "Ana (9B)", "Ana", None]
