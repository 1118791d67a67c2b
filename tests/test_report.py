"""The class report, in real Chromium."""

import io
from itertools import combinations

import numpy as np
import pytest
from browser import browser, page  # noqa: F401
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader
from records import MARKUP, REASON, TEXT, failed, record, with_text_everywhere

from spacy_essay import EssayError
from spacy_essay.feedback.codes import ADVICE, WARNINGS, message
from spacy_essay.files.output import check_capacity, write_results
from spacy_essay.labels import LABELS
from spacy_essay.report import class_report
from spacy_essay.report.palette import PALETTE
from spacy_essay.report.passages import cut_up

UNSUPPORTED = message("reason-without-evidence", *REASON)
CLASS = [
    record("e10", structure_score=0.9, meta={"class": "9B"}),
    record("e2", "no-conclusion", UNSUPPORTED, UNSUPPORTED, structure_score=0.5),
    failed("scan.pdf"),
    record("e3", "off-topic", relevance=0.04, off_topic=True, structure_score=0.6),
    record("e4", "repeated-text", structure_score=0.1),
    record("e5", message("near-duplicate") | {"other": "e6"}, structure_score=0.8),
    record("e6", "no-conclusion", author="Élan", relevance=1.0, structure_score=0.3),
]
URGENT_FIRST = ["e4", "e3", "e5", "scan.pdf", "Élan", "e2", "e10"]


@pytest.fixture
def show(page, tmp_path):  # noqa: F811
    """Opens a report. Whatever the test then does, the page must fetch nothing and report no fault."""
    path, requests, faults = tmp_path / "report.html", [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda entry: faults.append(entry.text))

    def show(records):
        write_results(path, iter(records))
        page.goto(path.as_uri())
        return page

    yield show
    assert (set(requests), faults) == ({path.as_uri()}, [])


def texts(within, selector):
    return [" ".join(text.split()) for text in within.locator(selector).all_text_contents()]


def listed(report):
    names = texts(report, "#list tbody tr:visible th")
    assert texts(report, "article:visible h3 bdi:first-child") == names
    return names


def essay_of(report, name):
    return report.locator(report.locator("#list").get_by_role("link", name=name, exact=True).get_attribute("href"))


def test_the_overview_puts_what_needs_a_look_first(show):
    report = show(CLASS)
    assert listed(report) == URGENT_FIRST
    assert texts(report, ".chip") == [
        *(WARNINGS[c].title for c in ("repeated-text", "off-topic", "near-duplicate")),
        "Not analysed",
    ]
    assert texts(report, ".about") == ["about condor, aviary"]
    assert texts(report, ".figure") == ["4 of 7 essays", "5 of 6 judged"]
    assert report.get_by_role("img").get_attribute("aria-label").endswith("0 to 10%: 1. 90 to 100%: 5.")
    assert texts(report, "#lacks li") == ["No conclusion 2 of 6", "Reason without evidence 1 of 6"]


def test_an_essay_shows_its_labels_scores_topics_and_feedback(show):
    report = show(CLASS)
    essay = essay_of(report, "e2")
    assert texts(essay, ".text b") == ["Main claim", "Reason", "Evidence?", "Reason"]
    assert texts(essay, ".role") == ["Introduction 0.41", "Argumentation 0.82", "Argumentation 0.23"]
    assert texts(essay, ".topics dd") == ["condor, aviary"]
    assert texts(essay, "mark") == ["They teach children."]
    assert ADVICE["no-conclusion"].message in essay.text_content()
    colours = essay.locator(".text span").evaluate_all("all => all.map(one => getComputedStyle(one).backgroundColor)")
    assert (len(set(colours)), colours[1]) == (3, colours[3])
    assert texts(report, ".legend dd") == [PALETTE[label].meaning for label in LABELS]
    assert "The file is damaged." in essay_of(report, "scan.pdf").text_content()


@pytest.mark.parametrize("code", ["too-short", "near-duplicate", "off-topic", "a-plugins-own"])
def test_scores_that_cannot_be_trusted_are_not_shown(show, code):
    shown = (
        show([record("e1", {"code": code, "message": "Look.", "start": 0, "end": 0})]).locator("main").text_content()
    )
    trusted = code == "off-topic"
    assert ("0.71" in shown, "0.82" in shown, "Not reliable" not in shown) == (trusted, trusted, trusted)


def test_columns_sort_both_ways_with_missing_values_last(show):
    report = show(CLASS)
    for column, order in [
        ("Organisation", ["Élan", "e2", "e3", "e10", "e4", "e5", "scan.pdf"]),
        ("Organisation", ["e10", "e3", "e2", "Élan", "e4", "e5", "scan.pdf"]),
        ("Pupil", ["e2", "e3", "e4", "e5", "e10", "Élan", "scan.pdf"]),
        ("Needs a look", URGENT_FIRST),
    ]:
        report.get_by_role("button", name=column, exact=True).click()
        assert (listed(report), texts(report, "[aria-sort]")) == (order, [column])


def test_the_list_can_be_narrowed(show):
    report = show(CLASS)
    for wanted, names in [("ELAN", ["Élan"]), ("e6", ["Élan"]), ("9b", ["e10"]), ("", URGENT_FIRST)]:
        report.get_by_label("Find").fill(wanted)
        assert listed(report) == names
    report.locator("#show").select_option(label="No conclusion")
    assert (listed(report), texts(report, "#shown")) == (["Élan", "e2"], ["2 of 7 shown"])
    report.locator("#show").select_option("advice")
    assert listed(report) == ["Élan", "e2"]
    report.locator("#show").select_option("look")
    assert listed(report) == URGENT_FIRST[:4]
    essay_of(report, "e5").get_by_role("link", name="Élan").click()
    assert listed(report) == URGENT_FIRST
    assert texts(report, ":target h3") == ["Élan e6"]


def test_the_keyboard_is_enough(show):
    report = show(CLASS)

    def press(*keys):
        for key in keys:
            report.keyboard.press(key)
        return " ".join(report.evaluate("document.activeElement.textContent").split())

    assert press("Tab") == "Skip to the list of essays"
    assert press("Enter", "Tab", "Tab", "Tab", "Tab") == "Pupil"
    assert report.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
    assert press("Enter", "Space", *["Tab"] * 6) == "scan.pdf"
    assert press("Tab", "Enter").startswith("Élan e6")
    assert 0 <= report.locator(":target").bounding_box()["y"] < 50
    assert press("Tab", "Tab") == "Back to the list"
    assert press("Enter") == "Élan"


def test_several_prompts_and_none(show):
    doubtful = {"prompt": "Uniforms", "relevance": 0.1, "off_topic": True, "prompt_doubtful": True}
    report = show(
        [
            record("a"),
            record("b", "no-conclusion", prompt=" are ZOOS good  for animals? "),
            record("c", "prompt-may-be-wrong", **doubtful),
            record("d", prompt=None, relevance=None, off_topic=None),
            record("e", "too-short"),
        ]
    )
    assert listed(report)[:2] == ["e", "c"]
    assert texts(report, "#prompts tbody td")[:4] == ["Are zoos good for animals?", "3", "1", "No conclusion (1)"]
    assert texts(report, "main > .warning b") == ["Check prompt 2 first."]
    assert texts(essay_of(report, "c"), ".facts dd")[0] == "Unclear 10%"
    assert texts(essay_of(report, "d"), ".facts dd")[0] == "No prompt"
    report.locator("#show").select_option(label="Prompt 1")
    assert listed(report) == ["e", "a", "b"]


@pytest.mark.parametrize(
    "records",
    [[], [failed("a")], [record("a", prompt=None, relevance=None, structure_score=None, feedback=None, sentences=[])]],
)
def test_a_report_with_little_to_say(show, records):
    report = show(records)
    assert len(listed(report)) == len(records)
    assert "no prompt was given" in report.locator("#relevance").text_content()
    assert "None" not in report.locator("main").text_content()


@pytest.mark.parametrize("others", [[], [record("e1")]], ids=["one prompt", "two prompts"])
def test_markup_stays_text(show, others):
    report = show(with_text_everywhere(MARKUP) + others)
    report.get_by_role("button", name="Pupil", exact=True).click()
    assert (report.evaluate("window.ran"), report.locator("script").count(), report.locator("img").count()) == (
        None,
        1,
        0,
    )
    for selector in (
        "#list tbody th",
        "h3",
        ".prompt, #prompts bdi",
        ".text mark",
        ".topics dd",
        ".meta bdi",
        ".box a",
    ):
        assert MARKUP in texts(report, selector)


def test_it_reads_without_scripts(browser, tmp_path):  # noqa: F811
    write_results(tmp_path / "report.html", CLASS)
    with browser.new_context(java_script_enabled=False) as context:
        report = context.new_page()
        report.goto((tmp_path / "report.html").as_uri())
        assert listed(report) == URGENT_FIRST
        assert not report.get_by_label("Find").is_visible()


@pytest.mark.parametrize("width", [320, 800])
def test_a_narrow_window_needs_no_sideways_scrolling(show, width):
    report = show([*CLASS, *with_text_everywhere("long" * 150)])
    report.set_viewport_size({"width": width, "height": 20_000})
    report.locator("article .text").last.wait_for()
    spill = "all => all.filter(one => one.scrollWidth > one.clientWidth).map(one => one.id || one.className)"
    assert report.locator("html, article, .scroll").evaluate_all(spill) == []


def test_printing_gives_each_essay_a_page(show):
    report = show(CLASS)

    def printed():
        return [" ".join(sheet.extract_text().split()) for sheet in PdfReader(io.BytesIO(report.pdf())).pages]

    overview, *essays = printed()
    assert "Class report" in overview
    assert [sheet.split()[0] for sheet in essays] == URGENT_FIRST
    assert "condor was bred" in essays[-1]
    report.evaluate("window.print = () => {}; 0")  # The PDF stands in for the dialog.
    essay_of(report, "e3").get_by_role("button", name="Print").click()
    assert [sheet.split()[0] for sheet in printed()] == ["e3"]
    report.get_by_role("button", name="Print overview").click()
    assert len(printed()) == 1
    assert len(printed()) == 1 + len(CLASS)


def test_too_much_for_one_page_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "report.HTML"
    check_capacity(path, [5] * class_report.MAX_ESSAYS, [])
    for essays in ([5] * (class_report.MAX_ESSAYS + 1), [100_000] * 201):
        with pytest.raises(EssayError, match=r"Write \.xlsx"):
            check_capacity(path, essays, [])
        check_capacity(tmp_path / "results.xlsx", essays, [])
    monkeypatch.setattr(class_report, "MAX_ESSAYS", 2)
    with pytest.raises(EssayError):
        write_results(path, CLASS)
    assert not path.exists()


offsets = st.integers(0, len(TEXT))
stretches = st.sets(offsets, max_size=8).map(sorted).map(lambda cuts: list(zip(cuts[::2], cuts[1::2], strict=False)))


@given(stretches, stretches, st.lists(st.tuples(offsets, offsets).map(sorted), max_size=4))
def test_each_character_is_shown_once_with_its_label_and_mark(paragraphs, sentences, marks):
    essay = {
        "text": TEXT,
        "paragraphs": [{"start": start, "end": end} for start, end in paragraphs],
        "sentences": [{"start": start, "end": end, "label": "RS"} for start, end in sentences],
    }
    cut = cut_up(essay, [message("no-conclusion", *mark) for mark in marks])
    shown = [(letter, bool(piece.label), piece.marked) for p in cut for piece in p.pieces for letter in piece.text]
    assert shown == [
        (letter, *(any(start <= at < end for start, end in spans) for spans in (sentences, marks)))
        for at, letter in enumerate(TEXT)
    ]
    assert sum(len(paragraph.notes) for paragraph in cut) == sum(start < end for start, end in marks)


@pytest.mark.parametrize("vision", ["none", "protanopia", "deuteranopia", "tritanopia"])
def test_the_colours_stay_apart_and_legible_for_colour_blind_readers(show, vision):
    image = pytest.importorskip("PIL.Image")
    report = show([])
    report.context.new_cdp_session(report).send("Emulation.setEmulatedVisionDeficiency", {"type": vision})
    picture = image.open(io.BytesIO(report.screenshot())).convert("RGB")
    boxes = [chip.bounding_box() for chip in report.locator(".legend dt").all()]
    seen = np.array([picture.getpixel((box["x"] + 4, box["y"] + box["height"] / 2)) for box in boxes]) / 255
    linear = ((seen + 0.055) / 1.055) ** 2.4
    xyz = linear @ np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]]).T
    lab = np.cbrt(xyz) @ np.array([[0, 116, 0], [500, -500, 0], [0, 200, -200]]).T
    assert min(np.linalg.norm(one - other) for one, other in combinations(lab, 2)) > 15
    assert (xyz[:, 1].min() + 0.05) / 0.05 > 4.5  # WCAG's contrast for black text.
