"""An essay's words and its prompt's, as the arrays that the warnings count in."""

import re
from collections import defaultdict
from enum import IntFlag, auto
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
from spacy.attrs import IS_ALPHA, LIKE_NUM, LOWER, SUFFIX
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.strings import get_string_id
from spacy.tokens import Doc

from ..arrays import Ints
from ..runs import among, copied, run_keys

_COPIED_RUN = 5


class Kind(IntFlag):
    FUNCTION = auto()
    ARTICLE = auto()
    NEVER_AFTER_ARTICLE = auto()
    STANCE = auto()
    PAST = auto()
    CHART = auto()
    FIGURES = auto()


_LISTS = {
    Kind.FUNCTION: " ".join(STOP_WORDS),
    Kind.ARTICLE: "the a an",
    Kind.NEVER_AFTER_ARTICLE: "the a an of to in for with at by from and or but that is are was were be have has "
    "would could should it they we you he she their your my this not if because when",
    Kind.STANCE: "should must because think believe agree disagree reason reasons opinion argue argument claim claims "
    "evidence conclusion therefore important benefit benefits better would can could if need why may might support",
    Kind.PAST: "was were had did said went came saw took got told felt knew made ran began stood sat heard thought",
    Kind.CHART: "chart charts graph graphs table tables diagram diagrams map maps",
    Kind.FIGURES: "percent percentage proportion figure figures number rose fell increased decreased declined dropped "
    "peaked peak steadily slightly respectively compared overall period shows illustrates highest lowest stage",
}
_KINDS: dict[int, int] = defaultdict(int)
for kind, words in _LISTS.items():
    for word in words.split():
        _KINDS[get_string_id(word)] |= kind.value
# "need" and "agreed" end alike, so "-eed" says nothing.
_PAST_ENDINGS = np.unique([np.uint64(get_string_id(f"{letter}ed")) for letter in ascii_lowercase.replace("e", "")])


class Wording(NamedTuple):
    """Each array has an entry for each word or number."""

    words: Ints
    kinds: Ints
    pasted: Ints  # In a run of words taken from the prompt.
    keyword: Ints  # A content word of the prompt.

    def are(self, kind: Kind) -> Ints:
        return self.kinds & kind.value > 0

    def share(self, kind: Kind) -> float:
        return np.count_nonzero(self.kinds & kind.value) / max(1, len(self.words))


def read_wording(doc: Doc) -> Wording:
    tokens: Ints = doc.to_array([LOWER, SUFFIX, IS_ALPHA, LIKE_NUM])
    hashes, endings, is_word, _ = tokens[tokens[:, 2] | tokens[:, 3] > 0].T
    kinds = np.array([_KINDS.get(word, 0) for word in hashes.tolist()], dtype=np.int64)
    kinds[among(endings, _PAST_ENDINGS)] |= Kind.PAST.value
    kinds[is_word == 0] |= Kind.FIGURES.value
    words = hashes.astype(np.int64)
    runs, keywords = _read_prompt(doc._.prompt or "")
    return Wording(words, kinds, copied(words, runs, _COPIED_RUN), among(words, keywords))


@lru_cache(256)
def _read_prompt(prompt: str) -> tuple[Ints, Ints]:
    # Word endings such as 's are tokens of their own in the essay, and are not counted there.
    words = re.findall(r"\w+", re.sub(r"n?['’](?:t|s|re|ve|ll|d|m)\b", "", prompt.lower()))
    hashes = np.array([get_string_id(word) for word in words], dtype=np.uint64).astype(np.int64)
    return np.unique(run_keys(hashes, _COPIED_RUN)), np.unique(hashes[[word not in STOP_WORDS for word in words]])
