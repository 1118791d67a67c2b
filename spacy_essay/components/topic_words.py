"""`topic_words`: what an essay is about, as weighted words."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..extensions import register_extensions
from ..topics.lda import LdaTopicWords, TopicMethod
from .background import background_docs
from .encoder import not_initialized
from .storage import SHIPPED, Stored


@Language.factory(
    "topic_words",
    assigns=["doc._.topic_words"],
    default_config={"method": {"@misc": "spacy_essay.LdaTopicWords.v1"}},
    default_score_weights={"topic_words_in_prompt": None},
)
def make_topic_words(nlp: Language, name: str, method: TopicMethod) -> "TopicWords":
    return TopicWords(nlp, method, name)


class TopicWords(Stored, Pipe):
    factory = "topic_words"

    def __init__(self, nlp: Language, method: TopicMethod, name: str = "topic_words") -> None:
        register_extensions()
        self.nlp, self.method, self.name = nlp, method, name
        self.cfg: dict[str, Any] = {"fitted": False}

    def __call__(self, doc: Doc) -> Doc:
        if not self.cfg["fitted"]:
            raise not_initialized(self.name)
        doc._.topic_words = self.method(doc)
        return doc

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        start_from: str | None = SHIPPED,
        background: Path | None = None,
    ) -> None:
        """Learn topics from the text file `background`, or take those of `start_from`, or learn from the examples.

        The shipped topics are LDA's, so a plugin's method always learns its own.
        """
        fits = start_from != SHIPPED or isinstance(self.method, LdaTopicWords)
        if start_from and fits and not background:
            self.start_from(start_from)
        else:
            self.method.fit(background_docs(get_examples, nlp or self.nlp, background))
            self.cfg["fitted"] = True

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """For want of gold topic words: the share of on-topic essays whose top five has a word of the prompt."""
        hits = [
            any(word in example.reference._.prompt.lower() for word, _ in example.predicted._.topic_words[:5])
            for example in examples
            if example.reference._.prompt and not example.reference._.off_topic
        ]
        return {"topic_words_in_prompt": sum(hits) / len(hits) if hits else None}

    def _files(self) -> dict[str, bytes]:
        return {"method": self.method.to_bytes()}

    def _load_files(self, files: dict[str, bytes]) -> None:
        self.method.from_bytes(files["method"])
