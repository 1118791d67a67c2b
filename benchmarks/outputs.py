"""Processor time to write each output, and to use the report in Chromium: python benchmarks/outputs.py [ESSAYS...]."""

import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path

from figures import row
from playwright.sync_api import Browser, sync_playwright

import spacy_essay
from spacy_essay.corpus.record import Record, read_corpus
from spacy_essay.files.output import SUFFIXES

PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def analysed_starter() -> list[Record]:
    nlp, records = spacy_essay.load(), []
    for file in sorted(Path(__file__).parents[1].glob("corpus/starter/*.jsonl")):
        essays = list(read_corpus(file))
        docs = spacy_essay.analyze([essay["text"] for essay in essays], essays[0]["prompt"], nlp=nlp)
        records += [spacy_essay.to_record(nlp, doc) for doc in docs]
    return records


def writing(write: Callable[..., object], path: Path, records: list[Record]) -> str:
    started = time.process_time()
    write(path, records)
    seconds = time.process_time() - started
    size = sum(file.stat().st_size for file in (path.iterdir() if path.is_dir() else [path]))
    return f"{seconds:.2f} s, {size / 1e6:.1f} MB"


def using(browser: Browser, report: Path) -> list[str]:
    """Time on the page's main thread, to the next paint."""
    page = browser.new_page()
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    steps = [
        partial(page.goto, report.as_uri(), timeout=0),
        partial(page.evaluate, "document.querySelector('#list thead button').click()"),
        partial(page.evaluate, "[...document.querySelectorAll('#list tbody a')].pop().click()"),
    ]
    times, before = [], 0.0
    for step in steps:
        step()
        page.evaluate(PAINTED)
        metrics = {metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]}
        times.append(f"{metrics['TaskDuration'] - before:.2f} s")
        before = metrics["TaskDuration"]
    page.close()
    return times


def main(sizes: list[int]) -> None:
    starter = analysed_starter()
    row("Essays", *SUFFIXES, "Handouts", "Open the report", "Sort", "Go to an essay")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for size in sizes:
            records = [record | {"id": f"e{at}"} for at, record in zip(range(size), cycle(starter))]
            with tempfile.TemporaryDirectory() as folder:
                out = Path(folder, "out")
                written = [writing(spacy_essay.write_results, out.with_suffix(suffix), records) for suffix in SUFFIXES]
                handouts = writing(spacy_essay.write_handouts, out, records)
                row(f"{size:,}", *written, handouts, *using(browser, out.with_suffix(".html")))


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [30, 1_000, 5_000])
