"""Load the shipped pipeline, run it, and screen what it has read."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from .cohort import members_of, relevance_pipe, screen_members
from .components.feedback import EssayFeedback, refresh_feedback
from .components.relevance import prompt_of
from .components.storage import SHIPPED, SHIPPED_PATH
from .errors import EssayError
from .limits import check_essay

# Common words are worth keeping, for speed. Beyond this many strings, or this length of one, an essay's new ones go.
_KEPT_STRINGS, _KEPT_LENGTH = 40_000, 200


def load(**overrides: Any) -> Language:
    """What `spacy.load("spacy_essay")` calls."""
    return spacy.util.load_model_from_path(SHIPPED_PATH, **overrides)


def load_named(name: str) -> Language:
    """The pipeline that a user named, or an error fit to show them."""
    try:
        return load() if name == SHIPPED else spacy.load(name)
    except OSError as error:
        raise EssayError(f"Cannot load the pipeline {name}: give an installed package or a saved folder.") from error


def analyze(texts: str | Iterable[str], prompt: str | None = None, *, nlp: Language | None = None) -> list[Doc]:
    """Screened Docs for essays on one prompt, by the shipped pipeline unless `nlp` is given."""
    nlp = nlp or _shipped()
    docs = list(nlp.pipe(prompted(nlp, text, prompt) for text in ([texts] if isinstance(texts, str) else texts)))
    return screen(nlp, docs) if relevance_pipe(nlp) else docs


def screen(nlp: Language, docs: Iterable[Doc], ids: Iterable[str] | None = None) -> list[Doc]:
    """Judge each analysed essay again beside the others on its prompt. The Docs are changed in place.

    A warning that two essays are nearly the same names the other by its entry in `ids`, or else by its index.
    """
    if (relevance := relevance_pipe(nlp)) is None:
        raise EssayError("screen needs a pipeline with prompt_relevance.")
    docs = list(docs)
    for doc in docs:
        # The prompt may have been set or changed after the analysis.
        if doc._.drifting_paragraphs is not None and prompt_of(doc) != (doc._.relevance_summary or [""])[0]:
            for _, pipe in nlp.pipeline:
                if pipe is relevance or isinstance(pipe, EssayFeedback):
                    pipe(doc)
    for doc, (verdict, same_as) in zip(docs, screen_members(nlp, members_of(docs, ids)), strict=True):
        relevance.set_annotations([doc], [verdict])
        if doc._.feedback is not None:
            refresh_feedback(doc, same_as)
    return docs


def prompted(nlp: Language, text: str, prompt: str | None) -> Doc:
    check_essay(text)
    doc = nlp.make_doc(text)
    doc._.prompt = prompt
    return doc


@contextmanager
def analyzed(nlp: Language, text: str, prompt: str | None) -> Iterator[Doc]:
    """A Doc that is valid only within the block, so that the vocabulary does not grow without end."""
    # Before the text is split, so that an oversized one is refused at once.
    check_essay(text)
    failure = None
    keeps = len(nlp.vocab.strings) <= _KEPT_STRINGS and max(map(len, text.split()), default=0) <= _KEPT_LENGTH
    with nullcontext() if keeps else nlp.memory_zone():
        try:
            yield nlp(prompted(nlp, text, prompt))
        except Exception as error:  # spaCy leaves a zone open if an exception passes through it.
            failure = error
    if failure:
        raise failure


_shipped = cache(load)
