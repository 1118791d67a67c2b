import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_essay.files.columns import Columns
from spacy_essay.files.essay import Essay
from spacy_essay.files.jsonl import read_jsonl
from spacy_essay.files.reading import find_files, read_essays
from spacy_essay.files.tables import read_table
from spacy_essay.files.writing import replacing

TEXT = 'Muñoz paid £5; then, he said "no".\n\nThe end.'
ROWS = [["id", "essay", "prompt", "class"], ["007", TEXT, "Money", "9B"]]
EXPECTED = [Essay("007", TEXT, "Money", {"class": "9B"})]
cells = st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"]))


def table(rows, **options):
    buffer = io.StringIO()
    csv.writer(buffer, **options).writerows(rows)
    return buffer.getvalue()


def read(folder, name, content, **columns):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_essays(find_files([folder / name]), Columns(**columns)))


@pytest.mark.parametrize(
    "content",
    [
        *(table(ROWS).encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "windows-1252")),
        *(table(ROWS, delimiter=separator) for separator in ";\t|"),
        'id, essay, prompt, class\n007, "' + TEXT.replace('"', '""') + '", Money, 9B',
        "sep=;\n" + table(ROWS, delimiter=";"),
        table([["Essay"], ["Class 9B, spring"], [], *ROWS, ["", "", "", ""], []]),
        table([[" ID", "Full Text ", "PROMPT", "class"], ROWS[1]]),
        table([[*row, "", ""] for row in ROWS]),
        table([*ROWS, ROWS[0]]),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    assert read(tmp_path, "Class.CSV", content) == EXPECTED


def test_a_single_column_keeps_its_commas(tmp_path):
    assert read(tmp_path, "a.csv", "essay\nYes, it is; really.\n") == [Essay("a.csv:2", "Yes, it is; really.")]


def test_columns_can_be_named(tmp_path):
    essays = read(tmp_path, "a.csv", "Who,Why zoos?,text\nAna,Because.,x\n", text="why zoos?", id="Who")
    assert essays == [Essay("Ana", "Because.", meta={"text": "x"})]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.csv",
            "id,essay,text\n1,a,b",
            "More than one column could be the essay's text. The columns are 'id', 'essay'",
        ),
        ("a.csv", "id,body\n1,a", "--text-column"),
        ("a.csv", "id,essay\n1,Yes, it is.", "more cells than the header"),
        ("a.csv", 'id,essay\n1,"never closed\n2,b', "quotation mark"),
        ("a.csv", "", "empty"),
        ("a.jsonl", "{oops", "Line 1 is not JSON"),
        ("a.jsonl", '{"text": 5}', "must be text"),
        ("a.txt", b"PK\x03\x04\0\0\x01", "not text"),
        ("a.docx", "x", "not read"),
    ],
)
def test_trouble_is_named(tmp_path, name, content, message):
    (essay,) = read(tmp_path, name, content)
    assert message in essay.error


def test_a_folder_is_read_without_its_clutter(tmp_path):
    (tmp_path / "9B").mkdir()
    for name in ("9B/ana.txt", "ben.md", ".DS_Store", "~$ana.docx"):
        (tmp_path / name).write_bytes(b"One.\r\n")
    essays = list(read_essays(find_files([tmp_path, tmp_path / "ben.md"]), Columns()))
    assert essays == [Essay("9B/ana", "One.\r\n"), Essay("ben", "One.\r\n")]


@given(st.lists(cells, min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_any_text_comes_out_of_a_table_unchanged(texts, separator):
    content = table([["id", "essay"], *enumerate(texts)], delimiter=separator)
    assert [essay.text for essay in read_table(content, "a.csv", Columns())] == texts


@given(st.lists(cells, max_size=4), st.booleans())
def test_any_text_comes_out_of_jsonl_unchanged(texts, escaped):
    content = "\r\n".join(json.dumps({"Text": text}, ensure_ascii=escaped) for text in texts)
    assert [essay.text for essay in read_jsonl(content, "a.jsonl", Columns())] == texts


def test_an_interrupted_write_keeps_the_old_file(tmp_path):
    output = tmp_path / "results.csv"
    output.write_text("good")
    with pytest.raises(KeyboardInterrupt), replacing(output) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["good"]
