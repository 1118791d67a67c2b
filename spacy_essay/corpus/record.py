"""The JSONL record, which is both a result and a line of a corpus."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from ..errors import EssayError
from ..labels import LABELS, ROLES
from ..limits import MAX_CHARACTERS, MAX_PROMPT_CHARACTERS

FORMAT = 1
PREDICTED = "predicted"

Record = dict[str, Any]


class _Stretch(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)
    start: int = Field(ge=0)
    end: int
    source: str | None = None


class _Sentence(_Stretch):
    label: Literal[LABELS] | None = None  # type: ignore[valid-type]
    candidates: list[Literal[LABELS]] | None = None  # type: ignore[valid-type]
    suggested_by: str | None = None


class _Paragraph(_Stretch):
    role: Literal[ROLES] | None = None  # type: ignore[valid-type]
    score: float | None = None


class _Essay(BaseModel):
    model_config = ConfigDict(strict=True)
    text: str = Field(max_length=MAX_CHARACTERS)
    prompt: str | None = Field(None, max_length=MAX_PROMPT_CHARACTERS)
    author: str | None = None
    meta: dict[str, Any] = {}
    off_topic: bool | None = None
    sentences: list[_Sentence] = []
    paragraphs: list[_Paragraph] = []

    @model_validator(mode="after")
    def _check_offsets(self) -> Self:
        for stretches in (self.sentences, self.paragraphs):
            previous_end = 0
            for start, end in sorted((stretch.start, stretch.end) for stretch in stretches):
                if not previous_end <= start < end <= len(self.text):
                    raise ValueError(f"the span {start}:{end} is empty, overlaps another or lies outside the text")
                previous_end = end
        return self


def read_corpus(path: Path) -> Iterator[Record]:
    """The checked records of a JSONL file, or of every such file in a folder. Failed essays are passed over."""
    files = sorted(path.glob("*.jsonl")) if path.is_dir() else [path]
    if not files or not path.exists():
        raise EssayError(f"There is no corpus at {path}: expected a .jsonl file or a folder of them.")
    for file in files:
        with file.open(encoding="utf-8-sig", errors="surrogateescape", newline="\n") as lines:
            for number, line in enumerate(lines, start=1):
                place = f"{file}, line {number}"
                if line.strip() and "error" not in (record := check_record(parse_line(line, place), place)):
                    yield record


def check_format(version: object, what: str) -> None:
    if version != FORMAT:
        raise EssayError(f"{what} has format {version!r}, and this release reads format {FORMAT}. Upgrade spacy-essay.")


def is_gold(record: Record, source: str | None) -> bool:
    """Whether a label may be trained on. In a model's result, one without a source is a prediction."""
    return source != PREDICTED if source else "model" not in record


def gold_only(record: Record) -> Record:
    """The record without its predictions or unlabelled sentences, its spans in order and its author in `meta`."""

    def gold(key: str) -> list[dict[str, Any]]:
        return sorted((s for s in record.get(key, ()) if is_gold(record, s.get("source"))), key=lambda s: s["start"])

    return {key: value for key, value in record.items() if key not in ("model", "off_topic_source")} | {
        "prompt": record.get("prompt"),
        "meta": ({"author": record["author"]} if record.get("author") else {}) | record.get("meta", {}),
        "off_topic": record.get("off_topic") if is_gold(record, record.get("off_topic_source")) else None,
        "sentences": [sentence for sentence in gold("sentences") if sentence_labels(sentence)],
        "paragraphs": gold("paragraphs"),
    }


def sentence_labels(sentence: dict[str, Any]) -> list[str]:
    """The labels that a sentence may have; none where nobody judged it."""
    return [sentence["label"]] if sentence.get("label") else list(sentence.get("candidates") or ())


def gold_sentence(bounds: tuple[int, int], candidates: Sequence[str], source: str) -> dict[str, Any]:
    """The entry for a sentence that has one of `candidates`, which are none where nobody judged it."""
    labels = {"label": candidates[0]} if len(candidates) == 1 else {"candidates": list(candidates)}
    return {"start": bounds[0], "end": bounds[1]} | (labels | {"source": source} if candidates else {})


def prompt_key(prompt: str | None) -> str:
    """A prompt without the letter case and spacing that would split one cohort in two."""
    return " ".join((prompt or "").lower().split())


def parse_line(line: str, place: str) -> Record:
    try:
        # Not srsly: its parser reads 0.1175 as 0.11750000000000001.
        record = json.loads(line, parse_constant=lambda name: None)
        json.dumps(record, ensure_ascii=False).encode()  # Fails on half of a surrogate pair, as spaCy would.
    except (ValueError, RecursionError) as error:
        raise EssayError(f"{place} is not JSON in UTF-8: {error}") from error
    if not isinstance(record, dict):
        raise EssayError(f"{place} is not a JSON object.")
    if isinstance(record.get("format"), int):
        check_format(record["format"], place)
    return record


def check_record(record: Record, place: str) -> Record:
    if "error" not in record:
        try:
            _Essay.model_validate(record)
        except ValidationError as error:
            first = error.errors()[0]
            raise EssayError(f"{place}: {'.'.join(map(str, first['loc'])) or 'offsets'}: {first['msg']}") from error
    return record
