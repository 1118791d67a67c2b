"""Processor time and peak memory of convert and evaluate: python benchmarks/evaluating.py [ESSAYS...] (Unix).

The corpus is the starter corpus, repeated. Give the sizes in rising order, since the peak never falls.
"""

import contextlib
import io
import resource
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import spacy

from spacy_essay.corpus.converting import convert_corpus
from spacy_essay.corpus.record import read_corpus
from spacy_essay.evaluation.running import evaluate
from spacy_essay.evaluation.tables import Table
from spacy_essay.files.writing import write_jsonl

STARTER = Path(__file__).parents[1] / "corpus/starter"


def measure(nlp: spacy.Language, essays: int, folder: Path) -> list[int | str]:
    copies = enumerate(islice(cycle(read_corpus(STARTER)), essays))
    # Twenty essays to a prompt, as in classes; each text differs, so that none counts as a copy.
    records = (r | {"text": f"{r['text']} {n}", "prompt": f"{r['prompt']} {n // 120}"} for n, r in copies)
    write_jsonl(folder / "corpus.jsonl", records)
    started = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()):
        convert_corpus(folder / "corpus.jsonl", folder / "corpus.spacy")
    converted = time.process_time()
    report = evaluate(nlp, folder / "corpus.spacy", by="writer")
    report.save(folder / "figures.html")
    total = time.process_time() - converted
    (model,) = report.figures["models"].values()
    seconds = [converted - started, total, essays / model["essays_per_second"]]
    return [essays, *(f"{each:.1f}" for each in seconds), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024]


def main(sizes: list[int]) -> None:
    nlp = spacy.load("spacy_essay")
    with tempfile.TemporaryDirectory() as folder:
        rows = [measure(nlp, essays, Path(folder)) for essays in sizes]
    print(
        Table("", ["Essays", "`convert`, s", "`evaluate`, s", "Of which the pipeline, s", "Peak MB"], rows).markdown()
    )


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [60, 600, 6000])
