import pytest
import spacy
from conftest import ESSAY, PROMPT, ROOT, STRANGER, prompted

from spacy_essay import EssayError, analyze, screen
from spacy_essay.corpus.gold import gold_doc
from spacy_essay.corpus.reader import make_example
from spacy_essay.corpus.record import read_corpus


def read(nlp, records):
    return screen(nlp, nlp.pipe(prompted(nlp, record["text"], record["prompt"]) for record in records))


def codes(doc):
    about_relevance = ("off-topic", "prompt-may-be-wrong", "paragraph-drifts")
    return [item["code"] for item in doc._.feedback if item["code"] in about_relevance]


def test_one_essay_is_judged_alone(nlp):
    on, off = nlp(prompted(nlp, ESSAY)), nlp(prompted(nlp, STRANGER))
    assert (on._.off_topic, off._.off_topic) == (False, True)
    assert 0 <= off._.relevance < 0.5 < on._.relevance <= 1
    assert codes(off) == ["off-topic"]
    assert screen(nlp, [off])[0]._.relevance == nlp(prompted(nlp, STRANGER))._.relevance


def test_mixed_prompts_are_screened_apart(nlp, starter, zoos):
    docs = read(nlp, starter)
    assert {doc._.cohort_size for doc in docs} == {10}
    flagged = [record["off_topic"] for record, doc in zip(starter, docs, strict=True) if doc._.off_topic]
    assert all(flagged)
    assert len(flagged) >= 5
    assert [d._.relevance for d, r in zip(docs, starter, strict=True) if r in zoos] == [
        d._.relevance for d in read(nlp, zoos)
    ]


def test_order_duplicates_and_the_prompts_spelling_change_nothing(nlp, zoos):
    expected = [doc._.relevance for doc in read(nlp, zoos)]
    copies = [
        zoos[-1] | {"text": zoos[-1]["text"].replace("\n\n", "\n"), "prompt": f" {zoos[0]['prompt'].upper()}"}
    ] * 30
    docs = read(nlp, zoos[::-1] + copies)
    assert [doc._.relevance for doc in docs] == expected[::-1] + expected[-1:] * 30
    assert docs[0]._.cohort_size == 10


def test_a_class_under_the_wrong_prompt_is_told_so(nlp, zoos):
    docs = analyze([record["text"] for record in zoos if not record["off_topic"]], PROMPT, nlp=nlp)
    assert all(doc._.off_topic and doc._.prompt_doubtful and codes(doc) == ["prompt-may-be-wrong"] for doc in docs)


@pytest.mark.parametrize(
    "answer", ["zoos are crule let the animels go", "No. Cages are mean.", "I agree.", "i dont no"]
)
def test_a_weak_short_answer_is_not_flagged(nlp, zoos, answer):
    docs = analyze([answer, *(record["text"] for record in zoos)], zoos[0]["prompt"], nlp=nlp)
    assert docs[0]._.off_topic is False
    assert analyze(answer, zoos[0]["prompt"], nlp=nlp)[0]._.off_topic is False


@pytest.mark.parametrize("prompt", ["Essay 2", "Assignment, first draft", "Write about anything you like.", "?"])
def test_a_prompt_without_a_subject_flags_nobody(nlp, zoos, prompt):
    texts = [record["text"] for record in zoos if not record["off_topic"]]
    assert not any(doc._.off_topic for doc in analyze(texts, prompt, nlp=nlp) + analyze(STRANGER, prompt, nlp=nlp))


def test_pasting_the_prompt_neither_hides_a_stranger_nor_harms_an_answer(nlp, zoos):
    prompt, texts = zoos[0]["prompt"], [record["text"] for record in zoos if not record["off_topic"]]
    stuffed = f"{prompt}\n\n{STRANGER.replace(', ', ' zoos, ')}"
    docs = analyze([stuffed, f"{prompt}\n\n{texts[0]}", *texts[1:]], prompt, nlp=nlp)
    assert [doc._.off_topic for doc in docs] == [True] + [False] * len(texts)


def test_a_drifting_paragraph_is_marked(nlp):
    drift = " ".join(STRANGER.split("\n\n")[:2])
    doc = nlp(prompted(nlp, ESSAY.replace("In conclusion", f"{drift}\n\nIn conclusion")))
    assert doc._.off_topic is False
    assert [(item["code"], doc.text[item["start"] : item["end"]]) for item in doc._.feedback] == [
        ("paragraph-drifts", drift)
    ]
    assert doc._.drifting_paragraphs == [4]


def test_screen_notices_a_prompt_set_afterwards(nlp):
    doc = nlp(STRANGER)
    doc._.prompt = PROMPT
    assert codes(screen(nlp, [doc])[0]) == ["off-topic"]


def test_screen_needs_analysed_docs(nlp):
    assert screen(nlp, []) == []
    with pytest.raises(EssayError, match="run them through the pipeline"):
        screen(nlp, [prompted(nlp, ESSAY)])


def test_relevance_is_learned_from_a_corpus(zoos):
    own = spacy.load("spacy_essay")
    examples = [
        make_example(own, gold_doc(own, record)) for record in read_corpus(ROOT / "corpus/prompts/classes.jsonl")
    ]
    pipe = own.get_pipe("prompt_relevance")
    shipped = pipe.to_bytes()
    pipe.initialize(lambda: examples, nlp=own, start_from=None)
    assert pipe.to_bytes() != shipped
    assert min(read(own, zoos), key=lambda doc: doc._.relevance).text == next(r["text"] for r in zoos if r["off_topic"])
