"""Draw the essays that every compared method learns from."""

import random
from itertools import islice
from pathlib import Path

import numpy as np
import spacy
import typer
from spacy.tokens import Doc, DocBin, Span

from spacy_essay.corpus.gold import gold_candidates
from spacy_essay.discourse.partial import resolve_labels
from spacy_essay.discourse.protocols import UNKNOWN
from spacy_essay.extensions import DISCOURSE, register_extensions
from spacy_essay.labels import LABELS, SUPPORT
from spacy_essay.segmentation.tokens import char_bounds


def main(corpus: Path, output: Path, train_essays: int = 2000, dev_essays: int = 100) -> None:
    """CORPUS is a folder with train.spacy and dev.spacy."""
    register_extensions()
    output.mkdir(parents=True, exist_ok=True)
    for part, size in (("train", train_essays), ("dev", dev_essays)):
        docs = list(DocBin().from_disk(corpus / f"{part}.spacy").get_docs(spacy.blank("en").vocab))
        random.Random(0).shuffle(docs)
        sample = sorted(docs, key=richness, reverse=True)[:size]
        random.Random(0).shuffle(sample)
        print(f"{part}: {len(sample):,} of {len(docs):,} essays")
        DocBin(["ORTH"], store_user_data=True, docs=sample).to_disk(output / f"{part}.spacy")
        give_single_labels(sample)
        DocBin(["ORTH"], store_user_data=True, docs=sample).to_disk(output / f"{part}-single.spacy")


def richness(doc: Doc) -> tuple[bool, bool]:
    """Few of PERSUADE's essays have scores or tell RI from ED, so those come first, and unlabelled ones last."""
    is_scored = any(score is not None for score in doc._.paragraph_scores)
    return is_scored or any(span.label_ in SUPPORT for span in doc.spans[DISCOURSE]), len(doc.spans[DISCOURSE]) > 0


def give_single_labels(docs: list[Doc]) -> None:
    """spancat cannot learn from candidates, so choose among them as the paper's tagger does."""
    texts = [span.text for doc in docs for span in doc.spans[DISCOURSE]]
    candidates = np.vstack([gold_candidates(doc, char_bounds(doc, DISCOURSE)) for doc in docs])
    labels = iter(resolve_labels(texts, candidates, seed=0))
    for doc in docs:
        pairs = zip(doc.spans[DISCOURSE], islice(labels, len(doc.spans[DISCOURSE])), strict=True)
        doc.spans[DISCOURSE] = [Span(doc, s.start, s.end, LABELS[label]) for s, label in pairs if label != UNKNOWN]


if __name__ == "__main__":
    typer.run(main)
