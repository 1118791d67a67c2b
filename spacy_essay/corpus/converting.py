"""Write a corpus as records, or as the `.spacy` files that `spacy train` reads."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import DocBin

from ..errors import EssayError
from ..files.writing import check_output, replacing, write_jsonl
from ..segmentation.tokens import create_tokenizer
from .gold import gold_doc
from .importing import detect_format, import_corpus, input_files
from .parts import split_corpus
from .persuade import persuade_records, read_persuade, split_persuade
from .planting import plant_digressions
from .record import Record, gold_only, read_corpus

_PLANTED_SHARE = 0.6
_SUFFIXES = (".jsonl", ".spacy")
# An output with one of these endings was surely not meant as a folder.
_OTHER_SUFFIXES = (".json", ".csv", ".tsv", ".txt", ".xlsx", ".html", ".gz", ".zip")


def convert_corpus(corpus: Path, output: Path, format: str | None = None, **options: Any) -> None:
    """The whole job of `spacy-essay convert`. `options` are those of `import_corpus`."""
    format, suffix = format or detect_format(corpus), output.suffix.lower()
    if is_file := suffix in _SUFFIXES + _OTHER_SUFFIXES or output.is_file():
        fine_labels = [options["fine_labels"]] if options.get("fine_labels") else []
        check_output(output, _SUFFIXES, input_files(corpus, format) + fine_labels)
    records = import_corpus(corpus, format, **options)
    if suffix == ".jsonl":
        write_jsonl(output, records)
        print(f"{output}: {_describe(records)}")
    else:
        parts = {output: records} if is_file else _in_folder(output, split_corpus(records))
        # ASAP has no labels, yet serves to learn and to measure relevance.
        _write_docbins(parts, needs_gold=format != "asap")
    if count := sum(not record.get("prompt") for record in records):
        keys = "essay set" if format == "asap" else "essay id"
        print(f"Essays without a prompt: {count:,}. For relevance, give --prompt, or --prompts with a table by {keys}.")


def convert_persuade(data: Path, output: Path, held_out: Path, fine_labels: Path | None, extra: Path | None) -> None:
    essays = split_persuade(read_persuade(data, fine_labels), held_out)
    parts = {part: list(persuade_records(each)) for part, each in essays.items()}
    parts["train"] = [*plant_digressions(parts["train"], _PLANTED_SHARE), *(read_corpus(extra) if extra else ())]
    _write_docbins(_in_folder(output, parts))


def make_docbin(records: Iterable[Record]) -> DocBin:
    nlp = spacy.blank("en")
    nlp.tokenizer = create_tokenizer()(nlp)
    return DocBin(attrs=["ORTH"], store_user_data=True, docs=(gold_doc(nlp, record) for record in records))


def _in_folder(folder: Path, parts: Mapping[str, list[Record]]) -> dict[Path, list[Record]]:
    return {folder / f"{part}.spacy": records for part, records in parts.items()}


def _write_docbins(files: Mapping[Path, Sequence[Record]], needs_gold: bool = True) -> None:
    # All are checked first, so that a refusal never leaves a new train beside an old test.
    for path, records in files.items():
        if needs_gold and not any(_count_gold(records)):
            raise EssayError(
                f"Nothing to write to {path}: the essays have no gold label or score. A prediction is never gold; "
                'once someone has checked one, change its "source" to their name.'
            )
    for (path, records), docs in zip(files.items(), [make_docbin(each) for each in files.values()], strict=True):
        with replacing(path) as scratch:
            docs.to_disk(scratch)
        print(f"{path}: {_describe(records)}")


def _count_gold(records: Sequence[Record]) -> tuple[int, int, int]:
    gold = list(map(gold_only, records))
    return (
        sum(len(record["sentences"]) for record in gold),
        sum(paragraph.get("score") is not None for record in gold for paragraph in record["paragraphs"]),
        sum(record["off_topic"] is not None for record in gold),
    )


def _describe(records: Sequence[Record]) -> str:
    labels, scores, verdicts = _count_gold(records)
    described = f"{len(records):,} essays, {labels:,} gold labels, {scores:,} gold paragraph scores"
    return described + (f", {verdicts:,} gold off-topic verdicts" if verdicts else "")
