import csv
import gzip

import pytest
import srsly
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from spacy_essay import EssayError
from spacy_essay.cli import app
from spacy_essay.corpus.importing import import_corpus
from spacy_essay.corpus.parts import split_corpus
from spacy_essay.corpus.reader import read_records
from spacy_essay.corpus.record import sentence_labels
from spacy_essay.corpus.tags import strip_tags
from spacy_essay.labels import LABELS


def convert(*arguments):
    return CliRunner().invoke(app, ["convert", *map(str, arguments)], catch_exceptions=False).stdout


def labels(record):
    return [(record["text"][s["start"] : s["end"]], "|".join(sentence_labels(s))) for s in record["sentences"]]


ASAP = (
    "essay_id\tessay_set\tessay\trater1_domain1\trater3_domain1\tdomain1_score\r\n"
    '007\t1\t"Dear @CAPS1, I don’t mind ""screens"", said Muñoz."\t4\t\t8\r\n'
    '8\t3\t"Water" was what he lacked. He said "help\t1\t\t1\r\n'
    '9\t3\t"It cost £5.\r\nThat is all."\t2\t\t\r\n'
    "\r\n"
)


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-8-sig", "utf-16"])
def test_asap(tmp_path, encoding):
    (tmp_path / "training_set_rel3.tsv").write_bytes(ASAP.encode(encoding))
    assert "Essays without a prompt: 3" in convert(tmp_path / "training_set_rel3.tsv", "-o", tmp_path / "out/a.jsonl")
    (tmp_path / "prompts.csv").write_text('set,prompt\n1,"Computers, good or bad?"\n3,The cyclist, and the setting\n')
    convert(tmp_path, "-o", tmp_path / "out/a.spacy", "--prompts", tmp_path / "prompts.csv")
    records = list(read_records(tmp_path / "out/a.spacy"))
    assert [(record["id"], record["prompt"], record["text"]) for record in records] == [
        ("007", "Computers, good or bad?", 'Dear @CAPS1, I don’t mind "screens", said Muñoz.'),
        ("8", "The cyclist, and the setting", '"Water" was what he lacked. He said "help'),
        ("9", "The cyclist, and the setting", "It cost £5.\nThat is all."),
    ]
    assert records[0]["meta"] == {"essay_set": 1, "rater1_domain1": 4, "domain1_score": 8, "prompt_name": "ASAP set 1"}


ARGUED = """Should cafés ban laptops?

Cafés are changing. I think that laptops should be welcome.
First, workers pay the rent. They buy coffee all day. Let me add a word.
Some say that screens kill talk. Rooms do fall silent. However, readers are silent too.
In sum, laptops belong in cafés. Bring yours.
"""
COMPONENTS = [
    ("MajorClaim", "laptops should be welcome"),
    ("Claim", "workers pay the rent"),
    ("Premise", "They buy coffee all day"),
    ("Claim", "screens kill talk"),
    ("Premise", "Rooms do fall silent"),
    ("Premise", "readers are silent too"),
    ("MajorClaim", "laptops belong in cafés"),
]
LINKS = "A1\tStance T2 For\nA2\tStance T4 Against\n" + "".join(
    f"R{n}\t{kind} Arg1:T{n} Arg2:T{target}\t\n"
    for n, kind, target in [(3, "supports", 2), (5, "supports", 4), (6, "attacks", 5)]
)


def write_brat(stem, text=ARGUED, components=COMPONENTS, **saving):
    stem.parent.mkdir(exist_ok=True)
    spans = [
        f"T{n}\t{kind} {ARGUED.index(words)} {ARGUED.index(words) + len(words)}\t{words}\n"
        for n, (kind, words) in enumerate(components, start=1)
    ]
    stem.with_suffix(".txt").write_text(text, **{"encoding": "utf-8"} | saving)
    stem.with_suffix(".ann").write_text("".join(spans) + LINKS, **{"encoding": "utf-8"} | saving)


@pytest.mark.parametrize("saving", [{}, {"encoding": "utf-8-sig", "newline": "\r\n"}])
def test_brat(tmp_path, saving):
    write_brat(tmp_path / "brat-project-final/essay001", **saving)
    write_brat(tmp_path / "brat-project-final/essay002", components=COMPONENTS[1:], **saving)
    (tmp_path / "prompts.csv").write_text("ESSAY;PROMPT\nessay002.txt;Laptops; discuss\n")
    (tmp_path / "train-test-split.csv").write_text('"ID";"SET"\n"essay001";"TRAIN"\n"essay002";"TEST"\n')
    first, second = import_corpus(tmp_path / "brat-project-final", source="AAE")
    assert labels(first) == [
        ("Should cafés ban laptops?", "IRL"),
        ("Cafés are changing.", "BI|TST"),
        ("I think that laptops should be welcome.", "MC"),
        ("First, workers pay the rent.", "RS"),
        ("They buy coffee all day.", "RI|ED"),
        ("Let me add a word.", ""),
        ("Some say that screens kill talk.", "CS"),
        ("Rooms do fall silent.", "CS"),
        ("However, readers are silent too.", "CS"),
        ("In sum, laptops belong in cafés.", "CC"),
        ("Bring yours.", "CC"),
    ]
    assert labels(second)[-2] == ("In sum, laptops belong in cafés.", "MC|CC")
    assert [(r["id"], r["prompt"], r["meta"], r["text"], r["sentences"][2]["source"]) for r in (first, second)] == [
        ("essay001", "Should cafés ban laptops?", {"split": "train"}, ARGUED, "AAE"),
        ("essay002", "Laptops; discuss", {"split": "test"}, ARGUED, "AAE"),
    ]


def test_brat_with_our_own_labels_and_with_an_edited_essay(tmp_path):
    write_brat(tmp_path / "own", components=[("TST", "Let me add a word.")])
    (record,) = import_corpus(tmp_path / "own.txt")
    assert ([pair for pair in labels(record) if pair[1]], record["prompt"]) == ([("Let me add a word.", "TST")], None)
    write_brat(tmp_path / "edited", ARGUED.replace("coffee", "tea"))
    with pytest.raises(EssayError, match=r"edited\.ann: Line 3 quotes words that are not in the essay"):
        import_corpus(tmp_path)


def test_inline_tags_as_the_paper_prints_them(tmp_path):
    marked = "Zoos\r\n\r\n<BI> I saw <NAME>’s zoo. </BI> <MC>\r\n\r\nClose it. </MC>"
    marked += "\r\n<ED> 2 < 3. <ED>\r\n<cc>Go.</cc><CC>Now.</CC>"
    (tmp_path / "e1.txt").write_bytes(marked.encode("windows-1252"))
    convert(tmp_path, "-o", tmp_path / "out/tags.jsonl", "--prompt", "Zoos?")
    (record,) = srsly.read_jsonl(tmp_path / "out/tags.jsonl")
    assert (record["id"], record["prompt"]) == ("e1", "Zoos?")
    assert record["text"] == "Zoos\n\nI saw <NAME>’s zoo. Close it.\n2 < 3.\nGo. Now."
    assert labels(record) == [
        ("I saw <NAME>’s zoo.", "BI"),
        ("Close it.", "MC"),
        ("2 < 3.", "ED"),
        ("Go.", "CC"),
        ("Now.", "CC"),
    ]


SPACE = st.text(" \n", max_size=2)


@given(st.lists(st.tuples(SPACE, st.sampled_from(LABELS), SPACE, st.text("aé😀.> ", min_size=1).map(str.strip))))
def test_offsets_survive_any_padding(parts):
    text, spans = strip_tags("".join(f"{gap}<{tag}>{pad}{words}{pad}</{tag}>" for gap, tag, pad, words in parts))
    assert [(text[start:end], tag) for start, end, tag in spans] == [
        (words, tag) for _, tag, _, words in parts if words
    ]


@given(st.lists(st.sampled_from(["<BI>", "</BI>", "<MC>", "</MC>", "</XX>", "a", " ", "<", "\n"])).map("".join))
def test_any_tagging_is_read_or_refused(marked):
    try:
        text, _ = strip_tags(marked)
    except EssayError as error:
        assert str(error).startswith("Line ")
    else:
        assert text.count("a") == marked.count("a")


def test_persuade_keeps_the_owners_parts_and_columns(tmp_path):
    header = (
        "essay_id_comp full_text assignment discourse_start discourse_text discourse_type competition_set ell_status"
    )
    rows = [
        [n, f"Close zoo {n}.", "Zoos?", "0.0", f"Close zoo {n}.", "Position", "test" if n < 2 else "train", "Yes"]
        for n in range(9)
    ]
    with gzip.open(tmp_path / "corpus.csv.gz", "wt", newline="") as file:
        csv.writer(file).writerows([header.split(), *rows])
    convert(tmp_path / "corpus.csv.gz", "-o", tmp_path / "out")
    train, dev, test = (list(read_records(tmp_path / f"out/{part}.spacy")) for part in ("train", "dev", "test"))
    assert (len(train), len(dev), [record["id"] for record in test]) == (6, 1, ["0", "1"])
    assert (labels(test[0]), test[0]["meta"]["ell_status"]) == ([("Close zoo 0.", "MC")], "Yes")


def test_a_spacy_file_keeps_what_evaluation_needs(zoos, tmp_path):
    record = zoos[0] | {"author": "A. Writer", "sentences": [s | {"suggested_by": "m-1"} for s in zoos[0]["sentences"]]}
    srsly.write_jsonl(tmp_path / "in.jsonl", [record])
    convert(tmp_path / "in.jsonl", "-o", tmp_path / "one.spacy")
    (read,) = read_records(tmp_path / "one.spacy")
    assert (read["id"], read["meta"]["author"], labels(read)) == (record["id"], "A. Writer", labels(record))
    assert {(s["source"], s["suggested_by"]) for s in read["sentences"]} == {("model-labelled", "m-1")}
    assert [p["score"] for p in read["paragraphs"]] == [p["score"] for p in record["paragraphs"]]


def test_named_parts_are_honoured_and_the_missing_ones_drawn():
    def split(*names):
        records = [{"id": at, "text": f"Essay {at}", "meta": {"split": name}} for at, name in enumerate(names)]
        return {part: [record["id"] for record in found] for part, found in split_corpus(records).items()}

    assert split("Test", "validation", "train", None) == {"train": [2, 3], "dev": [1], "test": [0]}
    assert split("test", "train", "train", None) == {"train": [1, 2], "dev": [3], "test": [0]}
    copies = [
        {"text": text, "meta": {"split": part}} for text, part in zip("aabc", ["train", "test", "dev", ""], strict=True)
    ]
    assert [record["text"] for record in split_corpus(copies)["train"]] == ["c"]
    with pytest.raises(EssayError, match="'holdout'; it must be"):
        split("holdout")
    with pytest.raises(EssayError, match="at least 2 different essays for train, dev"):
        split("test", "test", "train")


PERSUADE = b"essay_id_comp,full_text,assignment,discourse_start,discourse_text,discourse_type\n"


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.txt", b"<BI>One.\n<MC>Two.</MC>", [], "a.txt: Line 1: <BI> is not closed"),
        ("a.txt", b"<RI>One. <RI>Two.</RI>", [], "<RI> is not closed"),
        ("a.txt", b"\n<XY>One.</XY>", [], "Line 2: </XY> is not one of the labels"),
        ("a.txt", b"No tags.", [], "no tagged sentence"),
        ("a.txt", b"<BI>" + b"a " * 60_000 + b"</BI>", [], "essay a: text"),
        ("a.ann", b"", [], "no a.txt beside it"),
        ("a.tsv", b"id\ttext\n", [], "begins with the columns"),
        ("a.tsv", b"essay_id\tessay_set\tessay\n1\t1\tA\tB\n", [], "has 4 cells"),
        ("a.tsv", b"essay_id\tessay_set\tessay\n", [], "holds no essays"),
        ("a.csv", b"id,essay\n", [], "not a PERSUADE file"),
        ("a.csv", PERSUADE + b'1,"Half an es', [], "cut short"),
        ("a.csv.gz", gzip.compress(PERSUADE * 99)[:-20], [], "cut short"),
        ("a.pdf", b"", [], "--from"),
        ("a.jsonl", b'{"text": "Hi"}', [], "no gold label"),
        ("a.jsonl", b'{"text": "Hi"}', ["-o", "a.jsonl"], "one of the inputs"),
        ("a.jsonl", b'{"text": "Hi"}', ["-o", "a.csv"], ".jsonl or .spacy"),
        ("a.jsonl", b'{"text": "Hi"}', ["--prompts", "a.jsonl"], "no prompt for any essay id"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_corpus_gets_a_message_and_nothing_is_written(tmp_path, monkeypatch, name, content, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(EssayError, match=message):
        convert(name, "-o", "out.spacy", *options)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [content]
