"""Analyse a pile of essays without keeping their Docs."""

import json
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import track
from spacy.language import Language

from .corpus.record import Record
from .errors import EssayError
from .files.columns import Columns
from .files.essay import Essay
from .files.reading import find_files, read_essays
from .files.summary import Summary
from .files.writing import check_output, write_csv, write_jsonl
from .limits import check_prompt
from .pipeline import load_named, prompted, relevance_pipe
from .results import new_record, to_record, with_verdict


def analyze_files(
    inputs: Sequence[Path], output: Path | None, model: str, prompt: str | None, columns: Columns
) -> bool:
    """The whole job of `spacy-essay analyze`. Returns whether every essay could be analysed."""
    files = find_files(inputs)
    if output:
        check_output(output, (".jsonl", ".csv"), files)
    essays = list(read_essays(files, columns))
    if not any(essay.text or not essay.error for essay in essays):
        raise EssayError(f"{essays[0].id}: {essays[0].error}" if essays else "The input holds no essays.")
    if prompt and prompt.strip():
        check_prompt(prompt)
        for essay in essays:
            essay.prompt = prompt

    nlp, summary, errors = load_named(model), Summary(), Console(stderr=True)
    progress = track(essays, "Analysing", console=errors, transient=True, disable=not errors.is_terminal)
    records = summary.watch(analyze_essays(nlp, progress))
    if output is None:
        deque(records, maxlen=0)
    elif output.suffix.lower() == ".csv":
        write_csv(output, records, dict.fromkeys(name for essay in essays for name in essay.meta))
    else:
        write_jsonl(output, records)
    summary.show(output)
    return not summary.failures


def analyze_essays(nlp: Language, essays: Iterable[Essay]) -> Iterator[Record]:
    """A screened record for each essay, in order. One that cannot be analysed gets a record with `error`."""
    summaries = []
    # No verdict is final until the whole cohort is read, so the records wait on disk.
    with tempfile.TemporaryFile("w+", encoding="utf-8") as waiting:
        for essay in essays:
            try:
                doc = nlp(prompted(nlp, essay.readable_text(), essay.prompt))
                record, summary = to_record(nlp, doc, essay.id, essay.meta), doc._.relevance_summary
            except EssayError as error:
                record = new_record(nlp, essay.id, essay.text, essay.prompt, essay.meta) | {"error": str(error)}
                summary = None
            summaries.append(summary)
            print(json.dumps(record), file=waiting)
        relevance = relevance_pipe(nlp)
        verdicts = relevance.judge(summaries) if relevance else [None] * len(summaries)
        waiting.seek(0)
        for record, verdict in zip(map(json.loads, waiting), verdicts, strict=True):
            yield with_verdict(record, verdict) if verdict else record
