"""Essays a processor-second on one core, beside en_core_web_sm: python benchmarks/speed.py DATA (Linux)."""

import os
import sys
import time
from pathlib import Path


def main(data: Path) -> None:
    # Must come before the numeric libraries size their thread pools.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    import spacy

    from spacy_essay import screen
    from spacy_essay.corpus.persuade import read_persuade, split_persuade
    from spacy_essay.pipeline import prompted

    held_out = Path(__file__).parents[1] / "corpus/persuade-split.json"
    essays = split_persuade(read_persuade(data), held_out)["test"][::3]
    ours, peer = spacy.load("spacy_essay"), spacy.load("en_core_web_sm")
    runs = {
        "spacy_essay": lambda part: screen(ours, ours.pipe(prompted(ours, e.text, e.prompt) for e in part)),
        "en_core_web_sm": lambda part: list(peer.pipe((essay.text for essay in part), batch_size=16)),
    }
    rates = []
    for name, run in runs.items():
        run(essays[::30])
        timed = [essay for at, essay in enumerate(essays) if at % 30]
        started = time.process_time()
        run(timed)
        rates.append(len(timed) / (time.process_time() - started))
        print(f"{name}: {rates[-1]:.1f} essays a second")
    print(f"ratio: {rates[0] / rates[1]:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
