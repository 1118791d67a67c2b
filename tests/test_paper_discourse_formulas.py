"""Each formula of the second paper against a case worked out apart from the code."""

import re
from collections import Counter
from itertools import product

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_essay import EssayError
from spacy_essay.discourse.chain import Chain
from spacy_essay.discourse.classifiers import RandomForest, SupportVectorMachine, XGBoost
from spacy_essay.discourse.features import LexicalFeatures, StructuralFeatures, SyntacticFeatures
from spacy_essay.discourse.grammar import describe
from spacy_essay.discourse.indicators import INDICATORS
from spacy_essay.discourse.partial import resolve_labels
from spacy_essay.discourse.perplexity import Perplexities
from spacy_essay.discourse.search import Essay, choose_likeliest, search_grid
from spacy_essay.discourse.trigrams import Runs, count_trigrams, log_perplexities, word_probabilities
from spacy_essay.labels import LABEL_INDEX, LABELS
from spacy_essay.structure.patterns import PATTERNS, Pattern
from spacy_essay.structure.regression import DssLr

A, B, C, UNSEEN = 10, 11, 12, 13
BI, MC, RS, RI, ED, CS, CC, TST, IRL = range(9)


@pytest.fixture(scope="module")
def segment():
    nlp = spacy.blank("en")
    nlp.add_pipe("essay_segmenter")
    return nlp


def runs(*sentences):
    return Runs.of([np.array(sentence, dtype=np.uint64) for sentence in sentences])


def test_kneser_ney_worked_example():
    """Trained on "a b", "a b" and "c b", with a vocabulary of a, b, c, the end and any unseen word.

    Trigrams: ^^a 2, ^ab 2, ab$ 2, ^^c 1, ^cb 1, cb$ 1, so D = 3 / (3 + 2 * 3) = 1/3.
    Bigrams by words before: ^a, ab, ^c and cb 1, b$ 2, so D = 4 / (4 + 2) = 2/3.
    Unigrams likewise: a, c and $ 1, b 2, so D = 3/5, and each word is given 3/5 * 4/5 * 1/5 = 12/125 beside its own.
    """
    once, twice = (1 - 3 / 5) / 5 + 12 / 125, (2 - 3 / 5) / 5 + 12 / 125
    expected = [
        (2 - 1 / 3) / 3 + 1 / 3 * 2 / 3 * ((1 - 2 / 3) / 2 + 2 / 3 * 2 / 2 * once),
        (2 - 1 / 3) / 2 + 1 / 3 * 1 / 2 * ((1 - 2 / 3) / 1 + 2 / 3 * 1 / 1 * twice),
        (2 - 1 / 3) / 2 + 1 / 3 * 1 / 2 * ((2 - 2 / 3) / 2 + 2 / 3 * 1 / 2 * once),
    ]
    model = count_trigrams(runs([A, B], [A, B], [C, B]))
    assert word_probabilities(model, runs([A, B]), 5) == pytest.approx(expected)
    assert np.exp(log_perplexities(model, runs([A, B]), 5)) == pytest.approx([np.prod(expected) ** (-1 / 3)])
    assert word_probabilities(model, runs([UNSEEN]), 5) == pytest.approx([2 / 9 * 2 / 3 * 12 / 125, once])


words = st.lists(st.sampled_from([A, B, C]), max_size=5)


@given(st.lists(words, min_size=1, max_size=6), words)
def test_the_next_word_has_a_probability_of_one_in_all(corpus, history):
    model = count_trigrams(runs(*corpus))
    continuations = [[*history, word] for word in (A, B, C, UNSEEN)] + [history]
    total = sum(word_probabilities(model, runs(sentence), 5)[len(history)] for sentence in continuations)
    assert total == pytest.approx(1, abs=1e-5)


def test_no_training_essay_meets_a_model_that_saw_it(segment):
    docs = [segment(text) for text in ("Zoos are cruel.", "Cages are small.", "Zoos are small.")]
    labels, perplexities, without_first = [np.array([MC])] * 3, Perplexities(folds=3), Perplexities(folds=3)
    crossed = perplexities.fit(docs, labels)
    without_first.fit(docs[1:], labels[1:])
    without_first.vocabulary_size = perplexities.vocabulary_size
    assert crossed[0] == pytest.approx(without_first(docs[0]))
    assert perplexities(docs[0])[0, MC] < crossed[0][0, MC] < crossed[0][0, CC]
    # With no sentence to learn from, a model guesses evenly among six tokens, the end and an unseen word.
    assert np.exp(crossed[0][0, CC]) == pytest.approx(8)


def test_structural_features(segment):
    rows = StructuralFeatures()(segment('My Title\n\nAre zoos fair? She said "no!" I agree, mostly.\n\nClose them.'))
    assert rows.tolist() == [
        [2, 0, 2, 0, 0, 0],
        [3, 1, 1, 0, 2, 2],
        [3, 1, 1, 1, 1, 3],
        [3, 1, 1, 2, 0, 1],
        [2, 2, 0, 0, 0, 1],
    ]


def test_indicators_are_whole_words_in_any_case(segment):
    doc, lexical = (
        segment("For  Example, some butter also melts. All in all, it is soft."),
        LexicalFeatures(parser=None),
    )
    (rows,) = lexical.fit([doc], [np.array([ED, CC])])
    found = [{INDICATORS[at] for at in np.flatnonzero(row[len(LABELS) :])} for row in rows]
    assert found == [{"for example", "also"}, {"all in all"}]
    assert len(set(INDICATORS)) == 64


def test_grammar_of_the_papers_own_sentence(segment):
    table = """Linda NNP 2 nsubj, will MD 2 aux, feel VB 2 ROOT, uncomfortable JJ 2 acomp, because IN 8 mark,
        she PRP 8 nsubj, can MD 8 aux, not RB 8 neg, accept VB 2 advcl, the DT 10 det, smelling NN 8 dobj,
        of IN 10 prep, smoke NN 11 pobj"""
    texts, tags, heads, deps = map(list, zip(*map(str.split, table.split(",")), strict=True))
    parsed = Doc(segment.vocab, texts, tags=tags, heads=list(map(int, heads)), deps=deps)
    # The longest path is feel, accept, smelling, of, smoke.
    assert describe(parsed[:]) == (1, 1, 2, 5, 2, 3)


def test_there_are_86_features_and_one_parse(segment, monkeypatch):
    pytest.importorskip("en_core_web_sm")
    doc = segment("Linda left because she was tired. She sleeps.")
    syntactic = SyntacticFeatures()(doc)
    assert syntactic.tolist() == [[3, 2, 1], [2, 1, 2]]
    monkeypatch.delattr("spacy_essay.discourse.grammar._parse")
    (lexical,) = LexicalFeatures().fit([doc], [np.array([ED, RI])])
    assert lexical[0, -3:].tolist() == [1, 1, 0]
    previous_label = 1
    assert StructuralFeatures()(doc).shape[1] + previous_label + lexical.shape[1] + syntactic.shape[1] == 86


def blobs(classes):
    rng = np.random.default_rng(0)
    labels = np.arange(240) % classes
    rows = (rng.normal(size=(240, 5)) + 2 * np.eye(5)[labels]).astype(np.float32)
    return rows[:160], labels[:160], rows[160:], labels[160:]


def reloaded(classifier):
    fresh = type(classifier)()
    fresh.from_bytes(classifier.to_bytes())
    return fresh


@pytest.mark.parametrize("classes", [2, 4])
def test_saved_arrays_give_what_scikit_learn_gives(classes):
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.svm import SVC

    rows, labels, new, _ = blobs(classes)
    forest, machine = RandomForest(), SupportVectorMachine()
    forest.fit(rows, labels, {"n_estimators": 10})
    theirs = RandomForestClassifier(10, random_state=0).fit(rows, labels)
    assert reloaded(forest).predict(new) == pytest.approx(theirs.predict_proba(new), abs=1e-6)

    machine.fit(rows, labels, {"C": 2, "gamma": 0.1})
    theirs = SVC(C=2, gamma=0.1, decision_function_shape="ovo").fit(rows, labels)
    margins = theirs.decision_function(new) if classes > 2 else -theirs.decision_function(new)[:, None]
    assert reloaded(machine).margins(new) == pytest.approx(margins, abs=1e-4)
    assert np.mean(machine.predict(new).argmax(axis=1) == theirs.predict(new)) > 0.95


def test_xgboost_survives_saving():
    pytest.importorskip("xgboost")
    (rows, labels, new, gold), booster = blobs(4), XGBoost()
    booster.fit(rows, labels, {"n_estimators": 10})
    assert np.array_equal(reloaded(booster).predict(new), booster.predict(new))
    assert np.mean(booster.predict(new).argmax(axis=1) == gold) > 0.6


def candidates(*labels):
    return np.array([[label in each.split("|") for label in LABELS] for each in labels])


def test_decoding_follows_its_own_label_and_only_the_oracle_the_true_one():
    # The rows say nothing. An essay runs BI MC CC, and RS is followed by ED.
    labels = [np.array([BI, MC, CC])] * 9 + [np.array([RS, ED])] * 3
    chain = Chain(RandomForest(), previous_label=True)
    chain.fit([np.zeros((len(essay), 1), np.float32) for essay in labels], labels, {"n_estimators": 20})
    essays = [np.zeros((3, 1), np.float32), np.zeros((2, 1), np.float32)]
    own = chain.decode(essays, choose_likeliest)
    told = chain.decode(essays, choose_likeliest, oracle=[candidates("", "", ""), candidates("RS", "ED")])
    assert [choose_likeliest(logits).tolist() for logits in own] == [[BI, MC, CC], [BI, MC]]
    assert [choose_likeliest(logits).tolist() for logits in told] == [[BI, MC, CC], [BI, ED]]


def test_the_search_keeps_an_essay_in_one_fold():
    # Each essay has one label, and its rows give away only which essay it is: a split by sentence would score 1.
    essays = [
        Essay(np.tile(np.eye(20, dtype=np.float32)[at], (6, 1)), np.full(6, at % 4), candidates(*[LABELS[at % 4]] * 6))
        for at in range(20)
    ]
    trials, held_out = search_grid(Chain(RandomForest({"n_estimators": [3, 5]}), False), essays, folds=10)
    assert sorted(trial.settings["n_estimators"] for trial in trials) == [3, 5]
    assert 0.4 > trials[0].accuracy >= trials[1].accuracy
    assert [len(logits) for logits in held_out] == [6] * 20


def test_a_partial_label_goes_by_the_certain_sentences_or_else_by_chance():
    texts = ["a study found"] * 20 + ["this means"] * 20 + ["one study found", "so this means", "unjudged", "vague"]
    gold = candidates(*["ED"] * 20, *["RI"] * 20, "RI|ED", "RI|ED", "", "BI|MC|RS")
    assert resolve_labels(texts, gold, 0).tolist() == [ED] * 20 + [RI] * 20 + [ED, RI, -1, -1]
    drawn = Counter(resolve_labels(["text"] * 403, candidates(*["ED"] * 3, *["RI|ED"] * 400), 0).tolist())
    assert drawn.keys() == {RI, ED}
    assert drawn[RI] == pytest.approx(200, abs=30)


@pytest.mark.parametrize(
    ("role", "labels", "distance"),
    [
        ("introduction", "BI BI MC TST", 0),
        ("introduction", "MC", 1),
        ("introduction", "MC BI", 2),
        ("argumentation", "RS ED RI ED", 0),
        ("argumentation", "ED RI IRL RI", 2),
        ("concession", "RS", 1),
        ("conclusion", "CC MC IRL CC", 2),
    ],
)
def test_edit_distance_worked_examples(role, labels, distance):
    assert Pattern(PATTERNS[role]).distance(labels.split()) == distance


def levenshtein(first, second):
    row = list(range(len(second) + 1))
    for at, one in enumerate(first, start=1):
        above, row = row, [at]
        for column, other in enumerate(second):
            row.append(min(above[column] + (one != other), above[column + 1] + 1, row[-1] + 1))
    return row[-1]


@given(
    st.lists(st.tuples(st.sampled_from(["RS", "RI", "RI|ED"]), st.sampled_from(["", "?", "*", "+"])), max_size=3),
    st.lists(st.sampled_from(["RS", "RI", "ED"]), max_size=3),
)
def test_edit_distance_is_that_to_the_nearest_match(slots, labels):
    expression = re.compile("".join(f"(?:{allowed}){times}" for allowed, times in slots))
    sequences = (sequence for size in range(6) for sequence in product(["RS", "RI", "ED"], repeat=size))
    nearest = min(levenshtein(labels, sequence) for sequence in sequences if expression.fullmatch("".join(sequence)))
    assert Pattern(" ".join(map("".join, slots))).distance(labels) == nearest


def tagged(segment, *paragraphs):
    doc = segment("\n\n".join("This is one. " * len(paragraph) for paragraph in paragraphs))
    doc._.discourse = [label for paragraph in paragraphs for label in paragraph]
    return doc


def scored_corpus(segment):
    """An introduction scores 1 + 0.5 a BI, and the body 0.25 an ED and half the introduction's score."""
    shapes = [(backgrounds, examples) for backgrounds in range(1, 5) for examples in range(1, 5)] * 5
    docs = [tagged(segment, ["IRL"], ["BI"] * bi + ["MC"], ["RS"] + ["ED"] * ed) for bi, ed in shapes]
    return docs, [np.array([np.nan, 1 + bi / 2, ed / 4 + (1 + bi / 2) / 2]) for bi, ed in shapes]


def test_dss_lr_finds_each_roles_line_and_follows_its_own_score(segment):
    scorer, new = DssLr(), tagged(segment, ["IRL"], ["BI"] * 6 + ["MC"], ["RS", "ED", "ED"])
    scorer.fit(*scored_corpus(segment))
    counts = np.zeros(9, int)
    counts[[LABEL_INDEX["RS"], LABEL_INDEX["ED"]]] = 1, 2
    assert scorer.describe(new)[1] == (2, "argumentation", [*counts, 0])
    assert scorer.predict(new)[1:] == pytest.approx([4, 2.5])
    assert scorer.predict(new, oracle=np.array([np.nan, 1, 9]))[1:] == pytest.approx([4, 1])


def test_the_envelope_keeps_outliers_out_of_training(segment):
    docs, scores = scored_corpus(segment)
    for essay in scores[:3]:
        essay[2] = 40
    robust, plain = DssLr(), DssLr(contamination=0)
    robust.fit(docs, scores)
    plain.fit(docs, scores)
    assert robust.predict(docs[0])[2] == pytest.approx(1)
    assert plain.predict(docs[0])[2] > 3


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"patterns": {"body": "RS"}}, "the roles are"),
        ({"patterns": {"conclusion": "CC++"}}, "Cannot read"),
        ({"contamination": 0.7}, "share"),
    ],
)
def test_dss_lr_names_a_wrong_setting(settings, message):
    with pytest.raises(EssayError, match=message):
        DssLr(**settings)
