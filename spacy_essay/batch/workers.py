"""Run the pipeline on chunks of essays, in one process or several."""

from collections.abc import Iterable, Iterator
from functools import partial

from spacy.language import Language

from ..errors import EssayError
from ..files.essay import Essay
from ..parallel.pool import Work, map_in_order
from ..pipeline import analyzed
from ..results import predictions
from .journal import Entry

Chunk = list[tuple[bytes, Essay]]
Done = list[tuple[bytes, Entry]]


def analyze_chunks(nlp: Language, chunks: Iterable[Chunk], processes: int) -> Iterator[Done]:
    return map_in_order(Work(partial(_analyze, nlp)), chunks, processes)


def _analyze(nlp: Language, chunk: Chunk) -> Done:
    return [(key, _entry(nlp, essay)) for key, essay in chunk]


def _entry(nlp: Language, essay: Essay) -> Entry:
    try:
        with analyzed(nlp, essay.readable_text(), essay.prompt) as doc:
            return Entry.of(predictions(doc), doc._.relevance_summary, doc._.wording_signature)
    except EssayError as error:
        return Entry.of({"error": str(error)})
