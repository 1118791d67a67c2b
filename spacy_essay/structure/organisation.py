"""How well the whole essay is organised: which elements it has, in what order, and how far developed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, sigmoid
from ..encoder.network import Encoding
from ..labels import ARGUMENTATIVE, SUPPORT
from ..runs import repeated

ELEMENTS = {
    "background": ("BI",),
    "main claim": ("MC",),
    "reasons": ("RS",),
    "support": SUPPORT,
    "evidence": ("ED",),
    "concession": ("CS",),
    "conclusion": ("CC",),
}
_RUN = 4
_USUAL_PIECES = 450


class Organisation(NamedTuple):
    """The parts of the score, each from 0 to 1."""

    completeness: float
    development: float
    paragraphing: float
    quality: float
    order: float
    originality: float
    missing: list[str]

    @property
    def score(self) -> float:
        substance = 0.12 * self.completeness + 0.4 * self.development + 0.08 * self.paragraphing + 0.4 * self.quality
        return round(substance * (0.75 + 0.25 * self.order) * self.originality, 4)


def judge_organisation(
    encoding: Encoding, labels: Sequence[str], paragraph_quality: Floats, expected: Sequence[str]
) -> Organisation:
    fresh = _freshness(encoding)
    argued = encoding.lengths * fresh * np.array([label in ARGUMENTATIVE for label in labels])
    present = set(labels)
    missing = [element for element in expected if present.isdisjoint(ELEMENTS[element])]
    by_paragraph = np.bincount(encoding.paragraph_of, argued)
    total = argued.sum()
    return Organisation(
        completeness=1 - len(missing) / max(1, len(expected)),
        development=float(1 - np.exp(-total / _USUAL_PIECES)),
        # Four paragraphs of some substance earn it all; a wall of text or a line a sentence earns little.
        paragraphing=float(min(1, np.minimum(by_paragraph / 50, 1).dot(by_paragraph >= 25) / 4)),
        quality=float(by_paragraph @ paragraph_quality / (total + 1e-6)),
        order=float(sigmoid(-encoding.disorder.mean() / 2)),
        originality=float(encoding.lengths @ fresh / encoding.lengths.sum()),
        missing=missing,
    )


def _freshness(encoding: Encoding) -> Floats:
    """For each sentence: 1 if it is new, falling to 0 as it repeats earlier wording."""
    covered = repeated(encoding.pieces, _RUN)
    shares = np.add.reduceat(covered, np.cumsum(encoding.lengths) - encoding.lengths, dtype=float) / encoding.lengths
    # A conclusion rightly takes up the words of the claim, so only most of a sentence counts as a copy.
    return np.clip((0.9 - shares) / 0.25, 0, 1)
