"""The paper's local-density threshold, and the reference prompts that it is compared with."""

from itertools import accumulate

import numpy as np
from spacy.util import registry

from ...arrays import Floats
from ...errors import EssayError

# Li and Wen's Table 6.
_REFERENCES = [
    "Christmas in America",
    "Health is more important",
    "Protect our eyes",
    "Some people think children different abilities together benefits everyone, others think intelligent children "
    "should be taught separately and given special treatment.",
    "In many countries women are able to join the armed forces now on the equal basis of men. However, some people "
    "think only men should be members of the army, navy and Air Force.",
    "Traditional cultures will be lost as technology develops. Technology and traditional cultures are incompatible.",
    "Old man got recruited",
    "Should students do the housework",
    "The traffic jams in the highway",
]
_PRECISION = 10**9


@registry.misc("spacy_essay.LocalDensity.v1")
class LocalDensity:
    """Cuts midway between the densest window of scores and the first peak of density above the lowest."""

    def __init__(self, windows: int = 10) -> None:
        if windows < 3:
            raise EssayError(f"Local density needs at least 3 windows, not {windows}.")
        self.windows = windows

    def __call__(self, scores: Floats, reference_scores: Floats) -> Floats:
        cut = self.cut(scores)
        return np.zeros(len(scores), dtype=bool) if cut is None else scores < cut

    def cut(self, scores: Floats) -> float | None:
        """None where the scores are too few for a window, or the densest is too near the bottom."""
        if len(scores) < self.windows:
            return None
        falling, stride = np.sort(scores)[::-1], len(scores) // self.windows
        size = max(2, stride)  # One score has no density.
        densities = window_densities(falling, size)
        on, off = int(np.argmax(densities)), len(densities) - 1
        if off < on + 2 * stride:
            return None
        while off > on + 2 * stride and densities[off - 1] >= densities[off]:
            off -= 1
        return float(falling[[on, on + size - 1, off, off + size - 1]].mean())


def window_densities(falling: Floats, size: int) -> list[float]:
    """(1 + size²) / (1 + the sum of distances between pairs), for each window of scores that are sorted downwards."""
    # In a sorted window the j-th score counts size - 1 - 2j times, so two running sums give every window at once.
    # They are integers, because rounding errors in them would break ties between windows.
    units = [round(score * _PRECISION) for score in falling.tolist()]
    sums = list(accumulate(units, initial=0))
    moments = list(accumulate((at * score for at, score in enumerate(units)), initial=0))
    distances = (
        (size - 1 + 2 * at) * (sums[at + size] - sums[at]) - 2 * (moments[at + size] - moments[at])
        for at in range(len(units) - size + 1)
    )
    return [(1 + size**2) / (1 + distance / _PRECISION) for distance in distances]


@registry.misc("spacy_essay.ReferencePrompts.v1")
class ReferencePrompts:
    """On topic where the real prompt ranks in the `top` share of itself and the references. It wins a tie."""

    def __init__(self, references: list[str] | None = None, top: float = 0.25) -> None:
        if references == [] or not 0 < top < 1:
            raise EssayError("The reference-prompt threshold needs at least one reference, and top between 0 and 1.")
        self.references, self.top = references or _REFERENCES, top

    def __call__(self, scores: Floats, reference_scores: Floats) -> Floats:
        ranks = 1 + (reference_scores > scores[:, None]).sum(axis=1)
        return (ranks > 1) & (ranks / (1 + reference_scores.shape[1]) > self.top)
