import io
import json
import os
import random
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from office import word_document
from samples import TEXT, read, read_all, saved, table, workbook, zipped

from spacy_essay import EssayError
from spacy_essay.files.essay import Essay
from spacy_essay.files.output import SUFFIXES, write_results
from spacy_essay.files.reading import find_files

WORD = saved(word_document(TEXT.split("\n\n")))
ROWS = [["id", "essay"], ["007", TEXT]]


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


@pytest.fixture(params=["folder", "zip"])
def read_pile(request, tmp_path):
    if request.param == "zip":
        return lambda files: read(tmp_path, "class.zip", zipped(files))
    return lambda files: read_all(write(tmp_path, files))


def test_a_pile_is_read_without_its_clutter(read_pile):
    clutter = [".DS_Store", "9B/~$ana.docx", ".~lock.a.csv#", "__MACOSX/a.txt", "Thumbs.db", "ben_files/image1.png"]
    files = {"9B/ana.docx": WORD, "ben.md": TEXT, "ben.txt": TEXT, "more.zip": zipped({"Zoë.txt": TEXT})}
    essays = read_pile(files | {"form.xlsx": workbook(A=ROWS)} | dict.fromkeys(clutter, "x"))
    assert essays == [Essay(id, TEXT) for id in ("9B/ana", "ben", "ben.txt", "007", "more/Zoë")]


def test_a_bad_file_is_named_and_the_rest_go_on(read_pile):
    bomb = zipped({"zeros.txt": bytes(20_000_000), "fine.txt": TEXT})
    essays = read_pile({"a.docx": WORD[:999], "b.zip": b"PK", "c.zip": bomb, "d.png": "x", "e.txt": TEXT})
    assert [(essay.id, essay.text, (essay.error or "")[:26]) for essay in essays] == [
        ("a.docx", "", "The file is corrupt, or is"),
        ("b.zip", "", "The file is corrupt, or is"),
        ("c/fine", TEXT, ""),
        ("c/zeros.txt", "", "This looks like a zip bomb"),
        ("d.png", "", "This kind of file is not r"),
        ("e", TEXT, ""),
    ]


def test_a_platforms_download_names_its_pupils(read_pile):
    page = "<!DOCTYPE html><html><body><p>One.</p><p>Two.</p></body></html>"
    pupils = {
        "1234-56789 - Eve Ng - Jan 5, 2026 1011 AM - essay.txt": ("Eve Ng", "Eve Ng"),
        "Ana Lopez_123_assignsubmission_file/essay.txt": ("Ana Lopez", "Ana Lopez"),
        "Ana Lopez_123_assignsubmission_onlinetext/onlinetext.html": ("Ana Lopez (2)", "Ana Lopez"),
        "Ana Lopez_456_assignsubmission_onlinetext_/onlinetext.html": ("Ana Lopez (456)",) * 2,
        "Ben O'Neil Jr._7_assignsubmission_file_my essay.txt": ("Ben O'Neil Jr.",) * 2,
        "Participant_88_assignsubmission_onlinetext/onlinetext.html": ("Participant 88",) * 2,
        "draft 2/Ana Lopez_999_assignsubmission_file/essay.txt": ("Ana Lopez (3)", "Ana Lopez"),
        "submissions/daycy_LATE_1234_5678901_essay.txt": ("daycy", "daycy"),
    }
    files = {name: page if name.endswith("html") else "One.\n\nTwo." for name in pupils}
    others = {"Participant_88_assignsubmission_onlinetext/logo.png": "x", "task_1010_123456_ana.txt": "A."}
    assert read_pile(files | others) == [
        *(Essay(id, "One.\n\nTwo.", meta={"file": name}, author=author) for name, (id, author) in pupils.items()),
        Essay("task_1010_123456_ana", "A."),
    ]


def test_several_inputs_keep_their_essays_apart(tmp_path):
    write(tmp_path, {"9A/ana.txt": "A.", "9B/ana.txt": "B.", "9C.zip": zipped({"ana.txt": "C."}), "~$a.docx": "x"})
    inputs = [tmp_path / name for name in ("9A", "9B", "9C.zip", "9A/ana.txt", "~$a.docx")]
    assert [essay.id for essay in read_all(*inputs)] == ["9A/ana", "9B/ana", "9C/ana"]
    with pytest.raises(EssayError, match="no file or folder"):
        find_files([tmp_path / "missing"])


def test_files_named_one_by_one_keep_their_folders_names(tmp_path):
    files = {"Ana_1_assignsubmission_file/a.txt": "A.", "Ben/essay.txt": "B.", "Cy/essay.txt": "C."}
    essays = read_all(*(write(tmp_path, files) / name for name in files))
    assert [(essay.id, essay.author) for essay in essays] == [("Ana", "Ana"), ("Ben/essay", None), ("Cy/essay", None)]


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file names")
def test_odd_entries_in_a_folder(tmp_path):
    (tmp_path / "gone.txt").symlink_to(tmp_path / "nowhere.txt")
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.txt")
    (tmp_path / os.fsdecode("Muñoz.txt".encode("windows-1252"))).write_text("A.")
    assert read_all(tmp_path) == [
        Essay("Muñoz", "A."),
        Essay("gone.txt", error="The file cannot be read: No such file or directory."),
    ]


@pytest.mark.parametrize(
    ("content", "id", "text"),
    [
        (TEXT, "stdin", TEXT),
        *((text, "stdin", text) for text in ("Essay\n\nOne, two.", "Essay, Ana\nOne, two.", "[1] says so.")),
        (WORD, "stdin", TEXT),
        ("<p>A &amp; B</p>", "stdin", "A & B"),
        (table(ROWS, delimiter=";").encode("utf-16"), "007", TEXT),
        (table([["essay"], [TEXT]]), "stdin:2", TEXT),
        (workbook(A=ROWS), "007", TEXT),
        (json.dumps({"text": TEXT}), "stdin:1", TEXT),
        (json.dumps([TEXT]), "stdin:1", TEXT),
        (zipped({"ana.txt": TEXT}), "ana", TEXT),
    ],
    ids=range(12),
)
def test_standard_input_is_known_by_its_content(monkeypatch, content, id, text):
    data = content if isinstance(content, bytes) else content.encode()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert read_all(Path("-")) == [Essay(id, text)]


def edited(archive, offset, value):
    """A zip with one field of its last directory entry changed."""
    at = archive.rindex(b"PK\x01\x02") + offset
    return archive[:at] + value + archive[at + len(value) :]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: zipped({f"{at}.txt": bytes(1_000_000) for at in range(40)}), "zip bomb"),
        (lambda: edited(zipped({"a.txt": bytes(20_000_000)}), 24, struct.pack("<I", 100)), "corrupt"),
        (lambda: zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.txt": "A."})})})}), "3 deep"),
        (lambda: edited(zipped({"a.txt": "A."}), 8, b"\x01"), "password"),
        (lambda: zipped({"a.txt": "A."}, zipfile.ZIP_BZIP2), "unusual method"),
        (lambda: zipped({}), "empty"),
    ],
)
def test_a_zip_that_should_not_be_unpacked_is_named(tmp_path, make, message):
    (essay,) = read(tmp_path, "a.zip", make())
    assert message in essay.error


def test_names_in_a_zip_are_only_names(tmp_path):
    unflagged = edited(zipped({"../9B\\Zoe\u0308.txt": "A."}), 9, b"\0")
    at = unflagged.index(b"PK\x03\x04") + 7
    assert read(tmp_path, "in/a.zip", unflagged[:at] + b"\0" + unflagged[at + 1 :]) == [Essay("9B/Zoë", "A.")]
    assert [file.name for file in tmp_path.rglob("*")] == ["in", "a.zip"]


SOUND = {"a.docx": WORD, "a.xlsx": workbook(A=ROWS), "a.zip": zipped({"a.csv": table(ROWS)})}
SOUND |= {"a.csv": table(ROWS).encode("utf-16"), "a.json": json.dumps([dict(zip(*ROWS, strict=True))]).encode()}


@settings(max_examples=300)
@given(st.sampled_from(sorted(SOUND)), st.integers(0, 10**6))
def test_a_damaged_file_never_stops_the_run(tmp_path_factory, name, seed):
    data, chance = bytearray(SOUND[name]), random.Random(seed)
    for _ in range(3):
        data[chance.randrange(len(data))] = chance.randrange(256)
    assert read(tmp_path_factory.getbasetemp(), name, bytes(data))


def test_a_table_does_not_wait_for_the_other_readers(tmp_path):
    program = (
        "import sys, pathlib; from spacy_essay.files.reading import *;"
        "assert next(read_essays(find_files([pathlib.Path(sys.argv[1])]), Columns())).text;"
        "print(*{'docx', 'pypdfium2', 'openpyxl', 'markdown_it', 'numpy'} & set(sys.modules))"
    )
    write(tmp_path, {"a.csv": table(ROWS)})
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True).strip() == ""


def test_earlier_results_in_a_folder_are_not_essays(tmp_path):
    record = {"format": 1, "model": "m", "id": "a", "prompt": None, "text": "A.", "meta": {}, "error": "Too short."}
    for suffix in SUFFIXES:
        write_results(tmp_path / f"results{suffix}", [record], [])
    assert read_all(tmp_path) == [Essay("a", "A.")]
    assert read_all(write(tmp_path, {"ben.html": "<p>B.", "9B.cohort": "x"})) == [Essay("ben", "B.")]
