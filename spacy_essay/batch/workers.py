"""Run the pipeline on chunks of essays, here or in worker processes."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

from spacy.language import Language

from ..errors import EssayError
from ..files.essay import Essay
from ..pipeline import analyzed
from ..results import predictions
from .journal import Entry

Chunk = list[tuple[bytes, Essay]]
Done = list[tuple[bytes, Entry]]

_nlp: Language


def analyze_chunks(nlp: Language, chunks: Iterable[Chunk], processes: int) -> Iterator[Done]:
    if processes == 1:
        yield from (_analyze(nlp, chunk) for chunk in chunks)
        return
    waiting: deque[Future[Done]] = deque()
    with ProcessPoolExecutor(processes, initializer=_start_worker, initargs=(nlp,)) as pool:
        try:
            for chunk in chunks:
                waiting.append(pool.submit(_work, chunk))
                if len(waiting) > 3 * processes:
                    yield waiting.popleft().result()
            yield from (future.result() for future in waiting)
        except BrokenExecutor as error:
            raise EssayError("A worker was killed, perhaps for lack of memory. Try again with --jobs 1.") from error
        finally:
            pool.shutdown(cancel_futures=True)


def _analyze(nlp: Language, chunk: Chunk) -> Done:
    return [(key, _entry(nlp, essay)) for key, essay in chunk]


def _entry(nlp: Language, essay: Essay) -> Entry:
    try:
        with analyzed(nlp, essay.readable_text(), essay.prompt) as doc:
            return Entry.of(predictions(doc), doc._.relevance_summary, doc._.wording_signature)
    except EssayError as error:
        return Entry.of({"error": str(error)})


def _start_worker(nlp: Language) -> None:
    global _nlp
    _nlp = nlp
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's workers would otherwise wait for ever once their parent is killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(chunk: Chunk) -> Done:
    return _analyze(_nlp, chunk)
