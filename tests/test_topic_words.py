import numpy as np
import pytest
import spacy
from conftest import STRANGER
from spacy.training import Example

from spacy_essay import EssayError
from spacy_essay.topics.forms import WordForms
from spacy_essay.topics.lda import LdaTopicWords, share_out


def test_a_subject_that_training_never_touched_leads(nlp):
    pairs = nlp(STRANGER)._.topic_words
    words, weights = zip(*pairs, strict=True)
    assert set(words[:2]) == {"bread", "flour"}
    assert list(weights) == sorted(weights, reverse=True)
    assert len(set(words)) == len(words) <= 30
    assert all(word in STRANGER.lower() for word in words)


def test_masks_and_function_words_are_no_topic(nlp):
    doc = nlp("@CAPS1 and Generic_Name dont like the volcano, because volcanos erupt.")
    assert {word for word, _ in doc._.topic_words} <= {"volcano", "volcanos", "erupt", "like"}


def test_topics_are_learned_from_a_corpus(starter, zoos):
    own = spacy.blank("en")
    pipe = own.add_pipe("topic_words", config={"method": {"topics": 6, "words": 10}})
    examples = [Example.from_dict(own.make_doc(record["text"]), {}) for record in starter]
    with pytest.raises(EssayError, match="at least 10"):
        pipe.initialize(lambda: examples[:1], start_from=None)
    pipe.initialize(lambda: examples, start_from=None)
    words = [word for word, _ in own(zoos[0]["text"])._.topic_words]
    assert len(words) <= 10
    assert {"zoo", "zoos"} & set(words[:3])


def two_topics(**settings):
    method = LdaTopicWords(topics=2, **settings)
    method.rows = {"zoo": 0, "lion": 1, "cage": 2, "bread": 3, "flour": 4}
    method.word_given_topic = np.array([[0.5, 0], [0.3, 0], [0.2, 0], [0, 0.9], [0, 0.1], [1, 1]], dtype="f") + 1e-9
    method.rarity = np.ones(6)
    return method


@pytest.mark.parametrize(
    ("ranking", "expected"),
    [
        # The topics hold 4.1 and 2.1 of the words, alpha included, so of two words each gives one.
        ("paper", {"lion": 0.3 * 4.1, "flour": 0.1 * 2.1}),
        ("vocabulary", {"zoo": 0.5 * 4.1, "bread": 0.9 * 2.1}),
        ("updated", {"cage": (0.2 + 3 / 4) * 4.1, "flour": (0.1 + 2 / 2) * 2.1}),
        ("salience", {"cage": 3, "flour": 2}),
    ],
)
def test_rankings(ranking, expected):
    pairs = two_topics(words=2, ranking=ranking)(spacy.blank("en")("A cage, a cage, a cage, a lion, flour and flour."))
    assert pairs == [(word, pytest.approx(w / sum(expected.values()), abs=1e-3)) for word, w in expected.items()]


def test_the_papers_ranking_puts_unknown_words_last():
    doc = spacy.blank("en")("Okapi, okapi, okapi in a cage.")
    assert [two_topics(words=1, ranking=ranking)(doc)[0][0] for ranking in ("paper", "updated")] == ["cage", "okapi"]


def test_topics_share_the_words_in_proportion():
    # Six words at 3:2:1. The second topic's best is the first's too.
    merits = np.array([[9, 8, 7, 1, 1, 1, 1], [9, 1, 1, 8, 7, 1, 1], [1, 1, 1, 1, 1, 8, 9]]).T
    assert share_out(merits, np.array([0.3, 0.2, 0.1]), 6, refill=False).tolist() == [0, 1, 2, 3, 6]
    assert share_out(merits, np.array([0.3, 0.2, 0.1]), 6, refill=True).tolist() == [0, 1, 2, 3, 4, 6]


def test_spelling_and_lemmas():
    doc = spacy.blank("en")("NASA studied planets becuase an elephnat is studied.")
    assert WordForms().words(doc) == ["nasa", "studied", "planets", "becuase", "elephnat", "studied"]
    assert WordForms(spelling=True).counts(doc) == {"nasa": 1, "studied": 2, "planets": 1, "elephant": 1}
    assert WordForms(lemmas=True).words(doc)[1:3] == ["study", "planet"]
    assert dict(two_topics(spelling=True, lemmas=True)(spacy.blank("en")("The lionns."))) == {"lion": 1}


def test_bad_settings_are_refused():
    with pytest.raises(EssayError, match="one of salience, paper"):
        LdaTopicWords(ranking="best")
    with pytest.raises(EssayError, match="above 0"):
        LdaTopicWords(words=0)
