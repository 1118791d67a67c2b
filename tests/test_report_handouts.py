import re
import unicodedata

import pytest
from browser import browser, page  # noqa: F401
from hypothesis import given, settings
from hypothesis import strategies as st
from records import MARKUP, REASON, failed, record, with_text_everywhere

from spacy_essay import EssayError
from spacy_essay.feedback.codes import ADVICE, WARNINGS, message
from spacy_essay.files.output import write_results
from spacy_essay.report.handouts import check_handouts, write_handouts


def written(folder, records):
    count = write_handouts(folder, iter(records))
    pages = {file.name: file.read_text(encoding="utf-8") for file in folder.iterdir()}
    assert len(pages) == count
    return pages


def test_each_pupil_gets_one_file_with_all_their_essays_and_no_others(tmp_path):
    pupils = [("1", "Pupil A"), ("2", "Pupil B"), ("3", "Pupil A"), ("4", None), ("4", None), ("Pupil B", None)]
    records = [record(id, author=author, text=f"Work{at}", paragraphs=[]) for at, (id, author) in enumerate(pupils)]
    pages = written(tmp_path / "new/handouts", [*records, failed("scan.pdf")])
    assert {name: re.findall(r"Work(\d)", html) for name, html in pages.items()} == {
        "Pupil A.html": ["0", "2"],
        "Pupil B.html": ["1"],
        "4.html": ["3"],
        "4 [2].html": ["4"],
        "Pupil B [2].html": ["5"],
    }


def test_nothing_meant_for_the_teacher_changes_a_single_byte(tmp_path):
    advice = ["no-conclusion", message("reason-without-evidence", *REASON)]
    warnings = [message(code, 0, at) | {"other": "classmate"} for at, code in enumerate(WARNINGS)]
    warnings.append({"code": "a-plugins-own", "message": "Private.", "start": 0, "end": 4})
    private = {"meta": {"grade": "C"}, "off_topic": True, "relevance": 0.01, "structure_score": 0.1, "sentences": []}
    plain, marked = record("e1", *advice, author="A"), record("e2", *warnings, *advice, author="A", **private)
    for paragraph in marked["paragraphs"]:
        paragraph.update(score=0.0, role="other")
    assert written(tmp_path / "marked", [marked]) == written(tmp_path / "plain", [plain])


def test_a_handout_shows_advice_beside_the_text_and_no_number(tmp_path, page):  # noqa: F811
    write_handouts(tmp_path, [record("e1", "no-conclusion", message("reason-without-evidence", 24, 45), author="A")])
    page.goto((tmp_path / "A.html").as_uri())
    assert [text.strip() for text in page.locator(".advice, .text").all_inner_texts()] == [
        ". ".join(ADVICE["no-conclusion"]),
        "Zoos should stay open.",
        "They save rare birds. The condor was bred in one.",
        "They save rare birds.\n" + ". ".join(ADVICE["reason-without-evidence"]),
        "They teach children.",
    ]
    assert page.locator("mark").all_inner_texts() == ["They save rare birds."]
    assert not re.search(r"\d", page.locator("body").text_content())


def test_markup_stays_text_and_nothing_is_fetched(tmp_path, page):  # noqa: F811
    write_handouts(tmp_path, with_text_everywhere(MARKUP))
    (file,), requests = tmp_path.iterdir(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    assert (len(requests), page.evaluate("window.ran"), page.locator("script, img").count()) == (1, None, 0)
    assert page.title() == f"Feedback for {MARKUP}"
    assert page.locator("h1 bdi, .prompt, mark").all_text_contents() == [MARKUP] * 3


AWKWARD = [
    "../up",
    "/root",
    "a/b",
    "a\\b",
    "a:b",
    "CON",
    "nul.txt",
    "COM1",
    "..",
    ".hidden",
    "a",
    "A",
    "a [2]",
    "a.",
    " ",
]
AWKWARD += ["é", "e\u0301", "名" * 300, "名" * 301, "a\0b", "a\nb", "\udcff", "a\u202egnp.exe", "/.a", "~$a"]


@settings(max_examples=40)
@given(st.just(AWKWARD) | st.lists(st.text(min_size=1), min_size=1, max_size=4, unique=True))
def test_file_names_are_safe_and_distinct_on_any_system(tmp_path_factory, authors):
    names = written(tmp_path_factory.mktemp("handouts"), [record("e", author=author) for author in authors])
    assert len({unicodedata.normalize("NFD", name).casefold() for name in names}) == len(authors)
    for name in names:
        assert name.isprintable()
        assert len(name.encode()) < 120
        assert not re.search(r'[<>:"/\\|?*]|^[. ]|^(con|nul|com1)\.', name, re.IGNORECASE)


def test_a_second_run_replaces_handouts_and_nothing_else(tmp_path):
    (tmp_path / "a.html").write_text("<p>An essay.")
    write_results(tmp_path / "b.html", [record("e1")])
    for text in ("First.", "Second."):
        write_handouts(tmp_path, [record(id, text=text, paragraphs=[]) for id in "abc"])
    pages = {file.name: file.read_text(encoding="utf-8") for file in tmp_path.iterdir()}
    assert sorted(name for name in pages if "Second." in pages[name]) == ["a [2].html", "b [2].html", "c.html"]
    assert (len(pages), pages["a.html"], "Class report" in pages["b.html"]) == (5, "<p>An essay.", True)


def test_namesakes_never_get_each_others_answers_while_drafts_stay_together(tmp_path):
    texts = ["Zoos are cruel to lions.", "Zoos are cruel to lions and bears.", "I love the penguins there."]
    assert write_handouts(tmp_path, [record("e", author="A", text=text, paragraphs=[]) for text in texts]) == 2
    first, second = ((tmp_path / name).read_text(encoding="utf-8") for name in ("A.html", "A [2].html"))
    assert [text in first for text in texts] == [True, True, False]
    assert [text in second for text in texts] == [False, False, True]


def test_handouts_need_a_folder_of_their_own(tmp_path):
    (tmp_path / "class.csv").touch()
    check_handouts(tmp_path / "handouts", [tmp_path / "class.csv", tmp_path / "report.html"])
    for folder, others in [(".", ["class.csv"]), ("out", ["out/report.html"]), ("class.csv", []), ("class.csv/a", [])]:
        with pytest.raises(EssayError):
            check_handouts(tmp_path / folder, [tmp_path / other for other in others])
