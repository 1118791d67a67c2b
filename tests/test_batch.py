import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

from conftest import PROMPT, run

from spacy_essay.batch import analyze_essays
from spacy_essay.batch.journal import open_journal
from spacy_essay.batch.pile import piled
from spacy_essay.batch.run import Run
from spacy_essay.files.essay import Essay


def finished(journal):
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{journal}?mode=ro", uri=True)) as database:
        return database.execute("SELECT count(*) FROM essays").fetchone()[0]
    return 0


def test_a_killed_run_goes_on_and_gives_the_same_output(nlp, starter, tmp_path):
    essays = [Essay(f"{r['id']}-{n}", f"{r['text']} Part {n}.", r["prompt"]) for n in range(8) for r in starter]
    rows = ({"id": essay.id, "text": essay.text, "prompt": essay.prompt} for essay in essays)
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    arguments, journal = ["analyze", "in.jsonl", "-o", "out.jsonl", "--jobs", "2"], tmp_path / ".out.jsonl.resume"

    with subprocess.Popen([sys.executable, "-m", "spacy_essay", *arguments], cwd=tmp_path, stdout=-1) as killed:
        while not finished(journal):
            assert killed.poll() is None
            time.sleep(0.01)
        killed.kill()
        # The pipe closes only once the workers have gone too.
        killed.communicate(timeout=60)
    done = finished(journal)
    assert 0 < done < len(essays) and not (tmp_path / "out.jsonl").exists()

    assert f"finished {done} essays" in run(*arguments, cwd=tmp_path).stderr
    records = list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines()))
    assert records == list(analyze_essays(nlp, essays))
    assert {file.name for file in tmp_path.iterdir()} == {"in.jsonl", "out.jsonl"}


def test_only_what_changed_is_analysed_again(nlp, zoos, tmp_path, monkeypatch):
    def left_by_interrupted_run(essays):
        with suppress(KeyboardInterrupt), piled(essays) as pile, open_journal(nlp, tmp_path / "out.csv") as journal:
            run = Run(nlp, pile, journal)
            left = len(run.to_do)
            run.analyze()
            raise KeyboardInterrupt
        return left

    essays = [Essay(record["id"], record["text"], record["prompt"]) for record in zoos[:4]]
    assert left_by_interrupted_run(essays) == 4
    assert left_by_interrupted_run(essays) == 0
    essays[0].text += " More."
    essays[1].prompt = PROMPT
    assert left_by_interrupted_run(essays) == 2
    monkeypatch.setattr(nlp.get_pipe("paragraph_scorer"), "expected", ["concession"])
    assert left_by_interrupted_run(essays) == 4
