"""The plugin in docs/plugins.md, built as a distribution of its own and found only through its entry points."""

import os
import re
import zipfile

import pytest
import spacy
import srsly
from confection import Config
from conftest import PROMPT, ROOT, STRANGER, run

from spacy_essay.corpus.converting import make_docbin

BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/plugins.md").read_text(encoding="utf-8"), re.DOTALL))


def succeed(*arguments, **options):
    result = run(*arguments, **options)
    assert result.returncode == 0, result.stdout + result.stderr


def install_plugin(folder):
    (folder / "essay_extras").mkdir(parents=True)
    (folder / "essay_extras/__init__.py").write_text(BLOCKS["py"])
    (folder / "pyproject.toml").write_text(BLOCKS["toml"])
    succeed("build", "-t", "wheel", module="hatchling", cwd=folder)
    with zipfile.ZipFile(next(folder.glob("dist/*.whl"))) as wheel:
        wheel.extractall(folder / "installed")
    return folder / "installed"


def test_the_documented_plugin_trains_and_loads(tmp_path, monkeypatch, starter):
    pytest.importorskip("hatchling")
    monkeypatch.setenv("PYTHONPATH", str(install_plugin(tmp_path / "plugin")), prepend=os.pathsep)
    config = spacy.util.load_config(ROOT / "configs/paper.cfg")
    for name, block in re.findall(r"^\[(.*?)\]\n(.*?)(?=^\[|\Z)", BLOCKS["ini"], re.DOTALL | re.MULTILINE):
        parent, _, key = name.rpartition(".")
        spacy.util.dot_to_object(config, parent)[key] = Config().from_str(f"[block]\n{block}")["block"]
    method = config["components"]["discourse_tagger"]["method"]
    del method["features"]["lexical"], method["features"]["syntactic"]
    config["nlp"]["pipeline"].remove("topic_words")
    config["components"]["prompt_relevance"]["method"].update(spelling=False, lemmas=False)
    config.to_disk(tmp_path / "extras.cfg")
    make_docbin(starter[::3]).to_disk(tmp_path / "corpus.spacy")
    paths = ["--paths.train", "corpus.spacy", "--paths.dev", "corpus.spacy"]
    succeed("train", "extras.cfg", "-o", "trained", *paths, module="spacy", cwd=tmp_path)

    own = next(record for record in starter[1::3] if record["id"].startswith("school-start"))
    essays = [{"id": "own", "text": own["text"]}, {"id": "stranger", "text": STRANGER}]
    srsly.write_jsonl(tmp_path / "essays.jsonl", essays)
    options = ["--model", "trained/model-best", "--prompt", PROMPT, "-o", "results.jsonl"]
    succeed("analyze", "essays.jsonl", *options, cwd=tmp_path)
    first, second = srsly.read_jsonl(tmp_path / "results.jsonl")
    assert (first["off_topic"], second["off_topic"]) == (False, True)
    assert first["sentences"][-1]["label"] == "CC"
    assert b"Logistic on marks, structural" in (tmp_path / "trained/model-best/discourse_tagger/method").read_bytes()
    assert "essay_extras.Logistic.v1" not in spacy.registry.misc
