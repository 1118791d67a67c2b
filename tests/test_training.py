import numpy as np
import pytest
import spacy
from conftest import ROOT
from spacy.training.initialize import init_nlp
from spacy.training.loop import train

from spacy_essay.corpus.converting import make_docbin
from spacy_essay.discourse.decoding import decode, fit_temperature, partial_loss
from spacy_essay.encoder.network import Encoder
from spacy_essay.evaluation.metrics import calibration_error
from spacy_essay.evaluation.scorers import label_figures


def out_of_five(record):
    paragraphs = [p | {"score": None if p["score"] is None else 1 + 4 * p["score"]} for p in record["paragraphs"]]
    return record | {"paragraphs": paragraphs, "text": record["text"] + " Zebulonia"}


@pytest.mark.parametrize("start_from", [None, "spacy_essay"])
def test_heads_overfit_save_and_reload(zoos, tmp_path, monkeypatch, start_from):
    records, corpus = [out_of_five(record) for record in zoos[2:7]], tmp_path / "corpus.spacy"
    make_docbin(records).to_disk(corpus)
    encoded, encode = [], Encoder.encode
    monkeypatch.setattr(
        Encoder, "encode", lambda self, texts, *rest: encoded.append(texts[0]) or encode(self, texts, *rest)
    )
    overrides = {
        "paths.train": str(corpus),
        "paths.dev": str(corpus),
        "paths.start_from": start_from,
        "training.max_epochs": 151,
        "training.eval_frequency": 150,
        "training.dropout": 0.0,
        "training.optimizer.learn_rate": 0.003,
    }
    nlp, _ = train(init_nlp(spacy.util.load_config(ROOT / "configs/train.cfg", overrides)), tmp_path)
    assert encoded.count(encoded[-1]) == 1

    reloaded = spacy.load(tmp_path / "model-best")
    assert reloaded.meta["performance"]["discourse_acc"] > 0.95
    assert reloaded.meta["performance"]["paragraph_r"] > 0.9
    gold = [p["score"] for record in records for p in record["paragraphs"] if p["score"]]
    found = [score for record in records for score in reloaded(record["text"])._.paragraph_scores if score]
    assert np.mean(found) == pytest.approx(np.mean(gold), abs=0.3)
    assert "Zebulonia" in nlp.vocab.strings
    assert "Zebulonia" not in (tmp_path / "model-best/vocab/strings.json").read_text(encoding="utf-8")


def test_a_partial_label_pushes_only_against_the_others():
    candidates = np.array([[False, True, True, False], [False] * 4])
    loss, gradient = partial_loss(np.zeros((2, 4)), candidates)
    assert loss == pytest.approx(np.log(2))
    assert gradient.tolist() == [[0.25, -0.25, -0.25, 0.25], [0, 0, 0, 0]]


def test_doubt_between_interpretation_and_evidence_elects_no_third():
    assert decode(np.array([[0, 0, 0.4, 0.25, 0.35, 0, 0, 0, 0]]), np.ones(9)).tolist() == [4]


def test_temperature_undoes_overconfidence():
    # Right three times in four, which is what logits half as far apart would claim.
    logits, gold = np.tile([2 * np.log(3), 0], (4, 1)), np.array([[True, False]] * 3 + [[False, True]])
    assert fit_temperature(logits, gold) == pytest.approx(2, abs=0.05)
    assert calibration_error(np.full(4, 0.9), gold[:, 0]) == pytest.approx(0.15)


def test_partial_labels_are_scored_fairly():
    candidates = np.zeros((3, 9), dtype=bool)
    candidates[0, [3, 4]] = candidates[1, 3] = candidates[2, 1] = True
    figures = label_figures(candidates, np.array([4, 3, 3]), np.ones(3, dtype=bool))
    assert figures["discourse_acc"] == pytest.approx(2 / 3)
    assert figures["discourse_per_type"] == {"MC": {"p": 0, "r": 0, "f": 0}, "RI": {"p": 0.5, "r": 1, "f": 2 / 3}}
