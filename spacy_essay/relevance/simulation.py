"""Cases to learn from, made by swapping on-topic essays between prompts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Ints, unit
from ..encoder.lexicon import Lexicon

_SHORT_SHARE = 0.12
_SIZES = (3, 4, 6, 9, 14, 20, 30, 30, 45, 80)
_STRANGER_SHARES = (0, 0.05, 0.1, 0.1, 0.1, 0.2, 0.4)


class Topic(NamedTuple):
    wordings: list[str]  # The prompt, and its title where the corpus has one.
    essays: list[list[Ints]]  # Pieces, by paragraph.
    is_open: bool  # Any subject would do, so no essay is a stranger to it.


class Cohort(NamedTuple):
    prompt: str
    essays: list[Ints]
    on_topic: list[bool]
    right_prompt: bool


class Simulation:
    def __init__(self, topics: Sequence[Topic], lexicon: Lexicon, seed: int = 0) -> None:
        self.topics, self.lexicon = topics, lexicon
        self.rng = np.random.default_rng(seed)
        centres = unit(np.array([lexicon.meanings([*map(np.concatenate, t.essays[:50])]).sum(axis=0) for t in topics]))
        self.neighbours = [
            [at for at in np.argsort(-centres @ centre) if at != own] for own, centre in enumerate(centres)
        ]
        # Large topics come up more often, but not so often that their wording is all that is learned.
        self.chances = np.array([min(len(topic.essays), 100) ** 0.7 for topic in topics])
        self.chances /= self.chances.sum()

    def cohorts(self, count: int) -> Iterator[Cohort]:
        for own in self.rng.choice(len(self.topics), count, p=self.chances):
            topic = self.topics[own]
            prompt = self._wording(topic)
            size = int(self.rng.choice(_SIZES))
            short_share = 0.9 if self.rng.random() < 0.1 else _SHORT_SHARE
            if not topic.is_open and self.rng.random() < 0.15:
                essays = self._essays(self._other(own), size, short_share)
                yield Cohort(prompt, essays, [False] * len(essays), False)
                continue
            if self.rng.random() < 0.06:
                prompt = self._loose_title(topic)
            share = 0 if topic.is_open else self.rng.choice(_STRANGER_SHARES)
            essays = self._essays(topic, max(2, round(size * (1 - share))), short_share)
            wanted = min(self.rng.poisson(len(essays) * share / (1 - share)), len(essays) - 1)
            near = self.rng.random() < 0.3
            strangers = [self._essays(self._other(own, near), 1, short_share)[0] for _ in range(wanted)]
            if self.rng.random() < 0.08:
                essays, strangers = ([self._with_own_examples(e, own) for e in group] for group in (essays, strangers))
            if self.rng.random() < 0.25:
                strangers = [self._pasted(self._stuffed(essay, prompt), prompt, 0.8) for essay in strangers]
            # Honest writers paste the prompt too, so that alone must not count against an essay.
            essays = [self._pasted(essay, prompt, 0.06) for essay in essays]
            yield Cohort(prompt, essays + strangers, [True] * len(essays) + [False] * len(strangers), True)

    def singles(self, count: int) -> Iterator[tuple[str, Ints, bool]]:
        """A prompt, an essay, and whether they belong together."""
        for own in self.rng.choice(len(self.topics), count, p=self.chances):
            topic = self.topics[own]
            on_topic = topic.is_open or self.rng.random() < 0.6
            essays = self._essays(topic if on_topic else self._other(own), 1, _SHORT_SHARE)
            yield self._wording(topic), essays[0], on_topic

    def drifters(self, count: int) -> Iterator[tuple[str, list[Ints], Ints]]:
        """A prompt, an essay's paragraphs, and which of them are its own."""
        for own in self.rng.choice(len(self.topics), count, p=self.chances):
            topic, donor = self.topics[own], self._other(own)
            paragraphs = topic.essays[self.rng.integers(len(topic.essays))]
            foreign = donor.essays[self.rng.integers(len(donor.essays))]
            foreign = foreign[self.rng.integers(len(foreign)) :][: self.rng.choice([0, 1, 1, 2, 3])]
            at = self.rng.integers(1, len(paragraphs) + 1)
            mixed = paragraphs[:at] + foreign + paragraphs[at + len(foreign) :]
            places = np.arange(len(mixed))
            yield self._wording(topic), mixed, (places < at) | (places >= at + len(foreign))

    def _wording(self, topic: Topic) -> str:
        return topic.wordings[-1 if self.rng.random() < 0.4 else 0]

    def _loose_title(self, topic: Topic) -> str:
        """Archives file essays under titles that few of them echo: here, words that some of them happen to use."""
        used = [np.unique(essay) for essay in self._essays(topic, 6, 0)]
        pieces, users = np.unique(np.concatenate(used), return_counts=True)
        chances = self.lexicon.weights[pieces].astype(float) * (users > 1) + 1e-6
        return self.lexicon.tokenizer.decode(self.rng.choice(pieces, 3, p=chances / chances.sum()).tolist())

    def _other(self, own: int, near: bool = False) -> Topic:
        others = self.neighbours[own][:2] if near else self.neighbours[own]
        return self.topics[self.rng.choice(others, p=self.chances[others] / self.chances[others].sum())]

    def _essays(self, topic: Topic, count: int, short_share: float) -> list[Ints]:
        chosen = self.rng.choice(len(topic.essays), min(count, len(topic.essays)), replace=False)
        essays = [np.concatenate(topic.essays[at]) for at in chosen]
        return [self._shortened(essay) if self.rng.random() < short_share else essay for essay in essays]

    def _shortened(self, essay: Ints) -> Ints:
        """A short answer: the opening or, harder to recognise, a stretch from the middle."""
        length = int(np.exp(self.rng.uniform(np.log(10), np.log(200))))
        start = self.rng.integers(max(1, len(essay) - length)) if self.rng.random() < 0.4 else 0
        return essay[start : start + length]

    def _with_own_examples(self, essay: Ints, own: int) -> Ints:
        """On a broad prompt each writer brings examples that nobody else has: here, the openings of other essays."""
        donors = (self.topics[at] for at in self.rng.choice(self.neighbours[own], self.rng.integers(1, 4)))
        examples = [self._essays(donor, 1, 0)[0][:150] for donor in donors]
        return np.concatenate([essay[: self.rng.integers(100, 400)], *examples])

    def _stuffed(self, essay: Ints, prompt: str) -> Ints:
        pieces = self.lexicon.split([prompt])[0]
        telling = self.lexicon.weights[pieces].astype(float) + 1e-3
        places = np.arange(0, len(essay), self.rng.integers(15, 50))
        keywords = self.rng.choice(self.rng.choice(pieces, 8, p=telling / telling.sum()), len(places))
        return np.insert(essay, places, keywords)

    def _pasted(self, essay: Ints, prompt: str, chance: float) -> Ints:
        return np.concatenate([*self.lexicon.split([prompt]), essay]) if self.rng.random() < chance else essay
