"""The whole job of `spacy-essay analyze`."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.progress import Progress
from spacy.language import Language

from ..cohort import COHORT_SUFFIX, Cohort
from ..components.feedback import find_scorer
from ..errors import EssayError
from ..files.columns import Columns
from ..files.output import SUFFIXES, check_capacity, write_results
from ..files.prompting import with_prompt
from ..files.reading import find_files, read_essays
from ..files.summary import Summary
from ..files.writing import check_output
from ..parallel.processors import usable_processors
from ..pipeline import load_named
from ..report.handouts import check_handouts, write_handouts
from ..structure.organisation import ELEMENTS
from .journal import open_journal
from .pile import Pile, piled
from .run import Run

# A worker pays for its start only beyond about this many essays, and each takes memory.
_ESSAYS_A_WORKER = 100
_MOST_WORKERS = 8


@dataclass
class Job:
    inputs: Sequence[Path]
    outputs: Sequence[Path]
    handouts: Path | None
    model: str
    prompt: str | None
    prompt_file: Path | None
    columns: Columns
    expect: Sequence[str]
    optional: Sequence[str]
    cohort: Path | None
    save_cohort: Path | None
    processes: int | None


def analyze_files(job: Job) -> bool:
    """Returns whether every essay could be analysed."""
    files = find_files(job.inputs)
    for other in filter(None, (job.prompt_file, job.cohort)):
        files.pop(other.resolve(), None)
    _check_outputs(job, [*files, *filter(None, (job.prompt_file, job.cohort))])
    earlier = Cohort.load(job.cohort) if job.cohort else None
    with piled(with_prompt(read_essays(files, job.columns), job.prompt, job.prompt_file)) as pile:
        _check_pile(pile, job.outputs)
        nlp = _load(job)
        if earlier:
            earlier.check(nlp)
        with open_journal(nlp, next(iter(job.outputs), job.handouts)) as journal:
            run = Run(nlp, pile, journal)
            _analyze(run, job.processes)
            members = run.screen(earlier)
            if job.save_cohort:
                Cohort.of_members(nlp, members).save(job.save_cohort)
            del members
            return _write(run, job)


def _check_outputs(job: Job, inputs: list[Path]) -> None:
    for output in job.outputs:
        check_output(output, SUFFIXES, inputs)
    if job.handouts:
        check_handouts(job.handouts, [*inputs, *job.outputs])
    if job.save_cohort:
        if job.cohort:
            raise EssayError("Give --cohort for late essays or --save-cohort for the first ones, not both.")
        check_output(job.save_cohort, (COHORT_SUFFIX,), inputs)


def _check_pile(pile: Pile, outputs: Iterable[Path]) -> None:
    if not any(essay.text or not essay.error for essay in pile):
        first = next(iter(pile), None)
        raise EssayError(f"{first.id}: {first.error}" if first else "The input holds no essays.")
    for output in outputs:
        check_capacity(output, pile.lengths, pile.meta_names)


def _load(job: Job) -> Language:
    more, fewer = (
        [name.strip().lower().replace("-", " ") for value in values for name in value.split(",")]
        for values in (job.expect, job.optional)
    )
    if unknown := {*more, *fewer} - ELEMENTS.keys():
        raise EssayError(f"There is no element {min(unknown)!r}. The elements are {', '.join(ELEMENTS)}.")
    nlp = load_named(job.model)
    if scorer := find_scorer(nlp):
        scorer.expected = [name for name in ELEMENTS if name in (*scorer.expected, *more) and name not in fewer]
    return nlp


def _analyze(run: Run, processes: int | None) -> None:
    errors, count = Console(stderr=True), len(run.to_do)
    if run.resumed:
        errors.print(f"Going on from an earlier run, which finished {run.resumed:,} essays.", highlight=False)
    if processes is None:
        wanted = min(count // _ESSAYS_A_WORKER, _MOST_WORKERS)
        processes = min(wanted, usable_processors()) if wanted > 1 else 1
    # No thread to refresh the bar, since the workers may be forked.
    with Progress(console=errors, transient=True, auto_refresh=False, disable=not errors.is_terminal) as progress:
        task = progress.add_task("Analysing", total=count)
        run.analyze(processes, lambda done: progress.update(task, advance=done, refresh=True))


def _write(run: Run, job: Job) -> bool:
    summary = Summary()
    records = summary.watch(run.records())
    for at, output in enumerate(job.outputs):
        write_results(output, run.records() if at else records, run.pile.meta_names)
    deque(records, maxlen=0)
    written = list(map(str, job.outputs)) + ([str(job.save_cohort)] if job.save_cohort else [])
    if job.handouts:
        written.append(f"{write_handouts(job.handouts, run.records()):,} handouts in {job.handouts}")
    summary.show(written)
    return not summary.failures
