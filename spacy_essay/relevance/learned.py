"""The default method: four small decisions, learned on essays swapped between prompts."""

import hashlib
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.util import registry

from ..arrays import Floats, Ints, dump_arrays, load_arrays, sigmoid
from ..encoder.lexicon import Lexicon
from ..errors import EssayError
from .alone import Vocabulary, alone_features, read_vocabulary
from .cohort import Summary, cohort_features
from .drift import drift_features
from .judge import Judge
from .method import MIN_COHORT, Verdict, doubts_prompt
from .prompt import Prompt, read_prompt
from .simulation import Simulation, Topic

_MIN_TOPICS = 3
_LARGEST_PART = 4000
_SUMMARY_WORDS = 150
_OFF_TOPIC_PRIOR = 0.1
# Above the true rate, since on dev no rightly filed class came near the line and many wrongly filed ones did.
_WRONG_PROMPT_PRIOR = 0.15
_DRIFT_PRIOR = 0.04
# In summed word weights: from about one sentence, which is never enough to flag, to about three.
_ENOUGH_CONTENT = (2, 9)
# Where the prompt is wrong for the class, an essay must be this much surer, in log odds, to be its exception.
_EXCEPTION_MARGIN = 6
# Where even the usual essay hardly echoes the prompt, the prompt says little of what belongs. Both are in log odds.
_VAGUE_FOR_COHORT, _CAUTION = (0.5, 3), 1.5
# The same holds for a bare title where no class shows what it stands for.
_CAUTION_ALONE = 0.7


@registry.misc("spacy_essay.LearnedRelevance.v1")
class LearnedRelevance:
    def __init__(self, threshold: float = 0.5) -> None:
        self.threshold = threshold
        self.judges: dict[str, Judge] = {}
        self._prompts: dict[str, Prompt] = {}

    def read(self, prompt: str, pieces: Ints, paragraph_of: Ints, lexicon: Lexicon) -> tuple[Summary, list[int]]:
        """An essay's summary, and the paragraphs that drift. `paragraph_of` has an entry for each piece."""
        asked = self._prompt(prompt, lexicon)
        words = read_vocabulary(pieces, asked, lexicon)
        judged, features = drift_features(words, paragraph_of, asked)
        drifting = judged[sigmoid(self.judges["drift"](features)) < self.threshold] if len(judged) else judged
        drifting = drifting if asked.definiteness == 1 else drifting[:0]
        return self._summary(asked, pieces, words), drifting.tolist()

    def judge(self, prompt: str, summaries: Sequence[Any], lexicon: Lexicon) -> list[Verdict]:
        """Verdicts for essays on one prompt. Neither their order nor duplicates change any."""
        essays = [Summary(*summary) for summary in summaries]
        distinct = dict(sorted({essay.fingerprint: essay for essay in essays}.items()))
        # In order of fingerprint, each part of a large cohort is a fair sample of it.
        ordered, parts = list(distinct.values()), math.ceil(len(distinct) / _LARGEST_PART)
        relevance = np.empty(len(ordered))
        for first in range(parts):
            relevance[first::parts] = self._relevance(ordered[first::parts], self._prompt(prompt, lexicon))
        off_topic = relevance < self.threshold
        doubtful = doubts_prompt(off_topic)
        verdicts = {
            key: Verdict(round(float(score), 4), bool(flag), len(distinct), doubtful)
            for key, score, flag in zip(distinct, relevance, off_topic, strict=True)
        }
        return [verdicts[essay.fingerprint] for essay in essays]

    def _relevance(self, essays: Sequence[Summary], asked: Prompt) -> Floats:
        log_odds = np.array([essay.log_odds for essay in essays])
        relevance = sigmoid(log_odds + _CAUTION_ALONE * asked.is_title)
        if len(essays) >= MIN_COHORT:
            each, whole = cohort_features(essays, asked)
            right_prompt = 1 - asked.definiteness * sigmoid(-self.judges["cohort"](whole))
            caution = np.interp(np.median(log_odds), _VAGUE_FOR_COHORT, (_CAUTION, 0))
            beside_others = sigmoid(self.judges["member"](each) + caution)
            as_exception = sigmoid(log_odds - _EXCEPTION_MARGIN)
            relevance = right_prompt * beside_others + (1 - right_prompt) * as_exception
        # A few words cannot show that their writer meant something else.
        content = np.array([essay.weights.sum(dtype=float) for essay in essays])
        benefit_of_doubt = np.interp(content, _ENOUGH_CONTENT, (1 - _OFF_TOPIC_PRIOR, 0))
        return relevance + benefit_of_doubt * (1 - relevance)

    def fit(self, topics: Sequence[Topic], lexicon: Lexicon) -> None:
        if len(topics) < _MIN_TOPICS:
            raise EssayError(f"Relevance is learned from essays on at least {_MIN_TOPICS} prompts, not {len(topics)}.")
        self._prompts.clear()
        simulation = Simulation(topics, lexicon)
        scale = min(sum(len(topic.essays) for topic in topics), 3000)
        self._fit_alone(simulation, 6 * scale)
        self._fit_drift(simulation, 2 * scale)
        self._fit_cohorts(simulation, 2 * scale)

    def _fit_alone(self, simulation: Simulation, count: int) -> None:
        features, labels = [], []
        for prompt, pieces, on_topic in simulation.singles(count):
            asked = self._prompt(prompt, simulation.lexicon)
            features.append(alone_features(read_vocabulary(pieces, asked, simulation.lexicon), asked))
            labels.append(on_topic)
        self.judges["alone"] = Judge.fit(np.array(features), np.array(labels), _OFF_TOPIC_PRIOR)

    def _fit_drift(self, simulation: Simulation, count: int) -> None:
        features: list[Floats] = []
        labels: list[bool] = []
        for prompt, paragraphs, own in simulation.drifters(count):
            asked = self._prompt(prompt, simulation.lexicon)
            words = read_vocabulary(np.concatenate(paragraphs), asked, simulation.lexicon)
            paragraph_of = np.repeat(np.arange(len(paragraphs)), [len(paragraph) for paragraph in paragraphs])
            judged, rows = drift_features(words, paragraph_of, asked)
            features.extend(rows)
            labels.extend(own[judged])
        self.judges["drift"] = Judge.fit(np.array(features), np.array(labels), _DRIFT_PRIOR)

    def _fit_cohorts(self, simulation: Simulation, count: int) -> None:
        members: list[Floats] = []
        on_topic: list[bool] = []
        cohorts, right_prompt = [], []
        for cohort in simulation.cohorts(count):
            if len(cohort.essays) >= MIN_COHORT:
                asked = self._prompt(cohort.prompt, simulation.lexicon)
                summaries = [
                    self._summary(asked, pieces, read_vocabulary(pieces, asked, simulation.lexicon))
                    for pieces in cohort.essays
                ]
                each, whole = cohort_features(summaries, asked)
                cohorts.append(whole)
                right_prompt.append(cohort.right_prompt)
                if cohort.right_prompt:
                    members.extend(each)
                    on_topic.extend(cohort.on_topic)
        self.judges["member"] = Judge.fit(np.array(members), np.array(on_topic), _OFF_TOPIC_PRIOR)
        self.judges["cohort"] = Judge.fit(np.array(cohorts), np.array(right_prompt), _WRONG_PROMPT_PRIOR)

    def _summary(self, asked: Prompt, pieces: Ints, words: Vocabulary) -> Summary:
        log_odds = float(self.judges["alone"](np.array(alone_features(words, asked))))
        heaviest = np.argsort(-words.weights, kind="stable")[:_SUMMARY_WORDS]
        return Summary(
            hashlib.blake2b(pieces.tobytes(), digest_size=12).digest(),
            asked.definiteness * log_odds + (1 - asked.definiteness) * math.log(1 / _OFF_TOPIC_PRIOR - 1),
            words.copied,
            words.meaning.astype(np.float16),
            words.stems[heaviest],
            words.weights[heaviest].astype(np.float16),
        )

    def _prompt(self, text: str, lexicon: Lexicon) -> Prompt:
        if (prompt := self._prompts.get(text)) is None:
            if len(self._prompts) > 500:
                self._prompts.clear()
            prompt = self._prompts[text] = read_prompt(text, lexicon)
        return prompt

    def to_bytes(self) -> bytes:
        return dump_arrays(**{f"{n}.{k}": v for n, judge in self.judges.items() for k, v in judge._asdict().items()})

    def from_bytes(self, data: bytes) -> None:
        arrays = load_arrays(data)
        names = sorted({key.partition(".")[0] for key in arrays})
        self.judges = {name: Judge(*(arrays[f"{name}.{field}"] for field in Judge._fields)) for name in names}
        self._prompts.clear()
