"""Seconds for each doccano command, against a server of its own: python benchmarks/doccano.py DATA [ESSAYS]."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from figures import row

from spacy_essay.corpus.persuade import read_persuade
from spacy_essay.files.writing import write_jsonl

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from doccano_server import Doccano


def main(data: Path, count: int) -> None:
    essays = read_persuade(data)[:count]
    with tempfile.TemporaryDirectory() as folder, Doccano(Path(folder)).running() as doccano:
        login = {"DOCCANO_URL": doccano.url, "DOCCANO_USERNAME": "admin", "DOCCANO_PASSWORD": doccano.password}

        def timed(arguments: str) -> None:
            command, started = [sys.executable, "-m", "spacy_essay", "doccano", *arguments.split()], time.monotonic()
            subprocess.run(command, cwd=folder, env=os.environ | login, check=True, capture_output=True)
            row(arguments, f"{time.monotonic() - started:.1f}")

        write_jsonl(Path(folder, "essays.jsonl"), ({"id": e.id, "text": e.text, "prompt": e.prompt} for e in essays))
        timed("export essays.jsonl -o tasks.jsonl")
        for _ in range(2):
            timed("push tasks.jsonl --project timed --annotator ann1,ann2")
        for desk in (doccano.desk("timed", name) for name in ("ann1", "ann2")):
            for example in desk.examples():
                desk.confirm(example)
        timed("pull --project timed -o corpus.jsonl")
        timed("agreement corpus.jsonl")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 300)
