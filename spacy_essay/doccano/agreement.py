"""How far annotators agree, sentence by sentence."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from ..corpus.record import Record
from ..errors import EssayError
from ..evaluation.bootstrap import bootstrap
from ..labels import LABELS

Votes = Mapping[str, str]


def measure_agreement(records: Iterable[Record]) -> dict[str, Any]:
    """A third annotator's votes do not count: they are cast on the hard cases alone."""
    records = list(records)
    rows = [(at, s["votes"]) for at, r in enumerate(records) for s in r["sentences"] if len(s.get("votes", ())) > 1]
    if not rows:
        names = sorted({name for r in records for s in r["sentences"] for name in s.get("votes", ())})
        raise EssayError(f"No sentence has known labels from two annotators. Found: {', '.join(names) or 'nobody'}.")
    essay_of, votes = np.array([at for at, _ in rows]), [cast for _, cast in rows]
    used = {label for cast in votes for label in cast.values()}
    labels = [*(label for label in LABELS if label in used), *sorted(used.difference(LABELS))]
    counts = np.array([[list(cast.values()).count(label) for label in labels] for cast in votes], dtype=float)
    suggested = np.array([bool(records[at].get("suggested_by")) for at in essay_of])
    pairs = sorted({pair for cast in votes for pair in combinations(sorted(cast), 2)})
    confusions = Counter(
        tuple(sorted(two, key=labels.index))
        for cast in votes
        for two in combinations(cast.values(), 2)
        if len(set(two)) > 1
    )
    return {
        "annotators": sorted({name for cast in votes for name in cast}),
        **_overall(counts, essay_of),
        # Annotators who saw the same suggestions agree more than they would alone.
        "blind": _overall(counts[~suggested], essay_of[~suggested]) if not suggested.all() else None,
        "suggested": _overall(counts[suggested], essay_of[suggested]) if suggested.any() else None,
        "pairs": [_pair(first, second, votes, essay_of, labels) for first, second in pairs],
        "labels": {label: _label(counts, at) for at, label in enumerate(labels)},
        "confusions": [{"labels": list(two), "count": count} for two, count in confusions.most_common()],
    }


def cohen_kappa(table: Any) -> float | None:
    """From the counts [first's label, second's label]. None where both used one label alone."""
    shares = table / table.sum()
    chance = float(shares.sum(0) @ shares.sum(1))
    return (float(np.trace(shares)) - chance) / (1 - chance) if chance < 1 else None


def krippendorff_alpha(counts: Any) -> float | None:
    """Nominal alpha from the votes [sentence, label], two or more a sentence. None where one label alone was used."""
    coincidences = _coincidences(counts)
    totals = counts.sum(0)
    expected = (totals.sum() ** 2 - totals @ totals) / (totals.sum() - 1)
    return float(1 - (totals.sum() - coincidences.sum()) / expected) if expected else None


def _coincidences(counts: Any) -> Any:
    """For each label, its votes that another annotator shared: on average, where there are several."""
    return (counts * (counts - 1) / (counts.sum(1, keepdims=True) - 1)).sum(0)


def _overall(counts: Any, essay_of: Any) -> dict[str, Any]:
    return {
        "essays": len(set(essay_of)),
        "sentences": len(counts),
        "observed": float(_coincidences(counts).sum() / counts.sum()),
        **bootstrap(lambda rows: {"alpha": krippendorff_alpha(counts[rows])}, essay_of),
    }


def _pair(first: str, second: str, votes: Sequence[Votes], essay_of: Any, labels: list[str]) -> dict[str, Any]:
    shared = [at for at, cast in enumerate(votes) if first in cast and second in cast]
    size = len(labels)
    cells = np.array([labels.index(votes[at][first]) * size + labels.index(votes[at][second]) for at in shared])

    def table(rows: Any) -> Any:
        return np.bincount(cells[rows], minlength=size**2).reshape(size, size)

    return {
        "annotators": [first, second],
        "sentences": len(shared),
        "observed": float(np.trace(table(slice(None))) / len(shared)),
        **bootstrap(lambda rows: {"kappa": cohen_kappa(table(rows))}, essay_of[shared]),
    }


def _label(counts: Any, at: int) -> dict[str, Any]:
    own = counts[:, at]
    return {
        "votes": int(own.sum()),
        "observed": float(_coincidences(counts)[at] / own.sum()),
        "alpha": krippendorff_alpha(np.column_stack([own, counts.sum(1) - own])),
    }
