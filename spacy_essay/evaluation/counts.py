"""Count right and wrong sentence labels, where a gold sentence may have several candidates."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..arrays import Floats, Ints
from ..corpus.gold import OR
from ..errors import EssayError
from ..extensions import DISCOURSE
from ..labels import LABEL_INDEX, LABELS, SUPPORT
from ..segmentation import Bounds
from ..segmentation.tokens import most_covering
from .metrics import from_counts

# The classes that public corpora mark: RI and ED are one, and TST and IRL are not annotated.
MERGED = {"BI": ("BI",), "MC": ("MC",), "RS": ("RS",), "EV": SUPPORT, "CS": ("CS",), "CC": ("CC",)}
_MEMBERS = np.array([[label in members for members in MERGED.values()] for label in LABELS])
_IS_SUPPORT = np.isin(LABELS, SUPPORT)


class Labelling(NamedTuple):
    """What a pipeline said of each gold sentence. The label is -1 where it said nothing."""

    label: Ints
    confidence: Floats
    probabilities: Floats


def read_labels(doc: Doc, sentences: Sequence[Bounds]) -> Labelling:
    """Each sentence takes the predicted span that covers most of it. Where spans overlap, the surest counts."""
    spans = list(doc.spans.get(DISCOURSE, ()))
    confidences = np.ravel(doc.spans[DISCOURSE].attrs.get("scores", [1] * len(spans)) if spans else []).astype(float)
    # A stock span categorizer learns "RI|ED" as a label of its own.
    names = [span.label_.partition(OR)[0] for span in spans]
    if unknown := set(names) - set(LABELS):
        raise EssayError(f"The pipeline gives the label {min(unknown)!r}; the labels are {', '.join(LABELS)}.")
    labels = np.array([LABEL_INDEX[name] for name in names], dtype=int)
    probabilities = doc._.discourse_probabilities
    if probabilities is None or len(probabilities) != len(spans):
        probabilities = np.eye(len(LABELS))[labels] * confidences[:, None]
    kept, taken = [], np.zeros(len(doc), dtype=bool)
    for at in np.argsort(-confidences, kind="stable"):
        if not taken[spans[at].start : spans[at].end].any():
            taken[spans[at].start : spans[at].end] = True
            kept.append(at)
    kept.sort(key=lambda at: spans[at].start)
    covering = most_covering(sentences, [(spans[at].start_char, spans[at].end_char) for at in kept])
    rows = np.array([-1 if at is None else kept[at] for at in covering], dtype=int)
    padded = np.vstack([probabilities, np.zeros(len(LABELS))])
    return Labelling(np.concatenate([labels, [-1]])[rows], np.concatenate([confidences, [0]])[rows], padded[rows])


def is_fully_labelled(candidates: Any) -> bool:
    """Whether an essay's annotation tells RI from ED, in all but a tenth of its sentences."""
    return bool(np.sum(candidates[:, _IS_SUPPORT].all(axis=1) & is_scored(candidates)) <= len(candidates) / 10)


def is_scored(candidates: Any) -> Any:
    """Which sentences count towards accuracy. With more than two candidates, being among them says too little."""
    return candidates.sum(axis=1) <= len(SUPPORT)


def is_judged(candidates: Any, fully_labelled: Any) -> Any:
    """[sentence, label], true where the label is certain or ruled out.

    RI and ED are judged only in fully labelled essays: elsewhere their false alarms would count but not their hits.
    """
    return ((candidates.sum(axis=1) == 1)[:, None] | ~candidates) & (fully_labelled[:, None] | ~_IS_SUPPORT)


def count_labels(candidates: Any, found: Ints, fully_labelled: Any) -> Any:
    """A row of counts for each sentence. Any sum of rows can go to `count_figures`."""
    chosen = found[:, None] == np.arange(len(LABELS))
    return _counts(candidates, chosen, is_scored(candidates), is_judged(candidates, fully_labelled))


def count_merged(candidates: Any, found: Ints) -> Any:
    """The same for the `MERGED` classes, on the sentences whose candidates all lie in one of them."""
    gold, chosen = candidates @ _MEMBERS, (found[:, None] == np.arange(len(LABELS))) @ _MEMBERS
    scored = (gold.sum(axis=1) == 1) & ~candidates[:, ~_MEMBERS.any(axis=1)].any(axis=1)
    return _counts(gold, chosen, scored, scored[:, None])


def count_figures(total: Any, names: Sequence[str]) -> tuple[float | None, dict[str, dict[str, float]]]:
    """Accuracy, and precision, recall and F1 for each label that the gold sentences have."""
    right, scored, *rest = total.tolist()
    counts = {name: rest[at :: len(names)] for at, name in enumerate(names)}
    return right / scored if scored else None, {name: from_counts(*each) for name, each in counts.items() if each[1]}


def macro_f1(per_label: dict[str, dict[str, float]]) -> float | None:
    return sum(figures["f"] for figures in per_label.values()) / len(per_label) if per_label else None


def _counts(gold: Any, chosen: Any, scored: Any, judged: Any) -> Any:
    hits = gold & chosen
    return np.column_stack([hits.any(axis=1) & scored, scored, hits & judged, gold & judged, chosen & judged])
