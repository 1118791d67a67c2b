import csv
import subprocess
import sys

import pytest
import srsly
from conftest import ESSAY, PROMPT, STRANGER, run

from spacy_essay import analyze, to_record
from spacy_essay.corpus.record import read_corpus


def test_the_command_gives_what_python_gives(nlp, zoos, tmp_path):
    srsly.write_jsonl(tmp_path / "in.jsonl", zoos)
    result = run("analyze", "in.jsonl", "-o", "out.jsonl", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert "10 analysed, 1 off topic, 0 failed" in result.stdout
    docs = analyze([record["text"] for record in zoos], zoos[0]["prompt"], nlp=nlp)
    expected = [to_record(nlp, doc, record["id"], record["meta"]) for doc, record in zip(docs, zoos, strict=True)]
    assert list(read_corpus(tmp_path / "out.jsonl")) == expected


def test_bad_essays_keep_their_rows_and_users_text_stays_text(tmp_path):
    rows = [
        ["Name", "Response", "Note"],
        ["=cmd()", ESSAY, "@SUM(A1)"],
        ["[/red]\x1b[2J", STRANGER, "-5"],
        ["empty", " ", ""],
        ["huge", "word " * 30_000, ""],
    ]
    with (tmp_path / "class.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    (tmp_path / "photo.txt").write_bytes(b"\x89PNG\0\0")
    result = run("analyze", "class.csv", "photo.txt", "--prompt", PROMPT, "-o", "out/results.csv", cwd=tmp_path)
    assert result.returncode == 1
    assert "2 analysed, 1 off topic, 3 failed" in result.stdout
    assert "[/red]" in result.stdout
    assert "\x1b" not in result.stdout
    with (tmp_path / "out/results.csv").open(newline="", encoding="utf-8-sig") as file:
        on, off, *failed = csv.DictReader(file)
    assert (on["id"], on["Note"], on["off_topic"], on["error"]) == ("'=cmd()", "'@SUM(A1)", "False", "")
    assert (off["Note"], off["off_topic"]) == ("-5", "True")
    assert [row["error"][:22] for row in failed] == [
        "The essay is empty.",
        "The essay has 150,000 ",
        "The file is not text. ",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["analyze", "missing.csv"], "no file or folder"),
        (["analyze", ".", "-o", "class.csv"], "one of the inputs"),
        (["analyze", "class.csv", "-o", "results.pdf"], ".csv or .jsonl"),
        (["analyze", "class.csv", "--expect", "jokes"], "no element 'jokes'"),
        (["analyze", "class.csv", "--cohort", "class.csv"], "not a saved cohort"),
        (["analyze", "class.csv", "--text-column", "body"], "The columns are 'id', 'essay'"),
        (["analyze", "class.csv", "--model", "nowhere"], "Cannot load the pipeline"),
        (["convert", "missing.jsonl", "-o", "corpus"], "no corpus"),
    ],
)
def test_a_mistake_gets_a_message_and_changes_nothing(tmp_path, arguments, message):
    (tmp_path / "class.csv").write_text("id,essay\n1,Hello.\n")
    result = run(*arguments, cwd=tmp_path)
    assert result.returncode == 2
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == ["id,essay\n1,Hello.\n"]


def test_one_command_gives_a_teacher_every_output_and_a_late_essay_joins_the_class(zoos, tmp_path):
    (tmp_path / "class").mkdir()
    for record in zoos:
        (tmp_path / f"class/{record['id']}.txt").write_text(record["text"], encoding="utf-8")
    (tmp_path / "class/task.txt").write_text(zoos[0]["prompt"], encoding="utf-8")
    common = ["--prompt-file", "class/task.txt", "--expect", "concession"]
    outputs = ["-o", "a.html", "-o", "a.xlsx", "-o", "a.jsonl", "--handouts", "handouts", "--save-cohort", "a.cohort"]
    result = run("analyze", "class", *common, *outputs, cwd=tmp_path)
    assert "10 analysed, 1 off topic, 0 failed" in result.stdout
    assert {"a.html", "a.xlsx"} < {file.name for file in tmp_path.iterdir()}
    assert len(list(tmp_path.glob("handouts/*.html"))) == 10
    assert "no-concession" in (tmp_path / "a.jsonl").read_text()

    (tmp_path / "late.txt").write_text(STRANGER)
    run("analyze", "late.txt", *common, "--cohort", "a.cohort", "-o", "late.jsonl", cwd=tmp_path)
    (late,) = read_corpus(tmp_path / "late.jsonl")
    assert (late["off_topic"], late["cohort_size"]) == (True, 11)


def test_one_prompt_does_not_replace_several(tmp_path):
    (tmp_path / "form.csv").write_text("essay,prompt\nYes.,Are zoos good?\nNo.,Is homework useful?\n")
    assert "different prompts" in run("analyze", "form.csv", "--prompt", PROMPT, cwd=tmp_path).stderr


def test_help_does_not_wait_for_spacy():
    program = "import sys, spacy_essay.cli; print('spacy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"
