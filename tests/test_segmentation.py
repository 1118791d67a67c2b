import textwrap
from itertools import pairwise

import pytest
from conftest import ESSAY
from hypothesis import given
from hypothesis import strategies as st

from spacy_essay.segmentation import segment
from spacy_essay.segmentation.tokens import most_covering

FRAGMENTS = [
    "We",
    "water",
    "Mr",
    "U.S",
    "3",
    ".",
    "...",
    "!",
    '"',
    "(",
    ")",
    ",",
    " ",
    "\n",
    "\r\n",
    "\xa0",
    "😀",
    "the",
]
texts = st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=200).map("".join)


def pieces(text):
    return [[" ".join(text[start:end].split()) for start, end in paragraph] for paragraph in segment(text)]


@pytest.mark.parametrize(
    "marked",
    [
        "We need water.|We also need food.",
        "They text all day no stop .|All they do is text.",
        "it is bad. |we should stop.|it hurts",
        "Mr. Okafor paid $3.50 in the U.S. last year. |It was cheap.",
        "I got a grade B. |That is enough.",
        "John F. Kennedy said so.",
        'He said "Stop." |Then he left.',
        '"Why?" she asked. |Nobody knew.',
        'It "kills fish." (Source 2) |This shows harm.',
        "See www.example.org or write to a.b@example.org today.",
        "We have maths, art, etc. |Nobody minds.",
        "Wait... it gets worse.",
        "1. Sleep matters.",
        "Dear Principal, |I think that school should start later.",
    ],
)
def test_sentences(marked):
    assert pieces(marked.replace("|", "")) == [[sentence.strip() for sentence in marked.split("|")]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Phones\nPhones are everywhere.", [["Phones"], ["Phones are everywhere."]]),
        ("Dear Council,\n\nplease ban bags.", [["Dear Council,"], ["please ban bags."]]),
        ("I agree with the\n\nSenator on this.", [["I agree with the Senator on this."]]),
        ("You do not know the contact\n\n,It scares you.", [["You do not know the contact ,It scares you."]]),
        ("Thank you.\nSincerely,\nA student", [["Thank you."], ["Sincerely,"], ["A student"]]),
        (" \n\t", []),
    ],
)
def test_paragraphs(text, expected):
    assert pieces(text) == expected


def test_a_run_on_does_not_swallow_its_claim():
    run_on = (
        "every day we get up when it is dark and wait for the bus in the cold and nobody talks on the way "
        "i think school should start later for all of us one reason is that kids need there sleep and cant learn "
        "when tired for example my brother fell asleep in math last week and he failed the test"
    )
    (clauses,) = pieces(run_on)
    assert "i think school should start later for all of us" in clauses
    assert clauses[-1].startswith("for example")


def wrapped(separator, width, **options):
    return separator.join(textwrap.fill(paragraph, width, **options) for paragraph in ESSAY.split("\n\n"))


@pytest.mark.parametrize(
    "layout",
    [
        ESSAY.replace("\n\n", "\n"),
        ESSAY.replace("\n", "\r\n"),
        ESSAY.replace("\n\n", "\n\t"),
        wrapped("\n\n", 72),
        wrapped("\n", 72),
        wrapped("\n", 50, initial_indent="    "),
        wrapped("\n\n", 80).replace("\n", "\r\n"),
    ],
)
def test_layout_changes_nothing(nlp, layout):
    assert pieces(layout) == pieces(ESSAY)
    assert nlp(layout)._.discourse == nlp(ESSAY)._.discourse


@given(texts)
def test_sentences_hold_every_character_once(text):
    bounds = [sentence for paragraph in segment(text) for sentence in paragraph]
    assert all(start < end and text[start:end] == text[start:end].strip() for start, end in bounds)
    assert all(first[1] <= second[0] for first, second in pairwise(bounds))
    assert "".join("".join(text[start:end].split()) for start, end in bounds) == "".join(text.split())


@given(texts)
def test_spans_hold_every_character_once(nlp, text):
    doc = nlp.get_pipe("essay_segmenter")(nlp.make_doc(text))
    for key in ("sentences", "paragraphs"):
        assert "".join("".join(span.text.split()) for span in doc.spans[key]) == "".join(text.split())


def test_a_stop_glued_to_the_next_word_ends_its_own_sentence(nlp):
    doc = nlp("They text with no stop .All day they drink water.we do not.")
    assert [s.text for s in doc.spans["discourse"]] == [
        "They text with no stop .",
        "All day they drink water.",
        "we do not.",
    ]


def test_a_held_down_key_is_one_token(nlp):
    assert [len(token) for token in nlp.make_doc("Stop " + "!" * 50_000)] == [4, 50_000]


@given(st.sets(st.integers(0, 60), max_size=12), st.integers(0, 60), st.integers(1, 30))
def test_most_covering_agrees_with_counting(cuts, start, length):
    others = list(pairwise(sorted(cuts)))[::2]
    shared = [len(set(range(*other)) & set(range(start, start + length))) for other in others]
    assert most_covering([(start, start + length)], others) == [shared.index(max(shared)) if any(shared) else None]
