"""A Doc's content words, with spelling corrected and inflections removed on request."""

from collections import Counter
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS
from spacy.tokens import Doc

from ..libraries import library
from ..words import CONTRACTIONS

_IGNORED = frozenset(STOP_WORDS | CONTRACTIONS)
_CACHED_WORDS = 100_000


class WordForms(NamedTuple):
    spelling: bool = False
    lemmas: bool = False

    def words(self, doc: Doc) -> list[str]:
        """The content words in order, in lower case."""
        keys = doc.to_array("LOWER").tolist()
        forms = self._forms(doc, dict.fromkeys(keys))
        return [forms[key] for key in keys if key in forms]

    def counts(self, doc: Doc) -> dict[str, int]:
        """How often each content word comes, in order of first use."""
        keys = Counter(doc.to_array("LOWER").tolist())
        counts: dict[str, int] = {}
        for key, form in self._forms(doc, keys).items():
            counts[form] = counts.get(form, 0) + keys[key]
        return counts

    def _forms(self, doc: Doc, keys: dict[int, Any]) -> dict[int, str]:
        strings = doc.vocab.strings
        forms = {key: word for key in keys if is_content(word := strings[key])}
        if self.spelling:
            # A word that always has a capital is a name: NASA is no misspelling of nasal.
            as_written = set(doc.to_array("ORTH").tolist())
            forms = {key: _corrected(word) if key in as_written else word for key, word in forms.items()}
        if self.lemmas:
            forms = {key: _lemma(word) for key, word in forms.items()}
        return {key: word for key, word in forms.items() if is_content(word)} if any(self) else forms


def is_content(word: str) -> bool:
    return len(word) > 2 and word.isalpha() and word not in _IGNORED


@lru_cache(_CACHED_WORDS)
def _corrected(word: str) -> str:
    return str(_speller().lookup(word, library("symspellpy").Verbosity.TOP, include_unknown=True)[0].term)


@lru_cache(_CACHED_WORDS)
def _lemma(word: str) -> str:
    return str(library("simplemma").lemmatize(word, "en")).lower()


@cache
def _speller() -> Any:
    speller = library("symspellpy").SymSpell()
    speller.load_dictionary(files("symspellpy") / "frequency_dictionary_en_82_765.txt", 0, 1, encoding="utf-8")
    return speller
