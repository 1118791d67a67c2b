"""Distil a sentence encoder's knowledge of single words into the lexicon."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import torch
from spacy.lang.en.stop_words import STOP_WORDS
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer

from ..arrays import Floats, Ints, unit
from ..encoder.lexicon import Lexicon
from ..words import CONTRACTIONS, rarity

_DIMENSIONS = 256
_SUFFIXES = (
    ("ies", "y"),
    ("ied", "y"),
    ("s", ""),
    ("es", ""),
    ("ing", "e"),
    ("ing", ""),
    ("ed", "e"),
    ("ed", ""),
)


def build_lexicon(teacher: str, essays: Iterable[tuple[str, str]]) -> Lexicon:
    """The lexicon of the model named `teacher`, weighted on (prompt, text) pairs."""
    tokenizer = AutoTokenizer.from_pretrained(teacher).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    vocabulary = [tokenizer.id_to_token(piece) or "" for piece in range(tokenizer.get_vocab_size())]
    is_content = np.array([w.isalpha() and len(w) > 2 and w not in STOP_WORDS | CONTRACTIONS for w in vocabulary])
    is_fragment = np.array([w.startswith("##") and len(w) > 4 and w[2:].isalpha() for w in vocabulary])
    stems = _stems(vocabulary, is_content)
    by_prompt = defaultdict(list)
    for prompt, text in essays:
        by_prompt[prompt].append(np.unique(stems[tokenizer.encode(text).ids]))
    weights = rarity(by_prompt.values(), len(stems))[stems] * (is_content + 0.3 * is_fragment)
    vectors = _whiten(_embed_alone(teacher, tokenizer), is_content)
    directions = np.round(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True))
    return Lexicon(tokenizer, directions.astype(np.int8), weights.astype(np.float32), stems)


def _stems(vocabulary: list[str], is_content: Ints) -> Ints:
    content = {word: piece for piece, word in enumerate(vocabulary) if is_content[piece]}
    stems = np.arange(len(vocabulary), dtype=np.int32)
    for word in sorted(content, key=len):
        for suffix, ending in _SUFFIXES:
            base = word.removesuffix(suffix) + ending
            shortest = 3 if suffix == "s" else 4
            if word.endswith(suffix) and not word.endswith("ss") and len(base) >= shortest and base in content:
                stems[content[word]] = stems[content[base]]
                break
    return stems


@torch.no_grad()
def _embed_alone(teacher: str, tokenizer: Tokenizer) -> Floats:
    model = AutoModel.from_pretrained(teacher).eval()
    opening, closing = tokenizer.encode("").ids
    rows = torch.tensor([[opening, piece, closing] for piece in range(tokenizer.get_vocab_size())])
    return unit(torch.cat([model(batch).last_hidden_state.mean(1) for batch in rows.split(512)]).numpy())


def _whiten(vectors: Floats, is_content: Ints) -> Floats:
    """Single words share a few strong directions that say nothing of their topic; level them."""
    centred = vectors - vectors[is_content].mean(axis=0)
    _, spread, axes = np.linalg.svd(centred[is_content], full_matrices=False)
    return centred @ axes[:_DIMENSIONS].T / (spread[:_DIMENSIONS] + 1e-6)
