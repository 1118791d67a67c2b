"""Time and memory of each step of `spacy project run all`: python benchmarks/training.py DATA [ESSAYS...] (Linux)."""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from figures import row

from spacy_essay.corpus.persuade import persuade_records, read_persuade
from spacy_essay.files.writing import write_jsonl

STEPS = ("convert", "train", "evaluate", "package")


def measure(step: str, project: Path) -> tuple[float, int]:
    """Seconds, and the peak megabytes of its largest process."""
    command = [sys.executable, "-m", "spacy", "project", "run", step, str(project), "--vars.corpus", "essays.jsonl"]
    started = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        raise SystemExit(f"{step} failed")
    return time.perf_counter() - started, usage.ru_maxrss // 1024


def main(data: Path, sizes: list[int]) -> None:
    essays = read_persuade(data)
    row("Essays", *STEPS, "Peak MB")
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            project = Path(folder, "project")
            subprocess.run(
                [sys.executable, "-m", "spacy_essay", "new-project", project], check=True, capture_output=True
            )
            write_jsonl(project / "essays.jsonl", persuade_records(random.Random(0).sample(essays, size)))
            seconds, peaks = zip(*(measure(step, project) for step in STEPS), strict=True)
        row(f"{size:,}", *(f"{each:.0f} s" for each in seconds), max(peaks))


if __name__ == "__main__":
    main(Path(sys.argv[1]), [int(size) for size in sys.argv[2:]] or [100, 1000, 4000])
