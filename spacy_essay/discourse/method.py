"""Zhou et al.'s tagger: groups of features, a classifier, and a grid search for its settings."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

import numpy as np
import srsly
from spacy.tokens import Doc
from spacy.util import registry

from ..arrays import Floats, Ints
from ..errors import EssayError
from ..extensions import SENTENCES
from .chain import Chain
from .partial import resolve_labels
from .protocols import UNKNOWN, Choose, Classifier, FeatureGroup, LearnedFeatureGroup
from .search import Essay, Trial, choose_likeliest, search_grid


@registry.misc("spacy_essay.FeatureTagger.v1")
class FeatureTagger:
    def __init__(
        self,
        features: dict[str, Any],  # spaCy checks this type before it has built the groups.
        classifier: Classifier,
        folds: int = 10,
        search_essays: int = 300,
        seed: int = 0,
    ) -> None:
        if not features or min(folds, search_essays) < 2:
            raise EssayError("The tagger needs a group of features, and folds and search_essays of at least 2.")
        self.features: dict[str, FeatureGroup] = dict(sorted(features.items()))
        self.chain = Chain(classifier, any(getattr(group, "previous_label", False) for group in features.values()))
        self.folds, self.search_essays, self.seed = folds, search_essays, seed
        self.trials: list[Trial] = []

    def fit(self, docs: Sequence[Doc], candidates: Sequence[Any]) -> list[Floats]:
        """Search the grid on a sample of the essays, then learn from them all."""
        essays = self._fit_features(docs, candidates)
        order = np.random.default_rng(self.seed).permutation(len(essays)).tolist()
        searched = [at for at in order if (essays[at].labels != UNKNOWN).any()][: self.search_essays]
        self.trials, logits = search_grid(self.chain, [essays[at] for at in searched], self.folds)
        held_out = dict(zip(searched, logits, strict=True))
        if others := [at for at in order if at not in held_out]:
            self._fit_chain([essays[at] for at in searched])
            held_out |= {at: self.chain.decode([essays[at].rows], choose_likeliest)[0] for at in others}
        self._fit_chain(essays)
        return [held_out[at] for at in range(len(essays))]

    def predict(self, doc: Doc, choose: Choose, oracle: Any = None) -> Floats:
        rows = self._stacked(doc, [group(doc) for group in self.features.values()])
        return self.chain.decode([rows], choose, None if oracle is None else [oracle])[0]

    def ablations(self, docs: Sequence[Doc], candidates: Sequence[Any]) -> Iterator[tuple[str, "FeatureTagger"]]:
        """For each group, a tagger trained on it alone with the settings that the search chose."""
        for name, group in self.features.items():
            alone = FeatureTagger({name: deepcopy(group)}, deepcopy(self.chain.classifier), seed=self.seed)
            alone.trials = self.trials
            alone._fit_chain(alone._fit_features(docs, candidates))
            yield name, alone

    def to_bytes(self) -> bytes:
        learned = {name: group.to_bytes() for name, group in self._learned_groups().items()}
        saved = {"parts": self._parts(), "trials": list(map(list, self.trials)), "features": learned}
        return bytes(srsly.msgpack_dumps(saved | {"chain": self.chain.to_bytes()}))

    def from_bytes(self, data: bytes) -> None:
        saved = srsly.msgpack_loads(data)
        if saved["parts"] != self._parts():
            raise EssayError(f"The tagger was trained with {saved['parts']}, but the config has {self._parts()}.")
        self.trials = [Trial(*trial) for trial in saved["trials"]]
        self.chain.from_bytes(saved["chain"])
        for name, group in self._learned_groups().items():
            group.from_bytes(saved["features"][name])

    def _fit_features(self, docs: Sequence[Doc], candidates: Sequence[Any]) -> list[Essay]:
        labels, learned = self._resolve(docs, candidates), self._learned_groups()
        blocks = [
            learned[name].fit(docs, labels) if name in learned else list(map(group, docs))
            for name, group in self.features.items()
        ]
        return list(map(Essay, map(self._stacked, docs, zip(*blocks, strict=True)), labels, candidates))

    def _fit_chain(self, essays: Sequence[Essay]) -> None:
        self.chain.fit([essay.rows for essay in essays], [essay.labels for essay in essays], self.trials[0].settings)

    def _resolve(self, docs: Sequence[Doc], candidates: Sequence[Any]) -> list[Ints]:
        texts = [sentence.text for doc in docs for sentence in doc.spans[SENTENCES]]
        labels = resolve_labels(texts, np.vstack(candidates), self.seed)
        essays = np.split(labels, np.cumsum([len(essay) for essay in candidates])[:-1])
        if sum((essay != UNKNOWN).any() for essay in essays) < 2 or len(set(labels.tolist()) - {UNKNOWN}) < 2:
            raise EssayError("The tagger needs at least 2 essays with gold labels, and 2 different labels.")
        return essays

    def _stacked(self, doc: Doc, blocks: Sequence[Floats]) -> Floats:
        count = len(doc.spans[SENTENCES])
        for name, block in zip(self.features, blocks, strict=True):
            if np.ndim(block) != 2 or len(block) != count or not np.isfinite(block).all():
                raise EssayError(f"The feature group {name} must give a row of finite numbers for each sentence.")
        return np.hstack(blocks, dtype=np.float32)

    def _learned_groups(self) -> dict[str, LearnedFeatureGroup]:
        return {name: group for name, group in self.features.items() if isinstance(group, LearnedFeatureGroup)}

    def _parts(self) -> str:
        return f"{type(self.chain.classifier).__name__} on {', '.join(self.features)}"
