"""Load the shipped pipeline, run it, and screen what it has read."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from .components.feedback import EssayFeedback
from .components.relevance import PromptRelevance, prompt_of
from .components.storage import SHIPPED, SHIPPED_PATH
from .errors import EssayError
from .limits import check_essay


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


def screen(nlp: Language, docs: Iterable[Doc]) -> list[Doc]:
    """Judge each analysed essay again beside the others on its prompt. The Docs are changed in place."""
    if (relevance := relevance_pipe(nlp)) is None:
        raise EssayError("screen needs a pipeline with prompt_relevance.")
    docs = list(docs)
    for doc in docs:
        if doc._.essay_encoding is None:
            raise EssayError("screen takes analysed Docs: run them through the pipeline first.")
        if prompt_of(doc) != (doc._.relevance_summary or [""])[0]:
            relevance(doc)  # The prompt was set or changed after the analysis.
    relevance.set_annotations(docs, relevance.judge([doc._.relevance_summary for doc in docs]))
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, EssayFeedback):
            for doc in docs:
                pipe(doc)
    return docs


def prompted(nlp: Language, text: str, prompt: str | None) -> Doc:
    check_essay(text)
    doc = nlp.make_doc(text)
    doc._.prompt = prompt
    return doc


def relevance_pipe(nlp: Language) -> PromptRelevance | None:
    return next((pipe for _, pipe in nlp.pipeline if isinstance(pipe, PromptRelevance)), None)


_shipped = cache(load)
