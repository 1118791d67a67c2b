"""Choose the essays to annotate."""

from collections.abc import Sequence
from statistics import fmean

from ..corpus.provenance import essay_hash
from ..corpus.record import Record
from .tasks import fingerprint, split_of

# Unless a share is given, the test essays are a fifth of those annotated.
_TEST_SHARE = 0.2


def choose(
    records: Sequence[Record], least_sure: int | None = None, test_share: float | None = None, seed: int = 0
) -> list[Record]:
    """A random test share, marked in `meta.split`, and those of the rest that the model is least sure of.

    The test share is drawn first, so that it stands for the whole pile and not for its easy part.
    """
    # Drawn by hash, so that the order of the files does not matter and copies of an essay stay together.
    lots = [fingerprint(f"{seed} {essay_hash(record['text'])}") for record in records]
    given = {lot: split for lot, r in zip(lots, records, strict=True) if (split := split_of(r))}
    pile = set(lots)
    if test_share is not None:
        wanted = test_share * len(pile)
    else:
        wanted = min(_TEST_SHARE * len(pile), (least_sure or 0) * _TEST_SHARE / (1 - _TEST_SHARE))
    count = max(1, round(wanted)) if wanted else 0
    test = {lot for lot, split in given.items() if split == "test"}
    test.update(sorted(pile - given.keys())[: max(0, count - len(test))])

    rest = [at for at, lot in enumerate(lots) if lot not in test]
    if least_sure is not None:
        distinct = {lots[at]: at for at in reversed(rest)}
        rest = sorted(distinct.values(), key=lambda at: (sureness(records[at]), lots[at]))[:least_sure]
    chosen = set(rest)
    return [
        record | {"meta": record["meta"] | {"split": "test"}} if lot in test else record
        for at, (lot, record) in enumerate(zip(lots, records, strict=True))
        if lot in test or at in chosen
    ]


def sureness(record: Record) -> float:
    """The mean confidence of the essay's labels."""
    return fmean([sentence["confidence"] for sentence in record["sentences"]] or [1.0])
