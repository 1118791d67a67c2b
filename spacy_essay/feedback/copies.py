"""Essays that are nearly the same as another author's, by MinHash, in time close to linear."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Ints
from ..runs import run_keys
from .trust import MIN_WORDS
from .wording import Wording

_SHINGLE_WORDS = 3
_BANDS, _BAND_HASHES = 21, 3
# The share of three-word runs in common; changing one word in ten leaves about 0.57.
_SAME = 0.45
_MULTIPLIERS = np.random.RandomState(0).randint(2**62, size=(_BANDS * _BAND_HASHES, 1), dtype=np.int64) * 2 + 1
_DRAFT = re.compile(
    r"(?<![^\W\d_])(?:(?:first|second|third|1st|2nd|3rd|rough|final)[\W_]*)?"
    r"(?:draft|final|revised|revision|version|rewrite|resubmission|copy|v(?=\d))(?![^\W\d_])[\W_]*\d*|\(\d+\)"
)


def signature(wording: Wording) -> bytes | None:
    """None for a short answer, which may be like another by chance."""
    own = wording.words[~wording.pasted]
    if len(own) < MIN_WORDS:
        return None
    return ((_MULTIPLIERS * run_keys(own, _SHINGLE_WORDS)).min(axis=1) >> 24).astype(np.int32).tobytes()


def writer(author: str | None, id: str) -> str:
    """Who wrote it. Where no author is known, the ids "ana draft 1" and "ana_final" still name one pupil."""
    name = (author or id).casefold()
    return re.sub(r"[\W_]+", " ", _DRAFT.sub("", name)).strip() or name


def find_copies(signatures: Sequence[bytes | None], writers: Sequence[str]) -> dict[int, int]:
    """For each essay that is nearly the same as one by another writer, the index of such an essay."""
    places, hashes = _stacked(signatures)
    if len(places) < 2:
        return {}
    numbers = {name: number for number, name in enumerate(sorted(set(writers)))}
    writer_of = np.array([numbers[writers[place]] for place in places.tolist()])
    best, partners = np.zeros(len(places)), np.zeros(len(places), dtype=int)
    for keys in _band_keys(hashes):
        order = np.lexsort((writer_of, keys))
        # Sorted by writer, a bucket with two writers has a stranger to each essay at one end or the other.
        ends = np.searchsorted(keys[order], keys, "left"), np.searchsorted(keys[order], keys, "right") - 1
        for others in (order[end] for end in ends):
            rows = np.flatnonzero(writer_of[others] != writer_of)
            likeness = (hashes[rows] == hashes[others[rows]]).mean(axis=1)
            closer = likeness > best[rows]
            best[rows[closer]], partners[rows[closer]] = likeness[closer], others[rows[closer]]
    return dict(zip(places[best >= _SAME].tolist(), places[partners[best >= _SAME]].tolist(), strict=True))


class SignatureIndex:
    """Finds the few among many signatures that `find_copies` could pair with new ones."""

    def __init__(self, signatures: Sequence[bytes | None]) -> None:
        places, hashes = _stacked(signatures)
        keys = np.concatenate(list(_band_keys(hashes)))
        order = np.argsort(keys)
        self.keys, self.places = keys[order], np.tile(places, _BANDS)[order]

    def near(self, signatures: Sequence[bytes | None]) -> list[int]:
        keys = np.unique(list(_band_keys(_stacked(signatures)[1])))
        buckets = map(slice, np.searchsorted(self.keys, keys, "left"), np.searchsorted(self.keys, keys, "right"))
        return sorted({place for bucket in buckets for place in self.places[bucket].tolist()})


def _stacked(signatures: Sequence[bytes | None]) -> tuple[Ints, Ints]:
    """The places that have a signature, and a row of hashes for each."""
    places = np.flatnonzero([known is not None for known in signatures])
    return places, np.frombuffer(b"".join(filter(None, signatures)), dtype=np.int32).reshape(-1, len(_MULTIPLIERS))


def _band_keys(hashes: Ints) -> Iterator[Ints]:
    return (band @ _MULTIPLIERS[:_BAND_HASHES, 0] for band in np.split(hashes, _BANDS, axis=1))
