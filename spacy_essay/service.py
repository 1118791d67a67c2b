"""Essays that arrive one at a time: text in, record out."""

import os
import threading
from typing import Any

from spacy.language import Language

from .cohort import Cohort, Member
from .components.encoder import EssayEncoder
from .components.storage import SHIPPED
from .corpus.record import Record
from .errors import EssayError
from .files.essay import Essay
from .parallel.processors import usable_processors
from .pipeline import analyzed, load_named
from .results import after_screening, new_record, predictions


class Analyzer:
    """Safe to call from many threads, and in processes forked after it was made. Its memory stays flat."""

    def __init__(self, model: str | Language = SHIPPED, *, threads: int = 1, cohort: Cohort | None = None) -> None:
        """`threads` for each essay is lowered to what the container allows. Essays are judged beside any `cohort`."""
        self.nlp = model if isinstance(model, Language) else load_named(model)
        self.cohort = cohort
        if cohort:
            cohort.check(self.nlp)
        self.threads = min(threads, usable_processors()) if threads > 1 else 1
        for _, pipe in self.nlp.components:
            if isinstance(pipe, EssayEncoder):
                pipe.encoder.threads = self.threads

    def __call__(
        self,
        text: str,
        prompt: str | None = None,
        *,
        id: str | None = None,
        author: str | None = None,
        meta: dict[str, Any] | None = None,
    ) -> Record:
        """The essay's record. One that cannot be analysed gets a record with `error`."""
        if not isinstance(text, str):
            raise EssayError(f"The essay must be a string, not {type(text).__name__}.")
        essay = Essay(id or "", text, prompt, meta or {}, author=author)
        record = new_record(self.nlp, essay) | {"id": id}
        try:
            with _lock, analyzed(self.nlp, essay.readable_text(), prompt) as doc:
                doc._.author = author
                record |= predictions(doc)
                member = Member.of(doc, essay.id) if self.cohort else None
        except EssayError as error:
            return record | {"error": str(error)}
        return after_screening(record, *self.cohort.judge(self.nlp, [member])[0]) if self.cohort and member else record


# A spaCy vocabulary has one memory zone, so calls take turns; a fork waits for its turn, to copy no half-done call.
_lock = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)
