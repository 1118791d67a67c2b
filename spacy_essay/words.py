"""How much a word says about a topic."""

from collections.abc import Iterable, Sequence

import numpy as np

from .arrays import Floats, Ints

# What is left of a contraction once a tokenizer, or the writer, has dropped its apostrophe.
CONTRACTIONS = frozenset(
    "don didn doesn isn aren wasn weren wouldn couldn shouldn haven hasn hadn ain dont cant wont thats".split()
)
_RARE = 0.02


def rarity(prompts: Iterable[Sequence[Ints]], vocabulary_size: int) -> Floats:
    """From 0 for a word in every essay to 1 for a word in none, given each prompt's essays as sets of word ids.

    It is measured on the median prompt, so that the words of a training topic stay as telling as any others.
    """
    shares = [np.bincount(np.concatenate(essays), minlength=vocabulary_size) / len(essays) for essays in prompts]
    usual = (np.median(shares, axis=0) + _RARE) / (1 + _RARE)
    return np.maximum(np.log(usual) / np.log(_RARE / (1 + _RARE)), 1e-3).astype(np.float32)
