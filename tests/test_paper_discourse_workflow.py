import shutil

import pytest
import spacy
import srsly
from conftest import ESSAY, ROOT, run

from spacy_essay.corpus.converting import make_docbin


def test_the_workflow_gives_the_papers_tables_for_another_corpus(tmp_path, starter):
    for needed in ("xgboost", "gensim", "en_core_web_sm"):
        pytest.importorskip(needed)
    shutil.copy(ROOT / "project.yml", tmp_path)
    for folder in ("configs", "scripts"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    config = spacy.util.load_config(ROOT / "configs/paper.cfg", {"components.discourse_tagger.method.folds": 2})
    config["nlp"]["pipeline"] = ["essay_segmenter", "discourse_tagger", "paragraph_scorer"]
    config.to_disk(tmp_path / "configs/paper.cfg")
    (tmp_path / "corpus").mkdir()
    for part, records in (("train", starter[:20]), ("dev", starter[20:22]), ("test", starter[30:35])):
        make_docbin(records).to_disk(tmp_path / f"corpus/{part}.spacy")

    settings = {"paper_corpus": "corpus", "background": "", "paper_essays": 14, "spancat_steps": 2}
    options = [word for name, value in settings.items() for word in (f"--vars.{name}", value)]
    result = run("project", "run", "paper-discourse", ".", *options, module="spacy", cwd=tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr

    assert all(name in result.stdout for name in ("spancat_singlelabel", "syntactic alone", "DSS-LR", "Length alone"))
    figures = srsly.read_json(tmp_path / "metrics/paper/discourse.json")
    accuracy = {name: model["discourse"]["overall"]["accuracy"]["value"] for name, model in figures["models"].items()}
    oracle = next(value for name, value in accuracy.items() if name.startswith("Oracle"))
    assert oracle > accuracy["Random forest"] > accuracy["Forest, syntactic alone"]
    assert min(accuracy["XGBoost"], accuracy["SVM"]) > figures["baselines"]["discourse"]["overall"]["accuracy"]["value"]
    assert spacy.load(tmp_path / "training/paper")(ESSAY)._.discourse[-1] == "CC"
