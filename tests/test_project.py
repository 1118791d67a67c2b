import csv
import shutil
import tarfile

import pytest
import spacy
import srsly
from conftest import ESSAY, ROOT, run


@pytest.fixture
def project(tmp_path):
    shutil.copy(ROOT / "project.yml", tmp_path)
    for folder in ("configs", "corpus", "scripts"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    return tmp_path


def run_workflow(project, *arguments):
    result = run("project", "run", *arguments, module="spacy", cwd=project)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_all_trains_evaluates_and_packages_then_skips(project, zoos):
    run_workflow(project, "all")
    figures = srsly.read_json(project / "metrics/custom.json")
    assert figures["discourse_acc"] > figures["baselines"]["discourse_acc"] + 0.3
    (archive,) = project.glob("packages/*/dist/*.tar.gz")
    with tarfile.open(archive) as package:
        package.extractall(project / "unpacked", filter="data")
    packaged = next(project.glob("unpacked/*/*/*/config.cfg")).parent
    assert "MC" in spacy.load(packaged)(ESSAY)._.discourse
    assert srsly.read_json(packaged / "meta.json")["requirements"].count("spacy-essay>=0.1") == 1

    assert run_workflow(project, "all").count("nothing changed") == 4

    srsly.write_jsonl(project / "my essays.jsonl", zoos)
    assert "train.spacy: 6 essays" in run_workflow(project, "convert", ".", "--vars.corpus", "my essays.jsonl")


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


def test_release_builds_a_pipeline_from_nothing(project, starter):
    for extra in ("torch", "transformers", "onnx"):
        pytest.importorskip(extra, reason="needs the adapt extra")
    (project / "data").mkdir()
    write_as_persuade(project / "data/persuade.csv", starter)
    ids = [record["id"] for record in starter]
    srsly.write_json(project / "corpus/persuade-split.json", {"dev": ids[::10], "test": ids[1::10]})
    run_workflow(project, "release", ".", "--vars.epochs", "3", "--vars.release_steps", "100")
    figures = srsly.read_json(project / "metrics/release.json")
    assert figures["discourse_macro_f"] > figures["baselines"]["discourse_macro_f"] + 0.2
    assert spacy.load(project / "spacy_essay/model")(ESSAY)._.discourse

    shutil.rmtree(project / "spacy_essay")
    network = project / "training/encoder/network.onnx"
    trained = network.read_bytes()
    network.unlink()
    assert "Step" not in run_workflow(project, "adapt-encoder", ".", "--vars.epochs", "3")
    assert network.read_bytes() == trained
