"""From a pile of essays to screened records."""

from collections.abc import Callable, Iterable, Iterator

from spacy.language import Language
from spacy.util import minibatch

from ..cohort import Cohort, Member, screen_members
from ..corpus.record import Record
from ..feedback.copies import writer
from ..files.essay import Essay
from ..results import after_screening, new_record
from .journal import Journal, open_journal
from .pile import Pile, piled
from .workers import analyze_chunks

_CHUNK_ESSAYS = 16


def analyze_essays(nlp: Language, essays: Iterable[Essay]) -> Iterator[Record]:
    """A screened record for each essay, in order. One that cannot be analysed gets a record with `error`."""
    with piled(essays) as pile, open_journal(nlp, None) as journal:
        run = Run(nlp, pile, journal)
        run.analyze()
        run.screen()
        yield from run.records()


class Run:
    """No verdict is final until the whole cohort is read, so the results wait in the journal."""

    def __init__(self, nlp: Language, pile: Pile, journal: Journal) -> None:
        self.nlp, self.pile, self.journal = nlp, pile, journal
        self.keys = [journal.key(essay) for essay in pile]
        self.to_do = {key for key in self.keys if key not in journal}
        self.resumed = sum(key not in self.to_do for key in self.keys)

    def analyze(self, processes: int = 1, advance: Callable[[int], object] = lambda count: None) -> None:
        for done in analyze_chunks(self.nlp, minibatch(self._pending(), _CHUNK_ESSAYS), processes):
            self.journal.add(done)
            advance(len(done))

    def screen(self, earlier: Cohort | None = None) -> list[Member]:
        """Judge the essays beside one another or, if they come late, each beside the `earlier` ones."""
        members = [
            Member(essay.id, writer(essay.author, essay.id), *self.journal.for_screening(key))
            for key, essay in zip(self.keys, self.pile, strict=True)
        ]
        self.judgements = earlier.judge(self.nlp, members) if earlier else screen_members(self.nlp, members)
        return members

    def records(self) -> Iterator[Record]:
        for key, essay, judgement in zip(self.keys, self.pile, self.judgements, strict=True):
            record = new_record(self.nlp, essay) | self.journal.predictions(key)
            yield record if "error" in record else after_screening(record, *judgement)

    def _pending(self) -> Iterator[tuple[bytes, Essay]]:
        for key, essay in zip(self.keys, self.pile, strict=True):
            if key in self.to_do:
                self.to_do.remove(key)
                yield key, essay
