"""Copy a trained pipeline into the package: python scripts/ship.py PIPELINE PACKAGE."""

import shutil
import sys
from pathlib import Path

import srsly

import spacy_essay

LICENCE = "CC BY-NC-SA 4.0"
META = {
    "name": "spacy_essay",
    "version": spacy_essay.__version__,
    "description": "English essays: relevance to the prompt, sentence roles and paragraph scores",
    "license": LICENCE,
    "spacy_version": ">=3.8.13,<4",
    "sources": [
        {"name": "PERSUADE 2.0", "author": "Crossley et al. (2024)", "license": LICENCE},
        {"name": "sentence-transformers/paraphrase-MiniLM-L3-v2", "license": "Apache-2.0"},
        {"name": "sentence-transformers/all-MiniLM-L12-v2", "license": "Apache-2.0"},
    ],
}


def ship(pipeline: Path, package: Path) -> None:
    meta = srsly.read_json(pipeline / "meta.json") | META
    shutil.rmtree(package / "model", ignore_errors=True)
    shutil.copytree(pipeline, package / "model")
    # `spacy info` looks in the package's root, and `spacy.load` beside the config.
    srsly.write_json(package / "model/meta.json", meta)
    srsly.write_json(package / "meta.json", {key: value for key, value in meta.items() if key != "trained_on"})


if __name__ == "__main__":
    ship(*map(Path, sys.argv[1:]))
