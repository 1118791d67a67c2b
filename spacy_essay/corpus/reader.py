"""Read `.spacy` files, for `spacy train` and for evaluation. The stock reader would lose each essay's prompt."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import registry
from spacy.vocab import Vocab

from ..errors import EssayError
from ..extensions import register_extensions
from .gold import gold_record, is_predicted
from .record import Record, check_record, read_corpus

# `spacy train` builds a reader once to initialise and again to train; they share what was read and encoded.
_EXAMPLES: WeakKeyDictionary[Language, dict[tuple[object, ...], list[Example]]] = WeakKeyDictionary()


@registry.readers("spacy_essay.Corpus.v1")
class EssayCorpus:
    """Examples from a `.spacy` file. The components in `prepare` run on each once, not once an epoch."""

    def __init__(self, path: Path | None, prepare: list[str] | None = None) -> None:
        self.path, self.prepare = path, prepare or []

    def __call__(self, nlp: Language) -> Iterable[Example]:
        if self.path is None or not Path(self.path).is_file():
            raise EssayError(f"There is no corpus at {self.path}. Make one with `spacy-essay convert`.")
        known, key = _EXAMPLES.setdefault(nlp, {}), (self.path, Path(self.path).stat().st_mtime_ns, *self.prepare)
        if key not in known:
            examples = [make_example(nlp, doc) for doc in _read_docs(Path(self.path), nlp.vocab)]
            for name in self.prepare:
                for example in examples:
                    nlp.get_pipe(name)(example.predicted)
            known[key] = examples
        return iter(known[key])


def make_example(nlp: Language, reference: Doc) -> Example:
    predicted = nlp.make_doc(reference.text)
    predicted._.prompt = reference._.prompt
    return Example(predicted, reference)


def read_records(path: Path) -> Iterator[Record]:
    """The checked records of a `.spacy` file, a JSONL file or a folder of the latter."""
    if path.suffix.lower() == ".spacy" and path.is_file():
        for number, doc in enumerate(_read_docs(path, Vocab()), start=1):
            yield check_record(gold_record(doc), f"{path}, essay {number}")
    elif (path / "test.spacy").is_file() and not any(path.glob("*.jsonl")):
        raise EssayError(f"{path} holds the parts of a corpus. Name one, such as {path / 'test.spacy'}.")
    elif path.suffix.lower() in (".csv", ".tsv", ".gz", ".ann", ".txt") and path.is_file():
        raise EssayError(f"{path} is not a .jsonl or .spacy file. Make one of it with `spacy-essay convert`.")
    else:
        yield from read_corpus(path)


def _read_docs(path: Path, vocab: Vocab) -> Iterator[Doc]:
    register_extensions()
    try:
        docs = DocBin().from_disk(path)
    except ValueError as error:
        raise EssayError(f"{path} is not a .spacy file, or is damaged.") from error
    for doc in docs.get_docs(vocab):
        if is_predicted(doc):
            raise EssayError(f"{path} holds a pipeline's output. A prediction is never gold.")
        yield doc
