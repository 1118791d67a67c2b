"""Write records as the `.spacy` files that `spacy train` reads."""

from collections.abc import Iterable
from pathlib import Path

import spacy
from spacy.tokens import DocBin

from ..errors import EssayError
from ..extensions import DISCOURSE, PARAGRAPHS
from ..files.writing import replacing
from ..segmentation.tokens import create_tokenizer
from .gold import gold_doc
from .parts import split_corpus
from .persuade import persuade_records, read_persuade, split_persuade
from .planting import plant_digressions
from .record import Record, read_corpus

_PLANTED_SHARE = 0.6


def convert_records(corpus: Path, output: Path) -> None:
    for part, records in split_corpus(list(read_corpus(corpus))).items():
        write_docbin(output / f"{part}.spacy", records)


def convert_persuade(data: Path, output: Path, held_out: Path, fine_labels: Path | None, extra: Path | None) -> None:
    for part, essays in split_persuade(read_persuade(data, fine_labels), held_out).items():
        records = list(persuade_records(essays))
        if part == "train":
            records = [*plant_digressions(records, _PLANTED_SHARE), *(read_corpus(extra) if extra else ())]
        write_docbin(output / f"{part}.spacy", records)


def write_docbin(path: Path, records: Iterable[Record]) -> None:
    """Write the gold annotations, and say how many there were."""
    nlp = spacy.blank("en")
    nlp.tokenizer = create_tokenizer()(nlp)
    docs = DocBin(attrs=["ORTH"], store_user_data=True)
    labels = scores = 0
    for record in records:
        doc = gold_doc(nlp, record)
        docs.add(doc)
        labels += len(doc.spans[DISCOURSE])
        scores += len(doc.spans[PARAGRAPHS]) - doc._.paragraph_scores.count(None)
    if not labels and not scores:
        raise EssayError(
            f"Nothing to write to {path}: the essays have no gold label or score. A prediction is never gold; "
            'once someone has checked one, change its "source" to their name.'
        )
    with replacing(path) as scratch:
        docs.to_disk(scratch)
    print(f"{path}: {len(docs):,} essays, {labels:,} gold labels, {scores:,} gold paragraph scores")
