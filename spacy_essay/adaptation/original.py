"""A base for training that owes nothing to the shipped weights: a pretrained encoder just as it was published."""

import tempfile
from pathlib import Path
from typing import Any

import spacy
import torch
from spacy.tokens import DocBin
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from ..corpus.gold import gold_doc
from ..corpus.reader import make_example
from ..corpus.record import read_corpus
from ..encoder.network import LEXICON_FILE, NETWORK_FILE
from ..errors import EssayError
from .export import export
from .lexicon import build_lexicon
from .network import HEAD_WIDTH, PieceReader, same_sentence, sentence_means

# No sentence is thought to be out of order, since nothing has taught this encoder what that looks like.
_IN_ORDER = -30.0


class OriginalNetwork(PieceReader):
    """Each sentence's mean vector and, for context, its neighbours'."""

    def forward(self, pieces: Tensor, positions: Tensor, members: Tensor, order: Tensor, features: Tensor) -> Any:
        states, allowed = self.norm(self.pieces(pieces) + self.positions(positions)), same_sentence(members)
        for layer in self.layers:
            states = layer(states, states, allowed)
        alone = functional.normalize(sentence_means(states, members).flatten(0, 1)[order]) * 8
        padded = torch.cat([0 * alone[:1], alone, 0 * alone[:1]])
        return alone, (padded[:-2] + padded[2:]) / 2, 0 * features[:, 0] + _IN_ORDER


def build_base(name: str, train: Path, background: Path, output: Path) -> None:
    """Write a pipeline with the encoder `name`, and with topic words and relevance learned from both corpora."""
    nlp = spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": "spacy_essay.Tokenizer.v1"}}})
    for component in ("essay_segmenter", "essay_encoder", "topic_words", "prompt_relevance"):
        nlp.add_pipe(component)
    docs = [*DocBin().from_disk(train).get_docs(nlp.vocab), *(gold_doc(nlp, r) for r in read_corpus(background))]
    network = OriginalNetwork(_pretrained(name))
    lexicon = build_lexicon(name, [(doc._.prompt or "", doc.text) for doc in docs])
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, LEXICON_FILE).write_bytes(lexicon.to_bytes())
        Path(folder, NETWORK_FILE).write_bytes(export(network))
        nlp.config["initialize"]["components"] = {
            "essay_encoder": {"adapted": folder},
            "topic_words": {"start_from": None},
            "prompt_relevance": {"start_from": None},
        }
        nlp.initialize(lambda: [make_example(nlp, doc) for doc in docs])
    nlp.config["initialize"]["components"] = {}
    output.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output, exclude=["vocab"])


def _pretrained(name: str) -> nn.Module:
    try:
        model = AutoModel.from_pretrained(name, use_safetensors=True)
    except OSError as error:
        raise EssayError(f"Cannot get the model {name}: {error}") from error
    if model.config.model_type != "bert" or model.config.hidden_size != HEAD_WIDTH * model.config.num_attention_heads:
        raise EssayError(f"{name} is not of the MiniLM family: BERT with attention heads {HEAD_WIDTH} wide.")
    return model
