"""What happens to a pipeline each time `spacy train` saves it."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, cast

from spacy.language import Language
from spacy.training import Example
from spacy.util import get_package_path, is_package, load_meta, load_model_from_config, registry, resolve_dot_names

from ..corpus.provenance import add_trained_on, doc_hash, trained_on
from .storage import SHIPPED, SHIPPED_PATH, Stored
from .tagger import DiscourseTagger


@registry.callbacks("spacy_essay.finish.v1")
def make_finish(corpus: Callable[[Language], Iterable[Example]]) -> Callable[[Language], Language]:
    """For `before_to_disk`: calibrate the tagger on `corpus`, and keep the training essays' hashes, not their words."""

    def finish(nlp: Language) -> Language:
        for _, pipe in nlp.components:
            if isinstance(pipe, DiscourseTagger):
                pipe.calibrate(corpus(nlp))
        config = nlp.config.copy()
        config["initialize"]["components"] = {}
        config["paths"] = dict.fromkeys(config["paths"])
        # spaCy would save every string it has seen, pupils' names among them.
        clean = load_model_from_config(config, auto_fill=True)
        clean.from_bytes(nlp.to_bytes(exclude=["vocab", "config"]), exclude=["vocab"])
        add_trained_on(clean.meta, _seen_essays(nlp))
        return clean

    return finish


def _seen_essays(nlp: Language) -> Iterator[str]:
    """Hashes of the training corpus, and of the corpora behind any weights that training started from."""
    config = nlp.config.interpolate()
    train_corpus: Callable[[Language], Iterable[Example]]
    (train_corpus,) = resolve_dot_names(config, [config["training"]["train_corpus"]])
    yield from (doc_hash(example.reference) for example in train_corpus(nlp))
    for name, pipe in nlp.components:
        if not isinstance(pipe, Stored):
            continue
        parameter = inspect.signature(cast(Any, pipe).initialize).parameters.get("start_from")
        settings = config["initialize"]["components"].get(name, {})
        if parameter and not settings.get("adapted") and (source := settings.get("start_from", parameter.default)):
            folder = SHIPPED_PATH if source == SHIPPED else get_package_path(source) if is_package(source) else source
            if (meta := Path(folder, "meta.json")).is_file():
                yield from trained_on(load_meta(meta))
