import csv
import shutil
import tarfile

import pytest
import spacy
import srsly
from conftest import ESSAY, PROMPT, ROOT, STRANGER, run

from spacy_essay import analyze
from spacy_essay.components.storage import SHIPPED_PATH
from spacy_essay.corpus.provenance import trained_on


@pytest.fixture
def project(tmp_path):
    assert run("new-project", tmp_path).returncode == 0
    assert (tmp_path / "project.yml").read_bytes() == (ROOT / "project.yml").read_bytes(), "install the package again"
    return tmp_path


@pytest.fixture
def adapt_extra():
    for extra in ("torch", "transformers", "onnx", "gensim"):
        pytest.importorskip(extra, reason="needs the adapt extra")


def lead_over_baseline(path, figure):
    figures = srsly.read_json(path)
    (model,) = figures["models"].values()
    found, baseline = (part["discourse"]["overall"][figure]["value"] for part in (model, figures["baselines"]))
    return found - baseline


def run_workflow(project, *arguments):
    result = run("project", "run", *arguments, module="spacy", cwd=project)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_all_trains_evaluates_and_packages_then_skips(project, zoos):
    run_workflow(project, "all")
    assert lead_over_baseline(project / "metrics/custom.json", "accuracy") > 0.3
    (archive,) = project.glob("packages/*/dist/*.tar.gz")
    with tarfile.open(archive) as package:
        package.extractall(project / "unpacked", filter="data")
    packaged = next(project.glob("unpacked/*/*/*/config.cfg")).parent
    assert "MC" in spacy.load(packaged)(ESSAY)._.discourse
    assert srsly.read_json(packaged / "meta.json")["requirements"].count("spacy-essay>=0.1") == 1

    assert run_workflow(project, "all").count("nothing changed") == 4

    srsly.write_jsonl(project / "my essays.jsonl", zoos)
    assert "train.spacy: 6 essays" in run_workflow(project, "convert", ".", "--vars.corpus", "my essays.jsonl")


def test_a_folder_in_use_is_not_made_a_project(tmp_path):
    (tmp_path / "project.yml").write_text("mine")
    assert "not empty" in run("new-project", tmp_path).stderr
    assert (tmp_path / "project.yml").read_text() == "mine"


def test_original_trains_a_pipeline_that_has_none_of_the_shipped_weights(adapt_extra, project):
    run_workflow(project, "original")
    assert lead_over_baseline(project / "metrics/original.json", "accuracy") > 0.25
    trained = project / "training/original/model-best"
    weights = [file.relative_to(SHIPPED_PATH) for file in SHIPPED_PATH.glob("*_*/*") if file.name != "cfg"]
    assert len(weights) == 6
    assert all((trained / file).read_bytes() != (SHIPPED_PATH / file).read_bytes() for file in weights)
    assert len(trained_on(srsly.read_json(trained / "meta.json"))) == 42
    on, off = analyze([ESSAY, STRANGER], PROMPT, nlp=spacy.load(trained))
    assert (on._.off_topic, off._.off_topic) == (False, True)


def write_as_persuade(path, records):
    kinds = {"BI": "Lead", "MC": "Position", "RS": "Claim", "CS": "Counterclaim", "CC": "Concluding Statement"}
    kinds |= {"RI": "Evidence", "ED": "Evidence"}
    ratings = {"strong": "Effective", "weak": "Ineffective"}
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        header = (
            "essay_id_comp full_text assignment discourse_start discourse_text discourse_type discourse_effectiveness"
        )
        writer.writerow(header.split())
        for record in records:
            essay, rating = (
                [record["id"], record["text"], record["prompt"]],
                ratings.get(record["meta"]["writer"], "Adequate"),
            )
            for s in record["sentences"]:
                writer.writerow(
                    [*essay, s["start"], record["text"][s["start"] : s["end"]], kinds.get(s["label"], ""), rating]
                )


def test_release_builds_a_pipeline_from_nothing(adapt_extra, project, starter):
    (project / "data").mkdir()
    write_as_persuade(project / "data/persuade.csv", starter)
    ids = [record["id"] for record in starter]
    srsly.write_json(project / "corpus/persuade-split.json", {"dev": ids[::10], "test": ids[1::10]})
    run_workflow(project, "release", ".", "--vars.epochs", "3", "--vars.release_steps", "500")
    assert lead_over_baseline(project / "metrics/release.json", "macro_f1") > 0.2
    assert spacy.load(project / "spacy_essay/model")(ESSAY)._.discourse

    shutil.rmtree(project / "spacy_essay")
    network = project / "training/encoder/network.onnx"
    trained = network.read_bytes()
    network.unlink()
    assert "Step" not in run_workflow(project, "adapt-encoder", ".", "--vars.epochs", "3")
    assert network.read_bytes() == trained
