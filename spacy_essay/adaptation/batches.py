"""PERSUADE as arrays, in batches of essays that have equally many sentences and so need no padding."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..corpus.persuade import ELEMENT_LABELS, PersuadeEssay
from ..encoder.features import sentence_features
from ..encoder.lexicon import Lexicon
from ..labels import LABELS
from ..segmentation import segment

KINDS = (*ELEMENT_LABELS, None)
_BATCH_SENTENCES = 160


@dataclass
class Sample:
    """One essay. Each array has a row for each sentence."""

    prompt: str
    sentences: list[Ints]
    paragraph_of: Ints
    meanings: Floats
    features: Floats
    candidates: Any  # [sentence, label], boolean
    kinds: Ints
    opens_element: Any
    ratings: Floats  # NaN where unrated


def make_sample(essay: PersuadeEssay, lexicon: Lexicon) -> Sample:
    paragraphs = segment(essay.text)
    bounds = [sentence for paragraph in paragraphs for sentence in paragraph]
    paragraph_of = np.repeat(np.arange(len(paragraphs)), [len(paragraph) for paragraph in paragraphs])
    sentences = lexicon.split([essay.text[start:end] for start, end in bounds])
    meanings = lexicon.meanings(sentences)
    elements = [essay.element_at(sentence) for sentence in bounds]
    return Sample(
        essay.prompt_name,
        sentences,
        paragraph_of,
        meanings,
        sentence_features(sentences, meanings, paragraph_of, lexicon),
        np.array([[label in candidates for label in LABELS] for candidates in map(essay.candidates_at, bounds)]),
        np.array([KINDS.index(element.kind if element else None) for element in elements]),
        np.array([element != previous for element, previous in zip(elements, [None, *elements], strict=False)]),
        np.array([essay.rating_at(sentence) for sentence in bounds], dtype=np.float32),
    )


def common_pieces(samples: Sequence[Sample]) -> Ints:
    """The pieces that essays on most prompts use more than once."""
    by_prompt: dict[str, list[Ints]] = defaultdict(list)
    for sample in samples:
        by_prompt[sample.prompt] += sample.sentences
    counted = (np.unique(np.concatenate(sentences), return_counts=True) for sentences in by_prompt.values())
    prompts_using = np.bincount(np.concatenate([pieces[counts > 2] for pieces, counts in counted]))
    return np.flatnonzero(prompts_using > 0.7 * len(by_prompt))


def batches(samples: Sequence[Sample], rng: np.random.Generator) -> Iterator[list[Sample]]:
    by_length = defaultdict(list)
    for index in rng.permutation(len(samples)):
        by_length[len(samples[index].sentences)].append(samples[index])
    groups = []
    for length, equals in by_length.items():
        count = min(len(equals), max(1, round(len(equals) * length / _BATCH_SENTENCES)))
        groups += [equals[first::count] for first in range(count)]
    return (groups[index] for index in rng.permutation(len(groups)))
