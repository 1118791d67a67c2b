"""Zhou et al.'s DSS-LR: for each role, a linear regression from a paragraph's labels to its score."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry

from ..arrays import Floats, dump_arrays, load_arrays
from ..errors import EssayError
from ..labels import LABELS
from .layout import labels_by_paragraph
from .patterns import PATTERNS, Pattern
from .roles import paragraph_roles

_NO_PREVIOUS = -1.0
_BLUR = 0.05
# The nine counts, the edit distance, the previous score and the intercept.
_WEIGHTS = len(LABELS) + 3
_MIN_FOR_OWN_LINE = 2 * _WEIGHTS
_MIN_FOR_ENVELOPE = 5 * _WEIGHTS


@runtime_checkable
class ScorerMethod(Protocol):
    """What the `method` of `paragraph_scorer` must offer. Every Doc has been tagged, and has a paragraph."""

    def fit(self, docs: Sequence[Doc], scores: Sequence[Floats]) -> None:
        """Learn from each Doc's gold scores: one for each paragraph, NaN where none is known."""

    def predict(self, doc: Doc) -> Floats:
        """One score for each paragraph. That of a title or sign-off is ignored."""

    def to_bytes(self) -> bytes: ...
    def from_bytes(self, data: bytes) -> None: ...


@registry.misc("spacy_essay.DssLr.v1")
class DssLr:
    def __init__(self, patterns: dict[str, str] | None = None, contamination: float = 0.1, seed: int = 0) -> None:
        if unknown := (patterns or {}).keys() - PATTERNS.keys():
            raise EssayError(f"patterns has {', '.join(sorted(unknown))}; the roles are {', '.join(PATTERNS)}.")
        if not 0 <= contamination < 0.5:
            raise EssayError(f"contamination is a share from 0 to under 0.5, not {contamination}.")
        self.patterns = {role: Pattern(pattern) for role, pattern in (PATTERNS | (patterns or {})).items()}
        self.contamination, self.seed = contamination, seed
        self.weights: dict[str, Floats] = {}

    def fit(self, docs: Sequence[Doc], scores: Sequence[Floats]) -> None:
        """As in the paper, training sees the true previous score; where there is none, the mean stands in."""
        usual = np.nanmean(np.concatenate(scores))
        rows: dict[str, list[list[float]]] = {role: [] for role in self.patterns}
        for doc, gold in zip(docs, scores, strict=True):
            previous = _NO_PREVIOUS
            for at, role, features in self.describe(doc):
                if known := not np.isnan(gold[at]):
                    rows[role].append([*features, previous, gold[at]])
                previous = gold[at] if known else usual
        if not (pooled := [row for own in rows.values() for row in own]):
            raise EssayError("DSS-LR needs paragraphs with gold scores, other than titles and sign-offs.")
        for role, own in rows.items():
            self.weights[role] = self._fit_line(np.array(own if len(own) >= _MIN_FOR_OWN_LINE else pooled))

    def predict(self, doc: Doc, oracle: Floats | None = None) -> Floats:
        """Each score feeds the next. `oracle` holds gold scores that do so instead, as no new essay's can."""
        scores, previous = np.zeros(len(labels_by_paragraph(doc))), _NO_PREVIOUS
        for at, role, features in self.describe(doc):
            scores[at] = self.weights[role] @ [*features, previous, 1]
            previous = scores[at] if oracle is None or np.isnan(oracle[at]) else oracle[at]
        return scores

    def describe(self, doc: Doc) -> list[tuple[int, str, list[int]]]:
        """For each paragraph that is scored: its index, its role, and its nine counts and edit distance."""
        paragraphs = labels_by_paragraph(doc)
        return [
            (at, role, [*map(labels.count, LABELS), self.patterns[role].distance(labels)])
            for at, (role, labels) in enumerate(zip(paragraph_roles(paragraphs), paragraphs, strict=True))
            if role in self.patterns
        ]

    def to_bytes(self) -> bytes:
        return dump_arrays(**self.weights)

    def from_bytes(self, data: bytes) -> None:
        self.weights = load_arrays(data)

    def _fit_line(self, table: Floats) -> Floats:
        from sklearn.linear_model import LinearRegression

        if self.contamination and len(table) >= _MIN_FOR_ENVELOPE:
            table = table[self._inliers(table)]
        line = LinearRegression().fit(table[:, :-1], table[:, -1])
        return np.append(line.coef_, line.intercept_)

    def _inliers(self, table: Floats) -> Floats:
        from sklearn.covariance import EllipticEnvelope
        from sklearn.preprocessing import StandardScaler

        # Counts that are mostly zero have a singular covariance. A little noise gives it an inverse.
        standard = StandardScaler().fit_transform(table)
        blurred = standard + np.random.default_rng(self.seed).normal(scale=_BLUR, size=table.shape)
        share = self.contamination
        envelope = EllipticEnvelope(contamination=share, support_fraction=1 - share, random_state=self.seed)
        return envelope.fit_predict(blurred) == 1
