"""`nlp.pipe(n_process=...)` without `Doc.to_bytes`, which takes nearly as long as analysing the essay."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch, registry

from .parcels import Parcel, pack, unpack
from .pool import Work, map_in_order

Step = Callable[[Iterable[Doc]], Iterator[Doc]]
Batch = list[str | Doc]
# Each result, with the place in its batch of the Doc that it came from: a component may drop Docs or make new ones.
Answer = list[tuple[int | None, Parcel]]


@registry.callbacks("spacy_essay.light_workers.v1")
def make_light_workers() -> Callable[[Language], Language]:
    """For `nlp.after_creation`."""

    def install(nlp: Language) -> Language:
        # spaCy has no public hook. If it stops calling this method, `n_process` is slower but still right.
        nlp._multiprocessing_pipe = partial(_pipe, nlp)  # type: ignore[method-assign]
        return nlp

    return install


class Piping(Work[Batch, list[Doc]]):
    def __init__(self, nlp: Language, steps: Sequence[Step]) -> None:
        super().__init__(partial(_analyze, nlp, steps))
        self.vocab = nlp.vocab

    def send(self, task: Batch) -> list[str | Parcel]:
        return [pack(item) if isinstance(item, Doc) else item for item in task]

    def do_in_worker(self, sent: list[Any]) -> Answer:
        batch = [unpack(self.vocab, item) if isinstance(item, Parcel) else item for item in sent]
        places = {item: place for place, item in enumerate(batch)}
        results = ((places.get(doc), doc) for doc in self.do(batch))
        return [(place, pack(doc, None if place is None else sent[place])) for place, doc in results]

    def receive(self, task: list[Any], answer: Answer) -> list[Doc]:
        return [unpack(self.vocab, parcel, None if place is None else task[place]) for place, parcel in answer]


def _pipe(
    nlp: Language, texts: Iterable[str | Doc], steps: Sequence[Step], n_process: int, batch_size: int
) -> Iterator[Doc]:
    return chain.from_iterable(map_in_order(Piping(nlp, steps), minibatch(texts, batch_size), n_process))


def _analyze(nlp: Language, steps: Sequence[Step], batch: Batch) -> list[Doc]:
    docs: Iterable[Doc] = map(nlp._ensure_doc, batch)
    for step in steps:
        docs = step(docs)
    return list(docs)
