"""What the encoder knows of words out of context: their pieces, topical vectors and weights."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
from tokenizers import Tokenizer

from ..arrays import Floats, Ints, dump_arrays, load_arrays, unit

# Corpora hide names behind masks such as @CAPS1 and Generic_Name, which say nothing of the topic.
_NAME_MASK = re.compile(r"@[A-Z]+\d*|\bGeneric_\w+|\b[A-Z]+_(?:NAME|PII|ADDRESS|NUMBER)\b")
_PLAIN_MARKS = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "–": "-", "—": "-", "…": "..."})
_CACHED_WORDS, _CACHED_LENGTH = 50_000, 30


@dataclass
class Lexicon:
    """Tables with one row a word piece."""

    tokenizer: Tokenizer
    directions: Ints  # Topical vectors, stored as int8 with arbitrary length.
    weights: Floats  # 0 for function words and marks, up to 1 for words that only some topics use.
    stems: Ints  # The piece that an inflected form shares with its relatives.

    def split(self, texts: Sequence[str]) -> list[Ints]:
        """The pieces of each text; at least one, so that every sentence has a vector."""
        unknown = [self.tokenizer.token_to_id("[UNK]")]
        plain = (_NAME_MASK.sub("[MASK]", text if text.isascii() else text.translate(_PLAIN_MARKS)) for text in texts)
        return [np.array(list(chain.from_iterable(map(self._split_word, text.split()))) or unknown) for text in plain]

    def vectors(self, pieces: Ints) -> Floats:
        """Topical vectors of unit length."""
        return self.directions[pieces] * self._scales[pieces, None]

    def meanings(self, sentences: Sequence[Ints]) -> Floats:
        """A topical vector of unit length for each sequence of pieces."""
        pieces = np.concatenate(sentences)
        starts = np.cumsum([0, *map(len, sentences[:-1])])
        return unit(np.add.reduceat(self.directions[pieces] * (self._scales * self.weights)[pieces, None], starts))

    @cached_property
    def _split_word(self) -> Callable[[str], list[int]]:
        tokenizer = self.tokenizer

        def split(word: str) -> list[int]:
            return tokenizer.encode(word, add_special_tokens=False).ids

        cached = lru_cache(_CACHED_WORDS)(split)
        # A text with no spaces is one word, and a cache of those would fill the memory.
        return lambda word: cached(word) if len(word) <= _CACHED_LENGTH else split(word)

    @cached_property
    def _scales(self) -> Floats:
        squares = np.einsum("ij,ij->i", self.directions, self.directions, dtype=np.int32)
        return (1 / np.sqrt(squares)).astype(np.float32)

    def to_bytes(self) -> bytes:
        tokenizer = np.frombuffer(self.tokenizer.to_str().encode(), dtype=np.uint8)
        return dump_arrays(tokenizer=tokenizer, directions=self.directions, weights=self.weights, stems=self.stems)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Lexicon":
        arrays = load_arrays(data)
        tokenizer = Tokenizer.from_str(arrays["tokenizer"].tobytes().decode())
        return cls(tokenizer, arrays["directions"], arrays["weights"], arrays["stems"])
