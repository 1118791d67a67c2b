import random

import pytest
import spacy
from conftest import ESSAY

from spacy_essay import EssayError
from spacy_essay.structure.roles import paragraph_roles


@pytest.mark.parametrize(
    ("labels", "roles"),
    [
        (
            "IRL|BI MC RS RS RS|RS ED RI|CS CS RI|CC CC|IRL IRL",
            "other introduction argumentation concession conclusion other",
        ),
        ("MC RS ED RI CC", "argumentation"),
        ("BI|MC|RS RI|IRL IRL|MC RI", "introduction introduction argumentation argumentation conclusion"),
        ("MC|RS RI CS|RS ED", "introduction argumentation argumentation"),
    ],
)
def test_roles_follow_from_labels(labels, roles):
    assert paragraph_roles([paragraph.split() for paragraph in labels.split("|")]) == roles.split()


@pytest.fixture(scope="module")
def strong(starter):
    return [record for record in starter if record["meta"]["writer"] == "strong" and not record["off_topic"]]


def test_a_developed_argument_beats_a_skeleton_with_every_element(nlp, strong):
    skeleton = nlp(ESSAY)
    assert skeleton._.structure_missing == []
    assert all(nlp(record["text"])._.structure_score > skeleton._.structure_score for record in strong)


def test_shuffling_lowers_the_score_and_padding_does_not_raise_it(nlp, strong):
    for record in strong:
        text, intact = record["text"], nlp(record["text"])._.structure_score
        sentences = [text[sentence["start"] : sentence["end"]] for sentence in record["sentences"]]
        random.Random(0).shuffle(sentences)
        shuffled = "\n\n".join(" ".join(sentences[at : at + 5]) for at in range(0, len(sentences), 5))
        longest = max(text.split("\n\n"), key=len)
        assert nlp(shuffled)._.structure_score < intact
        assert nlp(text.replace(longest, "\n\n".join([longest] * 3)))._.structure_score < intact


def test_it_says_what_is_missing(nlp, strong):
    text = next(record["text"] for record in strong if record["paragraphs"][-1]["role"] == "conclusion")
    assert "conclusion" not in nlp(text)._.structure_missing
    assert "conclusion" in nlp("\n\n".join(ESSAY.split("\n\n")[:3]))._.structure_missing


def test_expected_elements_are_a_setting(nlp):
    text = "\n\n".join(paragraph for paragraph in ESSAY.split("\n\n") if not paragraph.startswith("Some people"))
    strict = spacy.load("spacy_essay", config={"components.paragraph_scorer.expected": ["main claim", "concession"]})
    assert (nlp(text)._.structure_missing, strict(text)._.structure_missing) == ([], ["concession"])
    assert strict(text)._.structure_score < nlp(text)._.structure_score
    with pytest.raises(EssayError, match="the elements are"):
        spacy.load("spacy_essay", config={"components.paragraph_scorer.expected": ["jokes"]})
