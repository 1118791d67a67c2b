"""The corpus reader for `spacy train`. The stock one would lose each essay's prompt."""

from collections.abc import Iterable
from pathlib import Path
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import registry

from ..errors import EssayError
from ..extensions import register_extensions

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
            register_extensions()
            examples = [make_example(nlp, doc) for doc in DocBin().from_disk(self.path).get_docs(nlp.vocab)]
            for name in self.prepare:
                for example in examples:
                    nlp.get_pipe(name)(example.predicted)
            known[key] = examples
        return iter(known[key])


def make_example(nlp: Language, reference: Doc) -> Example:
    predicted = nlp.make_doc(reference.text)
    predicted._.prompt = reference._.prompt
    return Example(predicted, reference)
