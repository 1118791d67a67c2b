import json
import pickle
import subprocess
import sys
from importlib.metadata import distribution

import pytest
import spacy
import srsly
from conftest import ESSAY, PROMPT, STRANGER, prompted, run
from spacy.tokens import DocBin

import spacy_essay
from spacy_essay import EssayError, to_record
from spacy_essay.labels import LABELS


def test_an_essay_is_read_in_full(nlp):
    doc = nlp(prompted(nlp, ESSAY))
    assert doc.text == ESSAY
    labels = {span.text.split()[0]: span.label_ for span in reversed(doc.spans["discourse"])}
    assert [labels[word] for word in ("Every", "I", "The", "This", "Some", "In")] == [
        "BI",
        "MC",
        "RS",
        "RI",
        "CS",
        "CC",
    ]
    assert doc._.discourse == [span.label_ for span in doc.spans["discourse"]]
    assert all(0 < score <= 1 for score in doc.spans["discourse"].attrs["scores"])
    roles = [span.label_ for span in doc.spans["paragraphs"]]
    assert roles == ["other", "introduction", "argumentation", "concession", "conclusion"]
    assert doc._.paragraph_scores[0] is None
    assert all(0 < score < 1 for score in doc._.paragraph_scores[1:])
    assert (doc._.off_topic, doc._.feedback, doc._.structure_missing) == (False, [], [])


def test_all_nine_labels_are_used(nlp, starter):
    assert {label for doc in nlp.pipe(record["text"] for record in starter) for label in doc._.discourse} == set(LABELS)


def test_without_a_prompt_relevance_is_none(nlp):
    for doc in (nlp(ESSAY), nlp(prompted(nlp, ESSAY, " "))):
        assert (doc._.relevance, doc._.off_topic) == (None, None)
        assert doc._.discourse


@pytest.mark.parametrize("text", ["", " \n ", "?", "\u200b", "Yes", "😀 你好", "the " * 3000])
@pytest.mark.parametrize("prompt", [PROMPT, "?"])
def test_odd_texts_give_valid_records(nlp, text, prompt):
    record = to_record(nlp, spacy_essay.analyze([text, ESSAY, STRANGER], prompt, nlp=nlp)[0])
    assert json.loads(json.dumps(record, allow_nan=False)) == record
    assert not record["off_topic"]


def test_input_past_the_limits_is_refused(nlp):
    with pytest.raises(EssayError, match="100,000"):
        nlp("word " * 20_001)
    with pytest.raises(EssayError, match="20,000"):
        nlp(prompted(nlp, ESSAY, "word " * 4001))


@pytest.mark.parametrize("options", [{"batch_size": 3}, {"n_process": 2, "batch_size": 2}])
def test_a_result_does_not_depend_on_the_batch(nlp, zoos, options):
    def docs():
        return [prompted(nlp, record["text"], record["prompt"]) for record in zoos]

    alone, together = [nlp(doc) for doc in docs()], list(nlp.pipe(docs(), **options))
    assert [to_record(nlp, doc) for doc in together] == [to_record(nlp, doc) for doc in alone]
    assert [d._.relevance for d in spacy_essay.screen(nlp, together)] == [
        d._.relevance for d in spacy_essay.screen(nlp, alone)
    ]


def test_docs_survive_a_docbin_and_can_be_screened_afterwards(nlp, zoos):
    docs = list(nlp.pipe(prompted(nlp, record["text"], record["prompt"]) for record in zoos))
    restored = list(DocBin().from_bytes(DocBin(docs=docs, store_user_data=True).to_bytes()).get_docs(nlp.vocab))
    for group in (docs, restored):
        spacy_essay.screen(nlp, group)
    assert [to_record(nlp, doc) for doc in restored] == [to_record(nlp, doc) for doc in docs]


def test_a_pipeline_survives_disk_bytes_and_a_spawned_process(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    from_bytes = spacy.util.load_model_from_config(nlp.config, meta=nlp.meta).from_bytes(nlp.to_bytes())
    expected = to_record(nlp, nlp(prompted(nlp, ESSAY)))
    for copy in (spacy.load(tmp_path), from_bytes, pickle.loads(pickle.dumps(nlp))):
        assert to_record(copy, copy(prompted(copy, ESSAY))) == expected


@pytest.mark.parametrize(
    ("component", "change", "message"),
    [
        ("topic_words", {"format": 2}, "format 2"),
        ("discourse_tagger", {"encoder": "other"}, "trained on encoder other"),
    ],
)
def test_foreign_weights_are_refused(nlp, tmp_path, component, change, message):
    nlp.to_disk(tmp_path)
    cfg = tmp_path / component / "cfg"
    srsly.write_json(cfg, srsly.read_json(cfg) | change)
    with pytest.raises(EssayError, match=message):
        spacy.load(tmp_path)(ESSAY)


def test_components_added_by_name_take_the_shipped_weights(nlp):
    own = spacy.blank("en")
    for name in nlp.pipe_names:
        own.add_pipe(name)
    with pytest.raises(EssayError, match="initialize"):
        own(ESSAY)
    own.initialize()
    assert own(ESSAY)._.paragraph_scores == nlp(ESSAY)._.paragraph_scores


def test_a_missing_component_is_named():
    with pytest.raises(EssayError, match="needs essay_segmenter and essay_encoder"):
        spacy.load("spacy_essay", exclude=["essay_encoder"])(ESSAY)


@pytest.mark.filterwarnings("ignore:.*W113")
def test_components_work_after_a_parser(nlp, tmp_path):
    own = pytest.importorskip("en_core_web_sm").load()
    parsed = [sentence.text for sentence in own(ESSAY).sents]
    for name in nlp.pipe_names:
        own.add_pipe(name, source=nlp)
    own.to_disk(tmp_path)
    for pipeline in (own, spacy.load(tmp_path)):
        (doc,) = spacy_essay.analyze([ESSAY], PROMPT, nlp=pipeline)
        assert [sentence.text for sentence in doc.sents] == parsed
        assert doc._.discourse == nlp(ESSAY)._.discourse
        assert doc._.off_topic is False
    glued = own("It has no stop .All day long.")
    assert [span.text for span in glued.spans["discourse"]] == [
        "It has no stop",
        ".All day long.",
    ]


def test_every_entry_point_loads():
    entry_points = distribution("spacy-essay").entry_points
    assert len(entry_points) > 10
    assert all(entry_point.load() for entry_point in entry_points)


def test_analysing_imports_no_training_library():
    program = (
        "import spacy_essay, sys; sys.modules['torch'] = None; spacy_essay.analyze(['Hello there.'], 'Hello');"
        "print([name for name in ('gensim', 'sklearn', 'transformers') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


def test_spacy_info_knows_the_pipeline():
    assert "CC BY-NC-SA 4.0" in run("info", "spacy_essay", module="spacy").stdout
