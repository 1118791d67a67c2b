"""The signs that a paragraph has left both the prompt and the part of the essay that answers it."""

import numpy as np

from ..arrays import Floats, Ints, unit
from .alone import Vocabulary, bearing, product, prompt_features
from .prompt import Prompt

# Below this weight of content, about two sentences, a paragraph says too little to judge.
_MIN_CONTENT = 7


def drift_features(words: Vocabulary, paragraph_of_piece: Ints, prompt: Prompt) -> tuple[Ints, Floats]:
    """The paragraphs that can be judged, and [paragraph, feature] for them."""
    paragraph_of_use = paragraph_of_piece[words.places]
    use_weights = (words.weights / np.bincount(words.uses, minlength=len(words.stems)) ** 0.75)[words.uses]
    judged = np.flatnonzero(np.bincount(paragraph_of_use, use_weights) >= _MIN_CONTENT)
    if len(judged) < 2:
        return judged[:0], np.empty((0, 0))
    kept = np.isin(paragraph_of_use, judged)
    bags = np.zeros((len(judged), len(words.stems)), dtype=np.float32)
    np.add.at(bags, (np.searchsorted(judged, paragraph_of_use[kept]), words.uses[kept]), use_weights[kept])
    content = bags.sum(axis=1)
    on_prompt = bearing(words, prompt)
    relevance = bags @ on_prompt / content
    # The rest of the essay counts as far as it is on the prompt, so two stray paragraphs cannot vouch for each other.
    trust = (relevance / (relevance.max() + 1e-6))[:, None] ** 2 + 1e-3
    spaces = [unit(np.sqrt(bags)), unit(product(bags, words.vectors))]
    likeness = [np.einsum("ij,ij->i", s, unit((trust * s).sum(axis=0) - trust * s)) for s in spaces]
    signs = [np.sqrt(relevance), spaces[1] @ prompt.meaning, ((bags > 0) * on_prompt).max(axis=1), *likeness]
    columns = [
        *signs,
        *(np.full(len(judged), sign.max()) for sign in signs),
        np.log(np.minimum(content, 80)),
        np.arange(len(judged)) == 0,
        *(np.full(len(judged), value) for value in prompt_features(prompt)),
    ]
    return judged, np.array(columns, dtype=np.float32).T
