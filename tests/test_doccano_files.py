"""Export and import, on files."""

import json
import zipfile
from itertools import pairwise
from pathlib import Path

import pytest
from conftest import ESSAY, PROMPT
from doccano_helpers import command, read_lines, write_lines
from hypothesis import given
from hypothesis import strategies as st

from spacy_essay import EssayError
from spacy_essay.corpus.parts import split_corpus
from spacy_essay.corpus.record import read_corpus
from spacy_essay.doccano import export_essays, import_exports, to_task
from spacy_essay.doccano.offsets import Stretch, from_utf16, to_utf16
from spacy_essay.doccano.selection import sureness
from spacy_essay.files.essay import Essay
from spacy_essay.labels import LABELS
from spacy_essay.segmentation import segment

EXPORTS = Path(__file__).parent / "data/doccano"
SCHEME = {"Title": "IRL", "Background": "BI", "Thesis": "MC", "Claim": "RS", "Evidence": "ED", "Elaboration": "RI"}
SCHEME |= {"Counterclaim": "CS", "Conclusion": "CC", "Other": "IRL"}
TEXT = "Zoos keep rare animals alive. They also teach children to care about nature. So we should keep them open."
TRICKY = [
    "😀",
    "👨‍👩‍👧",
    "\r\n",
    "\n\n",
    "\u2028",
    "\x85",
    "\0",
    "\ufeff",
    "e\u0301",
    ". ",
    "! A",
    " ",
    "Dr. ",
    "word ",
]
TEXTS = st.lists(st.text(max_size=12) | st.sampled_from(TRICKY), max_size=25).map("".join)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("doccano") / "ann.jsonl"


def span(words, label, text=TEXT):
    return [text.index(words), text.index(words) + len(words), label]


def labelled(record):
    return [(record["text"][s["start"] : s["end"]], s.get("label")) for s in record["sentences"]]


def kinds(imported):
    return [(problem.kind, problem.start, problem.end) for problem in imported.problems]


def imported_row(scratch, row, **options):
    return import_exports([write_lines(scratch, [row])], **options)


def suggested(text=TEXT, labels=("RS", "RS", "CC")):
    bounds = [sentence for paragraph in segment(text) for sentence in paragraph]
    sentences = [{"start": s, "end": e, "label": label} for (s, e), label in zip(bounds, labels, strict=True)]
    return {"id": "e1", "prompt": "Zoos?", "text": text, "meta": {}, "model": "m-1", "sentences": sentences}


@given(TEXTS, st.data())
def test_export_then_import_is_the_identity(scratch, text, data):
    bounds = [sentence for paragraph in segment(text) for sentence in paragraph]
    if data.draw(st.booleans()):
        cuts = sorted({0, len(text), *data.draw(st.lists(st.integers(0, len(text)), max_size=6))})
        bounds = list(pairwise(cuts))
    sentences = [{"start": s, "end": e, "label": data.draw(st.sampled_from(LABELS))} for s, e in bounds]
    record = {"id": data.draw(st.text(min_size=1)), "prompt": data.draw(st.text()) or None, "text": text}
    # doccano writes its export in raw UTF-8.
    scratch.write_bytes(json.dumps(to_task(record | {"sentences": sentences}), ensure_ascii=False).encode())
    imported = import_exports([scratch], confirmed=True)
    (back,) = imported.records
    assert {key: back[key] for key in record} == record
    assert [{key: s[key] for key in ("start", "end", "label")} for s in back["sentences"]] == sentences
    assert not (sentences and imported.problems)


@given(TEXTS, st.data())
def test_offsets_are_the_browsers(text, data):
    start, end = sorted(data.draw(st.tuples(*[st.integers(0, len(text))] * 2)))
    (wide,) = to_utf16(text, [Stretch(start, end)])
    assert text.encode("utf-16-le")[2 * wide.start : 2 * wide.end].decode("utf-16-le") == text[start:end]
    assert from_utf16(text, [wide]) == [Stretch(start, end)]


@given(TEXTS | st.just(ESSAY), st.data())
def test_any_selections_give_a_valid_corpus_and_none_vanishes(scratch, text, data):
    offsets = st.integers(-2, len(text) + 5)
    spans = data.draw(st.lists(st.tuples(offsets, offsets, st.sampled_from(["MC", "RS", "ED"])), max_size=5))
    imported = imported_row(scratch, {"text": text, "label": spans})
    (record,) = read_corpus(write_lines(scratch, imported.records))
    assert "".join("".join(piece for piece, _ in labelled(record)).split()) == "".join(text.split())
    for _, _, label in spans:
        assert label in dict.fromkeys(s.get("label") for s in record["sentences"]) or any(
            repr(label) in problem.message for problem in imported.problems
        )


def test_selections_made_with_a_mouse_give_the_right_characters():
    records = import_exports([EXPORTS / "browser_utf16.zip"], label_map=SCHEME).records
    assert len(records) == 8
    for record in records:
        assert [pair for pair in labelled(record) if pair[1]] == [("Target sentence here.", "RS")]


def test_odd_texts_come_back_as_they_are():
    texts = [record["text"] for record in import_exports([EXPORTS / "text_edge_cases.zip"]).records]
    assert texts[:3] == ["  \n Lead and trail.  \n", "One.\r\n\r\nTwo.", "A\0B."]
    assert texts[5:] == ["A\u2028B\x85C\fD\tE\xa0F", "\ufeffHi.", "   "]


@pytest.mark.parametrize(("name", "source"), [("collaborative", "collaborative"), ("relation", "admin")])
def test_shared_and_relation_exports(name, source):
    imported = import_exports([EXPORTS / f"{name}.zip"], label_map=SCHEME)
    first = imported.records[0]
    assert not imported.problems
    assert (first["id"], first["prompt"], first["meta"]) == ("e1", "school", {"split": "train", "grade": 8})
    assert labelled(first)[2] == ("It should start an hour later.", "MC")
    assert {s["source"] for record in imported.records for s in record["sentences"]} == {source}
    assert first["comments"][0]["text"] in ("Settled as Evidence.", "A note.")


def test_the_uploaders_spans_do_not_outvote_an_annotator():
    imported = import_exports([EXPORTS / "individual.zip"], label_map=SCHEME)
    contested = imported.records[0]["sentences"][3]
    assert contested == {"start": 83, "end": 107, "votes": {"ann1": "RS", "ann2": "MC"}, "source": "disputed"}
    assert {(problem.kind, problem.annotator) for problem in imported.problems} == {("pre-filled", "admin")}
    counted = import_exports([EXPORTS / "individual.zip"], label_map=SCHEME, annotators=["admin", "ann1", "ann2"])
    assert counted.records[0]["sentences"][3]["source"] == "majority: admin+ann1"


def test_an_export_of_confirmed_essays_has_empty_files():
    imported = import_exports([EXPORTS / "individual_confirmed_only.zip"], label_map=SCHEME)
    assert [record["sentences"][0]["source"] for record in imported.records] == ["ann1+ann2", "ann1"]
    assert not imported.problems


def test_unknown_labels_are_reported_and_kept(tmp_path):
    result = command("import", EXPORTS / "collaborative.zip", "-o", tmp_path / "corpus.jsonl")
    assert result.exit_code == 1
    assert "e1, 51:81, collaborative: unknown label: 'Thesis' on 'It should start an hour later.'" in result.stderr
    records = read_lines(tmp_path / "corpus.jsonl")
    assert sum(len(record["problems"]) for record in records) == result.stderr.count(": unknown label:") == 18

    (tmp_path / "map.json").write_text(json.dumps(SCHEME | {"Evidence": ["ED", "RI"], "Other": None}), "utf-8-sig")
    options = ["-o", tmp_path / "corpus.jsonl", "--label-map", tmp_path / "map.json"]
    assert command("import", EXPORTS / "collaborative.zip", *options).exit_code == 0
    sentences = next(read_corpus(tmp_path / "corpus.jsonl"))["sentences"]
    assert sentences[4]["candidates"] == ["RI", "ED"]
    assert "label" not in sentences[-1]


@pytest.mark.parametrize(
    "row",
    [
        {"id": 7, "data": TEXT, "label": [[0, 29, "RS"]]},
        {"id": 7, "text": TEXT, "labels": [[0, 29, "RS"]], "meta": {}, "annotation_approver": None},
        {"id": 7, "text": TEXT, "entities": [{"id": 1, "label": "RS", "start_offset": 0, "end_offset": 29}]},
        {"id": 7, "text": TEXT, "annotations": [{"label": 3, "start_offset": 0, "end_offset": 29, "user": 1}]},
    ],
)
def test_old_and_new_keys(scratch, row):
    (record,) = imported_row(scratch, row, label_map={"3": "RS"}).records
    assert (record["id"], record["meta"], labelled(record)[0]) == ("7", {}, ("Zoos keep rare animals alive.", "RS"))


@pytest.mark.parametrize(
    ("selected", "expected"),
    [
        ([("oos keep rare animals ali", "RS")], ["RS", None, None]),
        ([("rare", "RS")], ["RS", None, None]),
        ([("Zoos keep rare animals alive. They al", "RS")], ["RS", None, None]),
        ([("ve. They also teach children to care about nature. S", "ED")], [None, "ED", None]),
        ([("Zoos keep rare animals alive. They", "RS"), (" also teach children to care", "ED")], ["RS", "ED", None]),
        ([("Zoos keep rare animals alive", "RS"), (". They also teach children to care", "ED")], ["RS", "ED", None]),
        ([("Zoos keep rare animals", "RS"), ("alive.", "RS")], ["RS", None, None]),
        ([(TEXT, "CC")], ["CC", "CC", "CC"]),
    ],
)
def test_sloppy_selections_snap_to_sentences(scratch, selected, expected):
    imported = imported_row(scratch, {"text": TEXT, "label": [span(*pair) for pair in selected]})
    assert labelled(imported.records[0]) == list(zip([TEXT[:29], TEXT[30:76], TEXT[77:]], expected, strict=True))
    assert [problem.kind for problem in imported.problems] == ["unlabelled"] * expected.count(None)


@pytest.mark.parametrize(
    "sentences",
    [
        [("I like zoos", "MC"), ("they keep rare animals alive.", "RS")],
        [("I like zoos very much", "RS"), ("they keep rare animals alive.", "RS")],
        [("Our guide was Capt. Rivers of the coast guard.", "ED"), ("He showed us seals.", "ED")],
        [("We need more. and more zoos.", "MC")],
        [("We saw the show Cats! Live and loved it", "ED"), ("zoos can do that for people too.", "RI")],
    ],
)
def test_corrected_boundaries_are_kept(scratch, sentences):
    text = " ".join(words for words, _ in sentences)
    spans = [span(*pair, text) for pair in sentences]
    assert [bounds for group in segment(text) for bounds in group] != [(start, end) for start, end, _ in spans]
    imported = imported_row(scratch, {"text": text, "label": spans})
    assert (labelled(imported.records[0]), imported.problems) == (sentences, [])


def test_two_suggestions_redrawn_as_one_are_one_sentence(scratch):
    task = to_task(suggested()) | {"label": [[0, 76, "RS"], [77, 105, "CC"]]}
    assert labelled(imported_row(scratch, task).records[0]) == [(TEXT[:76], "RS"), (TEXT[77:], "CC")]


def test_overlaps_and_impossible_spans_are_reported(scratch):
    spans = [
        [0, 34, "RS"],
        [30, 76, "ED"],
        [77, 105, "CC"],
        [80, 105, "MC"],
        [9, 9, "BI"],
        [9, 2, "BI"],
        [9, 999, "BI"],
    ]
    imported = imported_row(scratch, {"text": TEXT, "label": spans})
    assert [label for _, label in labelled(imported.records[0])] == ["RS", "ED", None]
    assert set(kinds(imported)) == {
        *[("overlap", 30, 34), ("overlap", 80, 105), ("conflict", 77, 105)],
        *[("unplaced", 9, 9), ("unplaced", 9, 2), ("unplaced", 9, 999)],
    }


def test_an_unread_suggestion_does_not_become_gold(scratch):
    task = to_task(suggested())
    untouched = imported_row(scratch, task)
    assert {s["source"] for s in untouched.records[0]["sentences"]} == {"predicted"}
    assert [problem.kind for problem in untouched.problems] == ["unconfirmed"]

    (confirmed,) = imported_row(scratch, task, confirmed=True).records
    assert {(s["source"], s["suggested_by"]) for s in confirmed["sentences"]} == {("ann", "m-1")}

    task["label"][1][2] = "ED"
    (edited,) = imported_row(scratch, task).records
    assert [(s["source"], s.get("suggested_by")) for s in edited["sentences"]][:2] == [("ann", "m-1"), ("ann", None)]


@pytest.mark.parametrize("with_original", [False, True])
@pytest.mark.parametrize("labelled_after", [False, True])
def test_labels_survive_an_edit_of_the_text(scratch, with_original, labelled_after):
    altered = TEXT.replace("teach", "teach 😀 all of the very many and very different visiting")
    task = to_task(suggested(labels=("RS", "ED", "CC"))) | {"text": altered}
    if labelled_after:
        task["label"] = to_task(suggested(altered, ("RS", "ED", "CC")))["label"]
    imported = imported_row(scratch, task, confirmed=True, essays=[suggested()] if with_original else [])
    (record,) = imported.records
    assert labelled(record) == labelled(suggested(TEXT if with_original else altered, ("RS", "ED", "CC")))
    assert kinds(imported) == [("altered text", 46, 46) if with_original else ("altered text", 30, 76)]


def test_labels_survive_stripped_white_space(scratch):
    task = to_task(suggested(f"\n\n          {TEXT}\n")) | {"text": TEXT}
    imported = imported_row(scratch, task, confirmed=True)
    assert labelled(imported.records[0]) == labelled(suggested())
    assert [problem.kind for problem in imported.problems] == ["altered text"]


@pytest.mark.parametrize("is_task", [True, False])
def test_copies_are_joined_although_one_was_edited(tmp_path, is_task):
    row = to_task(suggested()) if is_task else {"essay_id": "e1", "text": TEXT, "label": to_task(suggested())["label"]}
    write_lines(tmp_path / "ann.jsonl", [row])
    write_lines(tmp_path / "bo.jsonl", [row | {"text": TEXT.replace("rare", "endangered")}])
    imported = import_exports([tmp_path], confirmed=True)
    assert [s["source"] for record in imported.records for s in record["sentences"]] == ["ann+bo"] * 3
    assert kinds(imported) == [("altered text", 10, 14)]


def test_one_id_on_two_essays_and_one_essay_twice(scratch):
    first, second = to_task(suggested()), to_task(suggested("Cats purr.", ["ED"]))
    worked_on = first | {"label": [[0, 29, "MC"], *first["label"][1:]]}
    imported = import_exports([write_lines(scratch, [first, second, worked_on])])
    assert [[s["label"] for s in record["sentences"]] for record in imported.records] == [["MC", "RS", "CC"], ["ED"]]
    assert [problem.kind for problem in imported.problems] == ["duplicate", "unconfirmed"]


def test_python_offsets(scratch):
    text = f"{'😀' * 40} Wow. {TEXT}"
    (record,) = imported_row(
        scratch, {"text": text, "label": [span(TEXT[:29], "RS", text)]}, python_offsets=True
    ).records
    assert [pair for pair in labelled(record) if pair[1]] == [(TEXT[:29], "RS")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_export_saved_again_by_an_editor(scratch, encoding):
    line = json.dumps({"text": "Muñoz paid £5.", "label": [[0, 14, "ED"]]}, ensure_ascii=False)
    scratch.write_bytes(f"{line}\r\n\r\n".encode(encoding))
    assert labelled(import_exports([scratch]).records[0]) == [("Muñoz paid £5.", "ED")]


def test_a_damaged_line_costs_only_itself(scratch):
    scratch.write_text(f'{{"text": "cut sh\n{json.dumps(to_task(suggested()))}\n{{"text": "A.", "label": ["good"]}}\n')
    imported = import_exports([scratch], confirmed=True)
    assert len(imported.records) == 1
    assert [(p.kind, p.essay) for p in imported.problems] == [("unreadable", f"ann.jsonl, line {n}") for n in (1, 3)]


def test_useless_input_is_refused(tmp_path):
    (tmp_path / "cut.zip").write_bytes((EXPORTS / "individual.zip").read_bytes()[:900])
    (tmp_path / "empty.jsonl").write_text("\n")
    with zipfile.ZipFile(tmp_path / "csv.zip", "w") as archive:
        archive.writestr("all.csv", "text,label")
    for name, message in [("cut.zip", "cannot be unpacked"), ("empty.jsonl", "no essays"), ("csv.zip", "as JSONL")]:
        with pytest.raises(EssayError, match=message):
            import_exports([tmp_path / name])
    with pytest.raises(EssayError, match="turns 'Thesis' into 'mc'"):
        import_exports([EXPORTS / "individual.zip"], label_map={"Thesis": "mc"})
    with pytest.raises(EssayError, match="one of the inputs"):
        command("import", tmp_path / "empty.jsonl", "-o", tmp_path / "empty.jsonl")


def test_export_shows_annotators_neither_names_nor_columns(tmp_path, nlp):
    rows = [
        {"student name": "Ana Muñoz", "essay": f"😀 {ESSAY}", "data": "private", "grade": 8},
        {"student name": "Bo Li", "essay": " ", "data": "", "grade": 9},
    ]
    essays, tasks = write_lines(tmp_path / "class.jsonl", rows), tmp_path / "tasks.jsonl"
    result = command("export", essays, "-o", tasks, "--prompt", PROMPT)
    assert (result.exit_code, "Bo Li: unreadable" in result.stderr) == (1, True)
    sent = tasks.read_bytes().decode("ascii")
    assert not any(secret in sent for secret in ("Ana", "private", '"grade"'))
    types = json.loads((tmp_path / "tasks.labels.json").read_text())
    assert [kind["text"] for kind in types] == list(LABELS)
    assert len({kind["suffix_key"] for kind in types}) == len({kind["background_color"] for kind in types}) == 9

    command("import", tasks, "-o", tmp_path / "corpus.jsonl", "--essays", tmp_path / "tasks.essays.jsonl")
    (record,) = read_corpus(tmp_path / "corpus.jsonl")
    assert (record["author"], record["prompt"], record["meta"]["data"]) == ("Ana Muñoz", PROMPT, "private")
    doc = nlp(record["text"])
    assert labelled(record) == [(s.text, s.label_) for s in doc.spans["discourse"]]

    command("export", essays, "-o", tasks, "--blind", "--model", "none is needed")
    assert [task["label"] for task in read_lines(tasks)] == [[]]


def test_the_least_sure_are_picked_after_a_blind_test_share(nlp, starter, scratch):
    essays = [Essay(record["id"], record["text"], record["prompt"]) for record in starter[:20]]
    exported = export_essays(essays, nlp, least_sure=5, test_share=0.2)
    test = {essay["id"] for essay in exported.essays if essay["meta"].get("split") == "test"}
    assert [not task["label"] for task in exported.tasks] == [essay["id"] in test for essay in exported.essays]
    assert (len(test), len(exported.tasks)) == (4, 9)

    def sure(essay):
        return sureness({"sentences": [{"confidence": c} for c in nlp(essay.text).spans["discourse"].attrs["scores"]]})

    hardest = sorted((essay for essay in essays if essay.id not in test), key=sure)[:5]
    assert {essay["id"] for essay in exported.essays} - test == {essay.id for essay in hardest}

    without_model = export_essays(essays[::-1], test_share=0.2).essays
    assert {essay["id"] for essay in without_model if essay["meta"]} == test
    records = import_exports([write_lines(scratch, exported.tasks)]).records
    assert {record["id"] for record in split_corpus(records)["test"]} == test
    assert len(export_essays(essays, exclude=records).tasks) == 11
    assert len(export_essays(essays, nlp, least_sure=8).tasks) == 10
