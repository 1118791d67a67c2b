"""Where word vectors come from. A source runs when the pipeline is initialized, never when it is loaded."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, get_args

import spacy
from spacy.util import registry

from ...arrays import Floats
from ...errors import EssayError
from ...libraries import library
from ...topics.forms import is_content
from .vectors import WordVectors

# It is given the content words of each document of the background corpus.
VectorSource = Callable[[Sequence[list[str]]], WordVectors]
Format = Literal["word2vec", "word2vec-binary", "glove"]

_LIMIT = 150_000


@registry.misc("spacy_essay.TrainedVectors.v1")
def trained_vectors(
    width: int = 50, window: int = 10, epochs: int = 5, min_count: int = 3, skip_gram: bool = True
) -> VectorSource:
    """word2vec, trained on the background corpus by one thread, so that the result repeats."""
    if min(width, window, epochs) < 1:
        raise EssayError("The width, window and epochs of trained vectors must be at least 1.")

    def train(essays: Sequence[list[str]]) -> WordVectors:
        model = library("gensim").models.Word2Vec(
            vector_size=width, window=window, min_count=min_count, sg=skip_gram, workers=1, seed=0
        )
        model.build_vocab(essays)
        if len(model.wv) < 2:
            raise EssayError(f"The background of {len(essays)} essays is too small to train word vectors on.")
        model.train(essays, total_examples=len(essays), epochs=epochs)
        return _table(model.wv.key_to_index.items(), model.wv.vectors, _LIMIT, "The background")

    return train


@registry.misc("spacy_essay.FileVectors.v1")
def file_vectors(path: str, format: Format = "word2vec", limit: int = _LIMIT) -> VectorSource:
    """The first `limit` content words of a word2vec or GloVe file, which may be compressed."""
    if format not in get_args(Format):
        raise EssayError(f"The format of a vectors file must be one of {', '.join(get_args(Format))}.")

    def load(essays: Sequence[list[str]]) -> WordVectors:
        # gensim would also fetch a URL.
        if not (file := Path(path).absolute()).is_file():
            raise EssayError(f"There is no vectors file at {path}.")
        table = library("gensim").models.KeyedVectors
        try:
            loaded: Any = table.load_word2vec_format(
                str(file), binary=format == "word2vec-binary", no_header=format == "glove"
            )
        except (ValueError, EOFError, OSError, TypeError) as error:
            raise EssayError(
                f'Cannot read {path} as {format}: set format to "word2vec", "word2vec-binary" or "glove".'
            ) from error
        return _table(loaded.key_to_index.items(), loaded.vectors, limit, path)

    return load


@registry.misc("spacy_essay.SpacyVectors.v1")
def spacy_vectors(pipeline: str = "en_core_web_lg", limit: int = _LIMIT) -> VectorSource:
    """The vectors of a spaCy pipeline: an installed package or a folder."""

    def load(essays: Sequence[list[str]]) -> WordVectors:
        try:
            vocab = spacy.load(pipeline).vocab
        except OSError as error:
            raise EssayError(f"Cannot load {pipeline} for its vectors: python -m spacy download {pipeline}") from error
        keys: Any = vocab.vectors.key2row
        return _table(((vocab.strings[key], row) for key, row in keys.items()), vocab.vectors.data, limit, pipeline)

    return load


def _table(entries: Iterable[tuple[str, int]], vectors: Floats, limit: int, source: str) -> WordVectors:
    """Content words in lower case, until `limit` vectors are used. "Venus" stands in where there is no "venus"."""
    rows: dict[str, int] = {}
    used: set[int] = set()
    for key, row in entries:
        if (word := key.lower()) in rows:
            rows[word] = row if key == word else rows[word]
        elif is_content(word) and len(used) < limit:
            rows[word] = row
            used.add(row)
    if not rows:
        raise EssayError(f"{source} has no word vectors.")
    return WordVectors(list(rows), vectors[list(rows.values())])
