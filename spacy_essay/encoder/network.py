"""Run the encoder on one essay."""

import hashlib
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..arrays import Floats, Ints
from .features import sentence_features
from .lexicon import Lexicon
from .packing import pack

NETWORK_FILE, LEXICON_FILE = "network.onnx", "lexicon.npz"


class Encoding(NamedTuple):
    """What the heads know of an essay. Apart from `pieces`, each array has a row for each sentence."""

    pieces: Ints
    lengths: Ints
    paragraph_of: Ints
    meanings: Floats
    features: Floats
    alone: Floats
    in_context: Floats
    disorder: Floats

    @classmethod
    def of(cls, doc: Doc) -> "Encoding":
        """The encoding of a Doc that has at least one sentence."""
        stored = doc._.essay_encoding
        return cls(*(stored[name] for name in cls._fields))


class Encoder:
    def __init__(self, files: dict[str, bytes], threads: int = 1) -> None:
        self.files = {name: files[name] for name in (NETWORK_FILE, LEXICON_FILE)}
        self.threads = threads
        self.hash = hashlib.sha256(b"".join(self.files.values())).hexdigest()[:16]
        self.lexicon = Lexicon.from_bytes(files[LEXICON_FILE])
        self._sessions: dict[tuple[int, int], Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        # A session cannot be sent to a spawned process, so that process builds its own.
        return Encoder, (self.files, self.threads)

    def encode(self, sentences: Sequence[str], paragraph_of: Ints) -> Encoding:
        """One essay a call, because int8 ranges taken over a batch would tie its result to its neighbours."""
        pieces = self.lexicon.split(sentences)
        meanings = self.lexicon.meanings(pieces)
        features = sentence_features(pieces, meanings, paragraph_of, self.lexicon)
        outputs = self._session.run(None, pack(pieces)._asdict() | {"features": features})
        lengths = np.array([len(sentence) for sentence in pieces])
        return Encoding(np.concatenate(pieces), lengths, paragraph_of, meanings, features, *outputs)

    @property
    def _session(self) -> Any:
        # A session's threads do not survive a fork, so a forked process can share only one that has none.
        key = (self.threads, os.getpid() if self.threads > 1 else 0)
        if key not in self._sessions:
            from .runtime import new_session

            self._sessions[key] = new_session(self.files[NETWORK_FILE], self.threads)
        return self._sessions[key]
