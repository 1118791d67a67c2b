"""The model card's figures: python benchmarks/accuracy.py DATA [--part dev] [--only SECTION...].

DATA holds PERSUADE (persuade*.csv*) and ELLIPSE (ellipse.csv.gz, with full_text, prompt and Cohesion).
"""

import argparse
import csv
import gzip
from pathlib import Path

import discourse
import feedback
import relevance
import structure

from spacy_essay.corpus.persuade import read_persuade, split_persuade
from spacy_essay.pipeline import load_named

CORPUS = Path(__file__).parents[1] / "corpus"
SECTIONS = {module.__name__: module.report for module in (discourse, structure, feedback, relevance)}
# ELLIPSE's titles that settings were tuned on. Its other titles are for reporting.
DEV_TITLES = {
    "Benefits of a problem",
    "Distance learning",
    "Enjoyable educational activities",
    "Grades for extracurricular activities",
    "Impact of technology",
    "Mandatory extracurricular activities",
    "Places to visit",
    "Positive attitudes",
    "Working with a group or alone",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--model", default="spacy_essay")
    options = parser.parse_args()

    everything = read_persuade(options.data, CORPUS / "persuade-fine-labels.jsonl")
    essays = split_persuade(everything, CORPUS / "persuade-split.json")[options.part]
    with gzip.open(options.data / "ellipse.csv.gz", "rt", encoding="utf-8", newline="") as file:
        titled = [row for row in csv.DictReader(file) if row["prompt"]]
    learners = [row for row in titled if (row["prompt"] in DEV_TITLES) == (options.part == "dev")]
    nlp = load_named(options.model)
    docs = list(nlp.pipe(essay.text for essay in essays))
    for name in options.only:
        print(f"\n## {name}\n")
        SECTIONS[name](nlp, essays, docs, learners)


if __name__ == "__main__":
    main()
