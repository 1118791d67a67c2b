"""The whole job of each `spacy-essay doccano` command. Those that return a bool say whether nothing was lost."""

import json
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from ..corpus.record import Record, read_corpus
from ..errors import EssayError
from ..files.columns import Columns
from ..files.prompting import with_prompt
from ..files.reading import find_files, read_essays
from ..files.writing import check_output, replacing, write_jsonl
from . import adjudication, sheets
from .agreement import measure_agreement
from .exporting import Exported, export_essays, output_files
from .importing import Imported, import_exports
from .labelmap import read_label_map
from .merging import merge_sheets, sheet_files, sheet_rows
from .problems import printable, show_problems
from .pulling import pull
from .pushing import push
from .server import Server
from .showing import show_agreement, show_corpus
from .tasks import read_tasks


def export_files(
    inputs: Sequence[Path],
    output: Path,
    model: str | None,
    prompt: str | None,
    prompt_file: Path | None,
    columns: Columns,
    exclude: Sequence[Path],
    **choices: Any,
) -> bool:
    files = find_files(inputs)
    _check_task_files(output, [*files, *exclude])
    if prompt_file:
        files.pop(prompt_file.resolve(), None)
    essays = list(with_prompt(read_essays(files, columns), prompt, prompt_file))
    if all(essay.error for essay in essays):
        raise EssayError(f"{essays[0].id}: {essays[0].error}" if essays else "The input holds no essays.")
    exported = export_essays(essays, _load(model), exclude=_records(exclude), **choices)
    is_whole = show_problems(exported.problems)
    if not exported.tasks:
        raise EssayError("No essay is left to annotate.")
    exported.write(output)
    _, labels, originals = output_files(output)
    blind = sum(not task["label"] for task in exported.tasks)
    test = sum(essay["meta"].get("split") == "test" for essay in exported.essays)
    print(f"{output}: {len(exported.tasks):,} of {len(essays):,} essays; {blind:,} blind, {test:,} in the test share")
    print(f"{labels}: the labels, for doccano's label import")
    print(f"{originals}: not for annotators. Give it to import or pull as --essays, to restore authors and columns")
    return is_whole


def import_files(
    exports: Sequence[Path], output: Path, essays: Sequence[Path], label_map: Path | None, **choices: Any
) -> bool:
    check_output(output, (".jsonl",), [*find_files(exports), *essays])
    return _save(
        import_exports(exports, essays=_records(essays), label_map=read_label_map(label_map), **choices), output
    )


def push_file(
    log_in: Callable[[], Server], path: Path, project: str, annotators: Sequence[str], per_essay: int | None
) -> None:
    if not (tasks := read_tasks(path)):
        print(f"{path} holds no tasks, so there is nothing to push.")
        return
    for pushed in push(log_in(), tasks, project, annotators, per_essay):
        print(
            f"{pushed.annotator}: {pushed.added:,} essays added, {pushed.already_there:,} already there, {pushed.url}"
        )


def pull_file(
    log_in: Callable[[], Server],
    project: str,
    output: Path,
    essays: Sequence[Path],
    label_map: Path | None,
    unconfirmed: bool,
) -> bool:
    check_output(output, (".jsonl",), essays)
    originals, mapping = _records(essays), read_label_map(label_map)
    pulled = pull(log_in(), project, essays=originals, label_map=mapping, unconfirmed=unconfirmed)
    for annotator, (confirmed, total) in pulled.progress.items():
        print(printable(f"{annotator}: {confirmed:,} of {total:,} essays confirmed"))
    return _save(pulled, output)


def report_agreement(inputs: Sequence[Path], output: Path | None, label_map: Path | None, **choices: Any) -> bool:
    if output:
        check_output(output, (".json",), [*find_files(inputs), *filter(None, [label_map])])
    imported = import_exports(inputs, label_map=read_label_map(label_map), **choices)
    is_whole = show_problems(imported.problems)
    show_agreement(figures := measure_agreement(imported.records))
    if output:
        with replacing(output) as scratch:
            scratch.write_text(json.dumps(figures, indent=2) + "\n", encoding="utf-8")
    return is_whole


def adjudicate_file(corpus: Path, output: Path, discussion: Path | None) -> None:
    _check_task_files(output, [corpus])
    discussion = discussion or output.with_name("discussion.xlsx")
    check_output(discussion, (".xlsx",), ())
    records = [record for record in read_corpus(corpus) if "sentences" in record]
    if not any(len(sentence.get("votes", ())) > 1 for record in records for sentence in record["sentences"]):
        raise EssayError(
            f"No sentence in {corpus} has two annotators' votes. Give the corpus that import or pull wrote."
        )
    tasks, splits = adjudication.third_tasks(records), adjudication.splits(records)
    Exported(tasks).write(output)
    print(f"{output}: {sum(len(t['label']) for t in tasks):,} sentences in {len(tasks):,} essays for a third annotator")
    print(f"{len(splits):,} sentences to discuss")

    # A sheet may be half filled in, so later splits get a sheet of their own.
    path, listed, numbers = discussion, set[str](), count(2)
    while path.exists():
        listed.update(row["key"] for row in sheet_rows(path))
        path = discussion.with_stem(f"{discussion.stem}-{next(numbers)}")
    if new := [split for split in splits if sheets.sentence_key(*split) not in listed]:
        sheets.write_discussion_sheet(path, new)
        print(f"{path}: {len(new):,} of them. Fill in the decisions, then run `spacy-essay doccano merge`")


def write_sheets(essays: Path, outputs: Sequence[Path]) -> None:
    for output in outputs:
        sheets.check_new_sheet(output)
    records = list(read_corpus(essays))
    for output in dict.fromkeys(outputs):
        sheets.write_score_sheet(output, records)
        print(f"{output}: {len(records):,} essays to score")


def merge_files(corpus: Path, filled: Sequence[Path], output: Path, scale: tuple[float, float]) -> bool:
    check_output(output, (".jsonl",), [corpus, *sheet_files(filled)])
    return _save(merge_sheets(read_corpus(corpus), filled, scale), output)


def _check_task_files(output: Path, inputs: Sequence[Path]) -> None:
    check_output(output, (".jsonl",), inputs)
    for path in output_files(output):
        check_output(path, (path.suffix.lower(),), inputs)


def _load(model: str | None) -> Any:
    if model is None:
        return None
    from ..pipeline import load_named

    return load_named(model)


def _records(paths: Sequence[Path]) -> list[Record]:
    return [record for path in paths for record in read_corpus(path)]


def _save(imported: Imported, output: Path) -> bool:
    write_jsonl(output, imported.records)
    is_whole = show_problems(imported.problems)
    show_corpus(output, imported.records)
    return is_whole
