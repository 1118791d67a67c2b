"""Where each sentence stands in its essay, and how much it has in common with the rest."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints, unit
from .lexicon import Lexicon

FEATURE_COUNT = 40


def sentence_features(sentences: Sequence[Ints], meanings: Floats, paragraph_of: Ints, lexicon: Lexicon) -> Floats:
    """[sentence, feature], each roughly within -1 to 2. None depends on what the topic is."""
    lengths = np.array([len(sentence) for sentence in sentences])
    columns = [
        *_layout(lengths, paragraph_of),
        *_likeness(meanings, paragraph_of),
        *_shared_words(np.concatenate(sentences), lengths, lexicon),
    ]
    return np.array(columns, dtype=np.float32).T


def _layout(lengths: Ints, paragraph_of: Ints) -> list[Floats]:
    count = len(lengths)
    index, everywhere = np.arange(count), np.ones(count)
    sizes = np.bincount(paragraph_of)
    size = sizes[paragraph_of]
    within = index - (np.cumsum(sizes) - sizes)[paragraph_of]
    ends = np.cumsum(lengths)
    paragraphs_left = len(sizes) - 1 - paragraph_of
    return [
        index / count,
        (ends - lengths) / ends[-1],
        1 / (1 + index),
        1 / (count - index),
        np.log1p(np.minimum(index, 30)) / 2,
        np.log(np.minimum(count - index, 30)) / 2,
        within == 0,
        within == size - 1,
        within / size,
        np.log1p(np.minimum(within, 15)) / 2,
        np.log(np.minimum(size, 20)) / 2,
        paragraph_of == 0,
        paragraph_of == 1,
        paragraphs_left == 0,
        paragraphs_left == 1,
        np.log(np.minimum(lengths, 80)) - 3,
        everywhere * np.log(min(len(sizes), 12)) / 2,
        everywhere * np.log(min(count, 60)) / 3,
    ]


def _likeness(meanings: Floats, paragraph_of: Ints) -> list[Floats]:
    count = len(meanings)
    index = np.arange(count)
    running = np.zeros((count + 1, meanings.shape[1]), dtype=np.float32)
    np.cumsum(meanings, axis=0, out=running[1:])
    edges = np.concatenate([[0], np.cumsum(np.bincount(paragraph_of)), [count]])
    own_start, own_end = edges[paragraph_of], edges[paragraph_of + 1]

    def to_stretch(start: Ints | int, end: Ints | int) -> Floats:
        """Cosine to the sum of the sentences `start:end`, leaving the sentence itself out."""
        others = running[np.minimum(end, count)] - running[np.maximum(start, 0)]
        others = others - meanings * ((start <= index) & (index < end))[:, None]
        # The floor keeps rounding error in an empty stretch from passing for a direction.
        return np.einsum("ij,ij->i", meanings, others) / np.sqrt(np.einsum("ij,ij->i", others, others) + 0.01)

    to_essay = to_stretch(0, count)
    to_previous = to_stretch(index - 1, index)
    openers = meanings * (index == own_start)[:, None]
    across = np.zeros(count)
    across[1:-1] = np.einsum("ij,ij->i", meanings[:-2], meanings[2:])
    cosines = [
        to_essay,
        to_essay - to_essay.mean(),
        np.full(count, to_essay.mean()),
        to_previous,
        np.concatenate([to_previous[1:], [0.0]]),
        across,
        to_stretch(index - 3, index),
        to_stretch(index, index + 4),
        to_stretch(own_start, own_end),
        to_stretch(own_start, own_start + 1),
        to_stretch(own_end, edges[paragraph_of + 2]),
        to_stretch(0, 5),
        to_stretch(count - 4, count),
        np.einsum("ij,ij->i", meanings, unit(openers.sum(axis=0) - openers)),
    ]
    return [3 * cosine for cosine in cosines]


def _shared_words(pieces: Ints, lengths: Ints, lexicon: Lexicon) -> list[Floats]:
    count = len(lengths)
    # One entry for each stem in each sentence, sorted by stem and then by sentence.
    keys = np.unique(lexicon.stems[pieces].astype(np.int64) * count + np.repeat(np.arange(count), lengths))
    stems, sentence = np.divmod(keys, count)
    weights = lexicon.weights[stems]
    _, stem_index, spread = np.unique(stems, return_inverse=True, return_counts=True)
    elsewhere = spread[stem_index] - 1
    follows = np.append(False, stems[1:] == stems[:-1])
    adjacent = follows & (np.diff(sentence, prepend=0) == 1)

    def weighted(values: Floats | float) -> Floats:
        return np.bincount(sentence, weights * values, minlength=count)

    content = weighted(1.0)
    shares = (elsewhere > 0, np.log1p(elsewhere), follows, np.roll(follows, -1), adjacent, np.roll(adjacent, -1))
    return [np.log1p(content), np.log1p(weighted(elsewhere == 0)), *(2 * weighted(s) / (content + 0.5) for s in shares)]
