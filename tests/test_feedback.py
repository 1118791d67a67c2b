import random
import re

import numpy as np
import pytest
import spacy
from conftest import ESSAY, PROMPT, prompted
from hypothesis import given
from hypothesis import strategies as st

import spacy_essay
from spacy_essay.feedback.advice import Argument, advise
from spacy_essay.feedback.codes import WARNINGS
from spacy_essay.feedback.copies import writer
from spacy_essay.feedback.development import advise_on_development
from spacy_essay.labels import LABELS
from spacy_essay.runs import repeated

EXPECTED = ["main claim", "reasons", "support", "conclusion"]
STORY = """It was raining when the bus broke down. We climbed out and walked along the ditch until we saw a light. \
An old woman opened the door and looked at our wet shoes. She made us soup and told us about the flood that had taken \
her barn.\n\nIn the morning the road was dry. We thanked her and went back to the bus, where the driver was asleep."""
CHART = """The chart shows the number of visitors to three museums between 2000 and 2020. Overall, the figure for \
the science museum rose steadily, while the other two declined.\n\nIn 2000 the art museum had the highest number, at \
40 thousand, compared with 25 and 10 thousand. It fell to 22 thousand by 2010 and dropped slightly later."""
SPANISH = """Creo que las clases deben empezar más tarde porque los estudiantes necesitan dormir. Muchos llegan \
cansados a la escuela y no pueden atender.\n\nAdemás, los profesores también descansarían mejor y las familias \
tendrían tiempo para desayunar juntas cada mañana. Por estas razones pienso que es una buena idea para todos."""


def codes(doc):
    return [item["code"] for item in doc._.feedback]


def argument(*paragraphs, sureness=0.99, ending="."):
    labels = [label for paragraph in paragraphs for label in paragraph.split()]
    sentence = f"Some words{ending} "
    bounds = [(at * len(sentence), (at + 1) * len(sentence) - 1) for at in range(len(labels))]
    chosen = np.array([[label == other for other in LABELS] for label in labels])
    paragraph_of = np.repeat(np.arange(len(paragraphs)), [len(paragraph.split()) for paragraph in paragraphs])
    return Argument(
        sentence * len(labels), bounds, paragraph_of, labels, np.where(chosen, sureness, (1 - sureness) / 8)
    )


@pytest.mark.parametrize(
    ("paragraphs", "found"),
    [
        (["BI MC RS RS", "RS ED RI", "CC"], []),
        (["BI", "RS ED RI", "CC"], [("no-main-claim", 0)]),
        (["MC", "RS ED RI", "IRL"], [("no-conclusion", 3)]),
        (["MC", "RS ED RI", "RS", "CC"], [("reason-without-evidence", 4)]),
        (["MC", "RS ED RI", "RS", "ED RI", "CC"], []),
        (["MC", "RS ED ED", "CC"], [("evidence-without-interpretation", 3)]),
    ],
)
def test_advice_names_the_gap_and_points_at_it(paragraphs, found):
    essay = argument(*paragraphs)
    advice = [(item["code"], essay.bounds.index((item["start"], item["end"]))) for item in advise(essay, EXPECTED)]
    assert advice == found


def test_nothing_is_called_missing_when_the_tagger_or_the_splitting_is_doubtful():
    paragraphs = ("BI BI", "RS ED ED", "RS RS")
    assert len(advise(argument(*paragraphs), EXPECTED)) == 4
    assert advise(argument(*paragraphs, sureness=0.4), EXPECTED) == []
    assert advise(argument(*paragraphs, ending=""), EXPECTED) == []


def test_a_sound_essay_gets_no_warning(nlp):
    assert not WARNINGS.keys() & codes(nlp(prompted(nlp, ESSAY)))


def test_an_essay_cut_short_is_told_to_conclude(nlp):
    cut = ESSAY[: ESSAY.index("\n\nSome people")]
    assert "no-conclusion" in codes(nlp(cut))
    assert "no-conclusion" not in codes(nlp(ESSAY))


def test_bare_reasons_and_a_missing_claim_are_found_in_real_text(nlp):
    skeleton = (
        "I think that schools should start later in the morning.\n\nFirst, students would get more sleep at night.\n\n"
        "Second, there would be fewer car accidents near the school.\n\nThird, there would be time for breakfast.\n\n"
        "In conclusion, schools should start later because it is better for all of the students."
    )
    facts = (
        "Cars have been around for over a hundred years. Many people drive to work every day. Some cities have trains "
        "and buses too.\n\nIn Germany there is a town where few people own a car. Bogota has a day without cars "
        "every year. Paris banned half of its cars for a week. Traffic fell by sixty percent."
    )
    assert "reason-without-evidence" in codes(nlp(skeleton))
    assert {"no-main-claim", "evidence-without-interpretation"} <= set(codes(nlp(facts)))


def test_a_writer_without_paragraphs_or_full_stops_is_told_so_and_nothing_is_called_missing(nlp, zoos):
    block = " ".join(re.findall(r"\w+", max((record["text"] for record in zoos), key=len).lower()))
    assert codes(nlp(block)) == ["no-paragraphs", "run-on"]


def test_only_the_weakest_paragraph_is_picked_out():
    text, paragraphs = "Title\nOne.\nTwo.", [(0, 5), (6, 10), (11, 15)]
    (advice,) = advise_on_development(text, paragraphs, [None, 0.12, 0.05])
    assert (advice["code"], text[advice["start"] : advice["end"]]) == ("paragraph-undeveloped", "Two.")
    assert list(advise_on_development(text, paragraphs, [None, 0.5, 0.3])) == []


def test_a_concession_is_asked_for_only_when_expected(nlp):
    paragraphs = ESSAY.split("\n\n")
    text = "\n\n".join(paragraphs[:3] + paragraphs[4:])
    strict = spacy.load("spacy_essay", config={"components.paragraph_scorer.expected": [*EXPECTED, "concession"]})
    assert "no-concession" not in codes(nlp(text))
    assert "no-concession" in codes(strict(text))
    assert strict(text)._.structure_score < nlp(text)._.structure_score


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("too-short", "I think school should start later, because we are tired."),
        ("prompt-copied", f"{PROMPT} Yes it should. {PROMPT}"),
        ("repeated-text", f"{ESSAY}\n\n{ESSAY}"),
        ("keyword-stuffing", f"{ESSAY}\n\nschool later morning start day later school morning position start day"),
        ("not-english", SPANISH),
        ("not-english", "我认为学校应该晚一点上课。学生需要更多的睡眠，休息好的学生学得更多。" * 3),
        ("not-english", " ".join("".join(random.Random(seed).choices("asdfghjkl", k=6)) for seed in range(80))),
        ("not-an-argument", STORY),
        ("not-an-argument", CHART),
    ],
    ids=lambda value: value[:16],
)
def test_an_essay_that_cannot_be_trusted_is_named_and_scores_low(nlp, code, text):
    doc = nlp(prompted(nlp, text))
    assert code in codes(doc)
    assert max(doc._.structure_score, *(score or 0 for score in doc._.paragraph_scores)) <= 0.3


def test_english_words_in_no_order_are_gibberish(nlp, zoos):
    words = max((record["text"] for record in zoos), key=len).split()
    assert "not-english" in codes(nlp(" ".join(random.Random(0).sample(words, len(words)))))


def test_a_near_copy_is_found_but_not_among_a_pupils_own_drafts(nlp, zoos):
    original = max((record["text"] for record in zoos), key=len)
    reworded = " ".join("indeed" if at % 15 == 7 else word for at, word in enumerate(original.split(" ")))
    docs = [nlp(text) for text in (original, reworded, ESSAY)]

    def others(authors):
        for doc, author in zip(docs, authors, strict=True):
            doc._.author = author
        screened = spacy_essay.screen(nlp, docs, ids=["a", "b", "c"])
        return [[item["other"] for item in doc._.feedback if item["code"] == "near-duplicate"] for doc in screened]

    assert others(["p1", "p2", "p3"]) == [["b"], ["a"], []]
    assert others(["p1", "P1", "p3"]) == [[], [], []]


def test_drafts_go_by_one_writer_where_only_file_names_are_known():
    assert len({writer(None, name) for name in ("p7", "p7 draft 2", "P7_final", "p7 (1)", "p7-v3", "p7 - Copy")}) == 1
    assert len({writer(None, name) for name in ("p7", "p8", "draft 1", "draft 2", "a.csv:2", "a.csv:3")}) == 6


@given(st.lists(st.integers(0, 2), max_size=25), st.integers(1, 4))
def test_repeated_runs_match_a_plain_search(values, length):
    runs = [values[at : at + length] for at in range(len(values) - length + 1)]
    covered = {at + step for at, run in enumerate(runs) if run in runs[:at] for step in range(length)}
    assert set(np.flatnonzero(repeated(np.array(values, dtype=int), length))) == covered
