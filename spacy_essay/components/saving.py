"""What happens to a pipeline each time `spacy train` saves it."""

from collections.abc import Callable, Iterable

from spacy.language import Language
from spacy.training import Example
from spacy.util import load_model_from_config, registry

from .tagger import DiscourseTagger


@registry.callbacks("spacy_essay.finish.v1")
def make_finish(corpus: Callable[[Language], Iterable[Example]]) -> Callable[[Language], Language]:
    """For `before_to_disk`: calibrate the tagger on `corpus`, and leave the training essays' words and paths behind."""

    def finish(nlp: Language) -> Language:
        for _, pipe in nlp.components:
            if isinstance(pipe, DiscourseTagger):
                pipe.calibrate(corpus(nlp))
        config = nlp.config.copy()
        config["initialize"]["components"] = {}
        config["paths"] = dict.fromkeys(config["paths"])
        # spaCy would save every string it has seen, pupils' names among them.
        clean = load_model_from_config(config, auto_fill=True)
        return clean.from_bytes(nlp.to_bytes(exclude=["vocab", "config"]), exclude=["vocab"])

    return finish
