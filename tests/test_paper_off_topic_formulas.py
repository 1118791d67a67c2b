"""Each formula against a case worked out on paper, or against a slow and literal reading of it."""

import math
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from spacy_essay.extensions import register_extensions
from spacy_essay.relevance.paper.parts import Passage
from spacy_essay.relevance.paper.scorers import MeanOfMaxima, TfIdf
from spacy_essay.relevance.paper.thresholds import LocalDensity, ReferencePrompts, window_densities
from spacy_essay.relevance.paper.vectors import WordVectors

# Unit vectors at these angles, so that each cosine is that of a difference.
ANGLES = {"zoo": 0, "cage": 30, "lion": 45, "bread": 90, "flour": 100, "vote": 180}


def compass(neighbours):
    radians = np.radians(list(ANGLES.values()))
    table = WordVectors(list(ANGLES), np.c_[np.cos(radians), np.sin(radians)])
    scorer = MeanOfMaxima(lambda essays: table, neighbours=neighbours, centre=False)
    scorer.fit([])
    return scorer


def about(*words):
    register_extensions()
    doc = spacy.tokens.Doc(spacy.vocab.Vocab(), words=words)
    doc._.topic_words = [(word, 1 / len(words)) for word in words]
    return Passage(doc, {})


def flags(scores):
    return LocalDensity()(np.array(scores, dtype=float), np.empty((len(scores), 0))).tolist()


def test_each_prompt_word_brings_its_nearest():
    assert compass(2).expand({"zoo": 2, "bread": 1, "unknown": 1}) == {
        "zoo": 2, "cage": 2, "lion": 3, "bread": 1, "flour": 1,
    }  # fmt: skip
    assert set(compass(50).expand({"zoo": 1})) == set(ANGLES)


def test_the_score_is_the_mean_of_each_prompt_words_best_cosine():
    # zoo and cage lie 45° and 15° from lion; bread and flour lie 10° and 0° from flour.
    prompt = Passage(None, {"zoo": 1, "bread": 1})
    expected = (0.7071 + 0.9659 + 0.9848 + 1) / 4
    assert compass(1)(about("lion", "flour", "unknown"), prompt) == pytest.approx(expected, abs=0.003)
    assert compass(0)(about("lion"), Passage(None, {"zoo": 1, "lion": 3})) == pytest.approx(3.7071 / 4, abs=0.003)


def test_the_score_where_one_side_has_no_vector():
    assert compass(1)(about("unknown"), Passage(None, {"zoo": 1})) == 0
    assert compass(1)(about("zoo"), Passage(None, {"unknown": 1})) is None


def test_joined_vectors_average_the_cosines():
    first = WordVectors(["zoo", "cage", "rare"], np.array([[1.0, 0], [0, 2], [3, 0]]))
    second = WordVectors(["cage", "zoo", "other"], np.array([[5.0], [1], [1]]))
    zoo, cage, rare = first.joined(second).of(["zoo", "cage", "rare"])
    assert (zoo @ cage, zoo @ rare) == pytest.approx(((0 + 1) / 2, 1 / math.sqrt(2)), abs=0.003)


def test_centring_removes_what_all_words_share():
    words = [f"word{number}" for number in range(200)]
    table = WordVectors(words, np.random.default_rng(0).normal(size=(200, 40)) + 3)
    before, after = ((each.of(words) @ each.of(words).T).mean() for each in (table, table.centred()))
    assert before > 0.85
    assert abs(after) < 0.01
    assert (np.linalg.svd(table.centred().of(words))[1] > 0.2).sum() == 37


def test_tf_idf():
    background = [["zoo", "lion", "zoo"], ["zoo", "bread"], ["bread", "flour"]]
    scorer = TfIdf()
    scorer.fit(background)
    essay, prompt = Passage(None, {"zoo": 2, "lion": 1}), Passage(None, {"zoo": 1, "flour": 1})
    # zoo weighs 1 + ln(4/3) = 1.2877; lion and flour 1 + ln(4/2) = 1.6931.
    expected = 2.5754 * 1.2877 / math.hypot(2.5754, 1.6931) / math.hypot(1.2877, 1.6931)
    assert scorer(essay, prompt) == pytest.approx(expected, abs=1e-4)
    rows = TfidfVectorizer(analyzer=list).fit(background).transform([["zoo", "zoo", "lion"], ["zoo", "flour"]])
    assert scorer(essay, prompt) == pytest.approx((rows @ rows.T)[0, 1])
    assert scorer(Passage(None, {}), prompt) == 0


def test_density():
    # The distances in 0.9, 0.7, 0.6 are 0.2, 0.3 and 0.1; in 0.7, 0.6, 0.1 they are 0.1, 0.6 and 0.5.
    assert window_densities(np.array([0.9, 0.7, 0.6, 0.1]), 3) == pytest.approx([10 / 1.6, 10 / 2.2])


def test_the_cut_lies_midway_between_the_two_centres():
    # Windows of two. The densest is 0.80, 0.79. From the bottom the gaps are 0.10 and 0.04, then 0.26: a fall.
    scores = [0.95, 0.90, 0.85, 0.80, 0.79, 0.75, 0.70, 0.60, 0.50, 0.24, 0.20, 0.10]
    assert LocalDensity().cut(np.array(scores)) == pytest.approx((0.795 + 0.22) / 2)
    assert flags(scores[::-1]) == [True] * 4 + [False] * 8


def test_the_lower_window_keeps_two_tenths_from_the_densest():
    # The gaps shrink all the way up, so only that limit stops it: at the third and fourth scores.
    scores = 1 - np.cumsum(range(10)) / 100
    assert LocalDensity().cut(scores) == pytest.approx((0.995 + 0.955) / 2)


@pytest.mark.parametrize(
    "scores",
    [[], [0.1], [0.9] * 8 + [0.1], [0.5] * 40, [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0, 0]],
    ids=["none", "one", "nine", "all tied", "densest at the bottom"],
)
def test_without_two_centres_nobody_is_flagged(scores):
    assert not any(flags(scores))


def literal_cut(scores):
    falling, size = sorted(scores, reverse=True), max(2, len(scores) // 10)
    windows = [falling[start : start + size] for start in range(len(scores) - size + 1)]

    def density(window):
        return Fraction(1 + size**2) / (1 + sum(abs(a - b) for a, b in combinations(window, 2)))

    on = max(windows, key=density)
    allowed = windows[windows.index(on) + 2 * (len(scores) // 10) :]
    if not allowed:
        return None
    off = allowed.pop()
    while allowed and not density(allowed[-1]) < density(off):
        off = allowed.pop()
    return float((on[0] + on[-1]) / 2 + (off[0] + off[-1]) / 2) / 2


@given(st.integers(10, 70).flatmap(lambda n: st.lists(st.integers(-20, 100), min_size=n, max_size=n)))
def test_the_fast_cut_is_the_papers(hundredths):
    expected = literal_cut([Fraction(score, 100) for score in hundredths])
    assert LocalDensity().cut(np.array(hundredths) / 100) == pytest.approx(expected)


def test_a_huge_cohort():
    rng = np.random.default_rng(0)
    assert sum(flags([*rng.uniform(0.7, 0.8, 170_000), *rng.uniform(0, 0.2, 30_000)])) == 30_000


def test_the_real_prompt_must_rank_first_or_second_of_ten():
    others = np.tile([0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1], (5, 1))
    assert len(ReferencePrompts().references) == 9
    assert ReferencePrompts()(np.array([0.95, 0.85, 0.8, 0.75, 0]), others).tolist() == [False] * 3 + [True] * 2


def test_first_place_is_enough_among_few_references():
    assert ReferencePrompts(["Zoos"])(np.array([0.6, 0.4]), np.array([[0.5], [0.5]])).tolist() == [False, True]
