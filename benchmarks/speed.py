"""Speed and memory beside peers, on the same cores: python benchmarks/speed.py DATA [--only SECTION...] (Linux).

DATA holds PERSUADE. It needs en_core_web_sm, sentence-transformers and psutil.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import psutil
import spacy
from figures import row
from threadpoolctl import threadpool_limits

from spacy_essay import Analyzer, screen
from spacy_essay.corpus.persuade import read_persuade, split_persuade
from spacy_essay.pipeline import prompted
from spacy_essay.segmentation import segment

Essays = list[tuple[str, str]]
COMMAND = [sys.executable, "-m", "spacy_essay"]
ANALYZE = [*COMMAND, "analyze", "in.csv", "-o", "out.jsonl"]
PEER_PROGRAM = (
    "import csv, spacy; "
    "list(spacy.load('en_core_web_sm').pipe(row['text'] for row in csv.DictReader(open('in.csv', newline=''))))"
)


def one_core(essays: Essays) -> None:
    """Essays a processor-second, each batch new to every pipeline."""
    from sentence_transformers import SentenceTransformer

    ours, peer = spacy.load("spacy_essay"), spacy.load("en_core_web_sm")
    embedder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    sentences = {text: [text[slice(*s)] for paragraph in segment(text) for s in paragraph] for text, _ in essays[::4]}
    runs: dict[str, Callable[[Essays], object]] = {
        "spacy_essay, with screen": lambda part: screen(ours, ours.pipe(prompted(ours, *essay) for essay in part)),
        "en_core_web_sm": lambda part: list(peer.pipe((text for text, _ in part), batch_size=16)),
        "sentence-transformers": lambda part: embedder.encode([s for text, _ in part for s in sentences[text]]),
    }
    parts = [essays[first::16] for first in (0, 4, 8, 12)]
    with _pinned(), threadpool_limits(1):
        rounds = [[len(p) / _seconds(partial(run, p), time.process_time) for run in runs.values()] for p in parts][1:]
    for at, name in enumerate(runs):
        row(name, median(rates[at] for rates in rounds), median(rates[0] / rates[at] for rates in rounds))


def two_cores(essays: Essays) -> None:
    """Seconds on one core, on two, and their ratio, each the median of five rounds; then the range of the ratio."""
    many, nlp = list(_distinct(essays, 2000)), spacy.load("spacy_essay")

    def piped(part: Essays, processes: int = 1) -> None:
        screen(nlp, nlp.pipe((prompted(nlp, *essay) for essay in part), n_process=processes))

    def forked(*jobs: tuple[Essays, int]) -> float:
        """Each in a new process, so that no round finds its caches and memory ready."""
        children = [get_context("fork").Process(target=piped, args=job) for job in jobs]
        return _seconds(lambda: [child.start() for child in children] + [child.join() for child in children])

    piped(many[:20])
    rounds = []
    with _folder(many) as folder:
        for _ in range(5):
            with _pinned():
                pinned = _run(folder, *ANALYZE)[0]
            both = _run(folder, *ANALYZE)[0]
            two, one, apart = forked((many, 2)), forked((many, 1)), forked((many[::2], 1), (many[1::2], 1))
            rounds.append([(pinned, both), (one, two), (one, apart)])
    names = "analyze", "nlp.pipe(n_process=2)", "Two processes that exchange nothing"
    for name, pairs in zip(names, zip(*rounds, strict=True), strict=True):
        gains = sorted(one / two for one, two in pairs)
        row(name, *map(median, zip(*pairs, strict=True)), median(gains), f"{gains[0]:.2f} to {gains[-1]:.2f}")


def start(essays: Essays) -> None:
    """Seconds from the start of the process: ours, the peer's, and their ratio."""
    with _folder(essays[:30]) as folder:
        for name, ours, peer in (
            ("30 essays to HTML", ["analyze", "in.csv", "-o", "out.html"], PEER_PROGRAM),
            ("--help", ["--help"], "import spacy"),
        ):
            rounds = [
                [_run(folder, *c)[0] for c in ([*COMMAND, *ours], [sys.executable, "-c", peer])] for _ in range(5)
            ]
            first, second = map(median, zip(*rounds, strict=True))
            row(name, first, second, first / second)


def length(essays: Essays) -> None:
    """Milliseconds for a usual essay, for one made of several, and their ratio."""
    nlp, texts, prompt = spacy.load("spacy_essay"), [text for text, _ in essays[:300]], essays[0][1]

    def each(texts: list[str]) -> float:
        return 1000 * _seconds(lambda: [nlp(prompted(nlp, t, prompt)) for t in texts], time.process_time) / len(texts)

    each(texts)
    for times in (10, 25):
        usual, long = each(texts), each(["\n\n".join(texts[at :: 300 // times]) for at in range(300 // times)])
        row(f"{times} times as long", usual, long, long / usual)


def scale(essays: Essays) -> None:
    """Seconds, essays a second, and peak megabytes in all processes together."""
    for count in (10_000, 100_000):
        with _folder(_distinct(essays, count)) as folder:
            seconds, peak = _run(folder, *ANALYZE, watch=True)
        row(f"{count:,} essays", seconds, count / seconds, peak)


def service(essays: Essays) -> None:
    """Resident megabytes, and milliseconds a call."""
    analyzer, calls = Analyzer(), _distinct(essays, 20_000)
    for done in range(4000, 20_001, 4000):
        seconds = _seconds(lambda: sum("error" in analyzer(*essay) for essay in islice(calls, 4000)), time.process_time)
        row(f"After {done:,} calls", psutil.Process().memory_info().rss // 2**20, seconds / 4)


def _distinct(essays: Essays, count: int) -> Iterator[tuple[str, str]]:
    """Each ends in new words, so that none is a copy and the vocabulary is never complete."""
    for number, (text, prompt) in enumerate(islice(cycle(essays), count)):
        word = str(number).translate(str.maketrans("0123456789", "bacedifogu"))
        yield f"{text} So {word}s {word}ed {word}ly {number}.", prompt


def _seconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    started = clock()
    work()
    return clock() - started


def _run(folder: Path, *command: str, watch: bool = False) -> tuple[float, int]:
    started, peak = time.perf_counter(), 0
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    while watch and process.poll() is None:
        with suppress(psutil.Error):
            parent = psutil.Process(process.pid)
            peak = max(peak, sum(each.memory_full_info().pss for each in [parent, *parent.children()]))
        time.sleep(0.5)
    if process.wait():
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - started, peak // 2**20


@contextmanager
def _pinned() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    yield
    os.sched_setaffinity(0, cores)


@contextmanager
def _folder(essays: Iterable[tuple[str, str]]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "in.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerow(["text", "prompt"])
            csv.writer(file).writerows(essays)
        yield Path(folder)


def main() -> None:
    sections = {section.__name__: section for section in (one_core, two_cores, start, length, scale, service)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=sections, default=list(sections))
    options = parser.parse_args()
    parts = split_persuade(read_persuade(options.data), Path(__file__).parents[1] / "corpus/persuade-split.json")
    for name in options.only:
        print(f"\n## {name}: {sections[name].__doc__}\n")
        essays = parts["test"] + (parts["dev"] + parts["train"] if name in ("two_cores", "scale", "service") else [])
        sections[name]([(essay.text, essay.prompt) for essay in essays])


if __name__ == "__main__":
    main()
