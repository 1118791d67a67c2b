"""From essays to tasks."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ..corpus.provenance import essay_hash
from ..corpus.record import FORMAT, Record
from ..errors import EssayError
from ..files.essay import Essay
from ..files.writing import replacing, write_jsonl
from ..limits import check_essay, check_prompt
from .problems import Problem
from .selection import choose
from .tasks import Task, label_types, to_task

if TYPE_CHECKING:
    from spacy.language import Language


@dataclass
class Exported:
    tasks: list[Task] = field(default_factory=list)
    # The essays of the tasks, with the authors and columns that annotators are not shown.
    essays: list[Record] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def write(self, path: Path | str) -> None:
        """NAME.jsonl to upload, NAME.labels.json for doccano's label import, and NAME.essays.jsonl to keep."""
        path, labels, essays = output_files(Path(path))
        write_jsonl(path, self.tasks)
        with replacing(labels) as scratch:
            scratch.write_text(json.dumps(label_types(self.tasks), indent=2) + "\n", encoding="utf-8")
        if self.essays:
            write_jsonl(essays, self.essays)


def output_files(path: Path) -> tuple[Path, Path, Path]:
    return path, path.with_suffix(".labels.json"), path.with_suffix(".essays.jsonl")


def export_essays(
    essays: Iterable[Essay],
    nlp: "Language | None" = None,
    *,
    blind: bool = False,
    least_sure: int | None = None,
    test_share: float | None = None,
    exclude: Iterable[Record] = (),
    seed: int = 0,
) -> Exported:
    """Tasks with the labels that `nlp` suggests; with none if `blind`, without `nlp`, and in the test share."""
    if least_sure is not None and nlp is None:
        raise EssayError("Picking the essays that a model is least sure of needs a model.")
    exported, done = Exported(), {essay_hash(record["text"]) for record in exclude}
    usable = [essay for essay in _usable(essays, exported.problems) if essay_hash(essay.text) not in done]
    records = [_record(essay) for essay in usable]
    if nlp:
        from ..batch import analyze_essays

        for record, result in zip(records, analyze_essays(nlp, usable), strict=True):
            if "error" in result or not result["sentences"]:
                raise EssayError(f"{record['id']}: {result.get('error', 'The pipeline has no discourse_tagger.')}")
            record |= {"model": result["model"], "sentences": result["sentences"]}
    for record in choose(records, least_sure, test_share, seed):
        exported.tasks.append(to_task(record, blind=blind or record["meta"].get("split") == "test"))
        exported.essays.append({key: value for key, value in record.items() if key not in ("model", "sentences")})
    return exported


def _usable(essays: Iterable[Essay], problems: list[Problem]) -> Iterable[Essay]:
    seen = set()
    for essay in essays:
        try:
            check_essay(essay.readable_text())
            check_prompt(essay.prompt or "")
        except EssayError as error:
            problems.append(Problem("unreadable", essay.id, str(error)))
            continue
        if (essay.id, essay.text) in seen:
            problems.append(Problem("duplicate", essay.id, "exported once"))
        else:
            seen.add((essay.id, essay.text))
            yield essay


def _record(essay: Essay) -> Record:
    author = {"author": essay.author} if essay.author else {}
    return {"format": FORMAT, "id": essay.id, "prompt": essay.prompt, **author, "text": essay.text, "meta": essay.meta}
