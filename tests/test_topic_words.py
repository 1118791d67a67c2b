import pytest
import spacy
from conftest import STRANGER
from spacy.training import Example

from spacy_essay import EssayError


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
