"""`prompt_relevance`: is the essay on its prompt?"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..corpus.gold import META
from ..corpus.record import prompt_key
from ..encoder.lexicon import Lexicon
from ..encoder.network import Encoding
from ..errors import EssayError
from ..evaluation.scorers import score_relevance
from ..extensions import register_extensions
from ..limits import check_prompt
from ..relevance.learned import LearnedRelevance
from ..relevance.method import RelevanceMethod, Verdict
from ..relevance.simulation import Topic
from ..segmentation.paragraphs import find_paragraphs
from .background import background_docs
from .encoder import check_encoder, find_encoder, is_encoded, not_initialized
from .storage import SHIPPED, Stored


@Language.factory(
    "prompt_relevance",
    requires=["doc._.essay_encoding"],
    assigns=[
        "doc._.relevance",
        "doc._.off_topic",
        "doc._.cohort_size",
        "doc._.prompt_doubtful",
        "doc._.drifting_paragraphs",
        "doc._.relevance_summary",
    ],
    default_config={"method": {"@misc": "spacy_essay.LearnedRelevance.v1"}},
    default_score_weights=dict.fromkeys(["off_topic_p", "off_topic_r", "off_topic_f", "off_topic_false_alarms"]),
)
def make_relevance(nlp: Language, name: str, method: Any) -> "PromptRelevance":
    return PromptRelevance(nlp, method, name)


class PromptRelevance(Stored, Pipe):
    factory = "prompt_relevance"

    def __init__(
        self, nlp: Language, method: RelevanceMethod | LearnedRelevance, name: str = "prompt_relevance"
    ) -> None:
        register_extensions()
        self.nlp, self.method, self.name = nlp, method, name
        # Only the default method reads the encoder.
        self.cfg: dict[str, Any] = {"encoder": None} if isinstance(method, LearnedRelevance) else {"fitted": False}

    def __call__(self, doc: Doc) -> Doc:
        prompt = prompt_of(doc)
        summary, doc._.drifting_paragraphs = self._read(prompt, doc) or (None, [])
        doc._.relevance_summary = None if summary is None else (prompt, tuple(summary))
        self.set_annotations([doc], self.judge([doc._.relevance_summary]))
        return doc

    def _read(self, prompt: str, doc: Doc) -> tuple[Sequence[Any], list[int]] | None:
        if not isinstance(self.method, LearnedRelevance):
            if not self.cfg["fitted"]:
                raise not_initialized(self.name)
            return self.method.read(prompt, doc) if prompt and not all(token.is_space for token in doc) else None
        if not is_encoded(doc, self.name, self.cfg["encoder"]) or not prompt:
            return None
        encoding = Encoding.of(doc)
        paragraph_of = np.repeat(encoding.paragraph_of, encoding.lengths)
        return self.method.read(prompt, encoding.pieces, paragraph_of, self._lexicon)

    def judge(self, summaries: Sequence[tuple[str, Any] | None]) -> list[Verdict | None]:
        """Judge each `doc._.relevance_summary` beside the others that have its prompt."""
        cohorts: dict[str, dict[int, Any]] = defaultdict(dict)
        for index, summary in enumerate(summaries):
            if summary:
                cohorts[summary[0]][index] = summary[1]
        verdicts: dict[int, Verdict] = {}
        for prompt, cohort in cohorts.items():
            if isinstance(self.method, LearnedRelevance):
                found = self.method.judge(prompt, list(cohort.values()), self._lexicon)
            else:
                found = self.method.judge(prompt, list(cohort.values()))
            verdicts.update(zip(cohort, found, strict=True))
        return [verdicts.get(index) for index in range(len(summaries))]

    def set_annotations(self, docs: Iterable[Doc], verdicts: Iterable[Verdict | None]) -> None:
        for doc, verdict in zip(docs, verdicts, strict=True):
            extensions = doc._
            for name in Verdict._fields:
                extensions.set(name, getattr(verdict, name, None))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        start_from: str | None = SHIPPED,
        background: Path | None = None,
    ) -> None:
        """Take the weights in the pipeline `start_from` or, if it is None, learn them from the examples.

        The shipped weights are the default method's, so any other learns its own: from the text file `background`,
        if there is one.
        """
        docs = background_docs(get_examples, nlp or self.nlp, background)
        if isinstance(self.method, LearnedRelevance):
            if background:
                raise EssayError("The default relevance method learns from essays with prompts, not a background.")
            encoder = find_encoder(nlp or self.nlp)
            if start_from:
                self.start_from(start_from)
                check_encoder(self.name, self.cfg["encoder"], encoder.hash)
            else:
                self.method.fit(_topics(docs, encoder.lexicon), encoder.lexicon)
                self.cfg["encoder"] = encoder.hash
        elif start_from and start_from != SHIPPED and not background:
            self.start_from(start_from)
        else:
            self.method.fit(docs)
            self.cfg["fitted"] = True

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_relevance(examples)

    @property
    def _lexicon(self) -> Lexicon:
        return find_encoder(self.nlp).lexicon

    def _files(self) -> dict[str, bytes]:
        return {"method": self.method.to_bytes()}

    def _load_files(self, files: dict[str, bytes]) -> None:
        if {"encoder", "fitted"} <= self.cfg.keys():
            raise EssayError(f"The saved {self.name} belongs to another method than the config's. Initialize it anew.")
        self.method.from_bytes(files["method"])


def prompt_of(doc: Doc) -> str:
    """The Doc's prompt without the letter case and spacing that would split one cohort in two; empty if it has none."""
    if doc._.prompt is None:
        return ""
    if not isinstance(doc._.prompt, str):
        raise EssayError(f"doc._.prompt must be a string or None, not {type(doc._.prompt).__name__}.")
    check_prompt(doc._.prompt)
    return prompt_key(doc._.prompt)


def _topics(docs: Iterable[Doc], lexicon: Lexicon) -> list[Topic]:
    topics: dict[str, Topic] = {}
    for doc in docs:
        text, prompt, meta = doc.text, prompt_of(doc), doc.user_data.get(META, {})
        if prompt and text.strip() and not doc._.off_topic:
            if prompt not in topics:
                topics[prompt] = Topic([prompt, meta.get("prompt_name", prompt)], [], bool(meta.get("open_prompt")))
            topics[prompt].essays.append(lexicon.split([text[start:end] for start, end in find_paragraphs(text)]))
    return list(topics.values())
