"""Score each essay against its prompt, then let a threshold part the cohort."""

import hashlib
import math
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
import srsly
from spacy.lang.en import English
from spacy.tokens import Doc
from spacy.util import registry

from ...corpus.record import prompt_key
from ...errors import EssayError
from ...topics.forms import WordForms
from ..method import Verdict, doubts_prompt
from ..prompt import INSTRUCTIONS
from .parts import Passage, Scorer, Threshold, Trainable


@registry.misc("spacy_essay.PaperRelevance.v1")
class PaperRelevance:
    def __init__(
        self,
        scorer: Scorer,
        threshold: Threshold,
        spelling: bool = False,
        lemmas: bool = False,
        drop_instructions: bool = True,
    ) -> None:
        if not callable(scorer) or not callable(threshold):
            raise EssayError('scorer and threshold must be registered functions, as {"@misc": NAME}.')
        self.scorer, self.threshold = scorer, threshold
        self.forms, self.drop_instructions = WordForms(spelling, lemmas), drop_instructions

    def fit(self, docs: Iterable[Doc]) -> None:
        if isinstance(self.scorer, Trainable):
            self.scorer.fit([self.forms.words(doc) for doc in docs])

    def read(self, prompt: str, doc: Doc) -> tuple[Sequence[Any], list[int]] | None:
        """The summary is a hash of the essay, its score, and its scores for the threshold's reference prompts."""
        essay = Passage(doc, self.forms.counts(doc))
        if (score := self._score(essay, prompt)) is None:
            return None
        others = [self._score(essay, prompt_key(other)) for other in getattr(self.threshold, "references", ())]
        fingerprint = hashlib.blake2b(" ".join(doc.text.split()).encode(), digest_size=12).digest()
        return (fingerprint, score, *(-math.inf if other is None else other for other in others)), []

    def judge(self, prompt: str, summaries: Sequence[Any]) -> list[Verdict]:
        """Verdicts for essays on one prompt. Neither their order nor duplicates change any."""
        distinct = {key: scores for key, *scores in sorted(map(tuple, summaries))}
        scores = np.array(list(distinct.values()))
        off_topic = np.asarray(self.threshold(scores[:, 0], scores[:, 1:]))
        if off_topic.dtype != bool or off_topic.shape != (len(scores),):
            raise EssayError("A threshold must return one bool for each score.")
        doubtful = doubts_prompt(off_topic)
        verdicts = {
            key: Verdict(round(float(score), 4), bool(flag), len(distinct), doubtful)
            for key, score, flag in zip(distinct, scores[:, 0].clip(0, 1), off_topic, strict=True)
        }
        return [verdicts[summary[0]] for summary in summaries]

    def _score(self, essay: Passage, prompt: str) -> float | None:
        asked = _read_prompt(prompt, self.forms.lemmas, self.drop_instructions)
        if not asked.words or (score := self.scorer(essay, asked)) is None:
            return None
        if not math.isfinite(score):
            raise EssayError(f"A scorer must return a finite number or None, not {score}.")
        return float(score)

    def to_bytes(self) -> bytes:
        weights = {type(self.scorer).__name__: self.scorer.to_bytes()} if isinstance(self.scorer, Trainable) else {}
        return bytes(srsly.msgpack_dumps(weights))

    def from_bytes(self, data: bytes) -> None:
        if isinstance(self.scorer, Trainable):
            name, weights = type(self.scorer).__name__, srsly.msgpack_loads(data)
            if name not in weights:
                raise EssayError(f"The saved prompt_relevance has no weights for {name}. Initialize it anew.")
            self.scorer.from_bytes(weights[name])


@lru_cache(500)
def _read_prompt(prompt: str, lemmas: bool, drop_instructions: bool) -> Passage:
    doc = _english().make_doc(prompt)
    dropped = _instructions(lemmas) if drop_instructions else ()
    return Passage(doc, {word: n for word, n in WordForms(lemmas=lemmas).counts(doc).items() if word not in dropped})


@cache
def _instructions(lemmas: bool) -> frozenset[str]:
    return frozenset(WordForms(lemmas=lemmas).counts(_english().make_doc(INSTRUCTIONS)))


@cache
def _english() -> English:
    return English()
