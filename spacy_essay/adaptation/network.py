"""The encoder in PyTorch: a transformer within each sentence, then an LSTM across the essay."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..encoder.features import FEATURE_COUNT

HEAD_WIDTH = 32
SENTENCE_WIDTH = 256
CONTEXT_WIDTH = 256
_FAR = -1e4


class Layer(nn.Module):
    """A pretrained BERT layer whose queries may be other vectors than its keys, and which can be pruned."""

    def __init__(self, source: Any) -> None:
        super().__init__()
        attention = source.attention
        self.query, self.key, self.value = attention.self.query, attention.self.key, attention.self.value
        self.merge, self.attention_norm = attention.output.dense, attention.output.LayerNorm
        self.expand, self.reduce, self.norm = source.intermediate.dense, source.output.dense, source.output.LayerNorm

    def forward(self, states: Tensor, pieces: Tensor, allowed: Tensor) -> Tensor:
        heads = self.query.weight.shape[0] // HEAD_WIDTH

        def by_head(values: Tensor) -> Tensor:
            return values.reshape(values.shape[0], -1, heads, HEAD_WIDTH)

        scores = by_head(self.query(states)).transpose(1, 2) @ by_head(self.key(pieces)).permute(0, 2, 3, 1)
        shares = torch.softmax(scores * HEAD_WIDTH**-0.5 + allowed[:, None], dim=-1)
        attended = (shares @ by_head(self.value(pieces)).transpose(1, 2)).transpose(1, 2).flatten(2)
        states = self.attention_norm(states + self.merge(attended))
        return self.norm(states + self.reduce(functional.gelu(self.expand(states))))


class PieceReader(nn.Module):
    """A pretrained BERT's embeddings and layers, for sentences packed into rows."""

    def __init__(self, pretrained: Any) -> None:
        super().__init__()
        embeddings = pretrained.embeddings
        self.pieces = embeddings.word_embeddings.requires_grad_(False)
        positions = embeddings.position_embeddings.weight[:80] + embeddings.token_type_embeddings.weight[0]
        self.positions = nn.Embedding.from_pretrained(positions.detach(), freeze=False)
        self.norm = embeddings.LayerNorm
        self.layers = nn.ModuleList(Layer(layer) for layer in pretrained.encoder.layer)


def same_sentence(members: Tensor) -> Tensor:
    """Added to attention scores, it keeps each piece to its own sentence."""
    return (1 - members.transpose(1, 2) @ members) * _FAR


def sentence_means(states: Tensor, members: Tensor) -> Tensor:
    return (members / members.sum(-1, keepdim=True).clamp(min=1)) @ states


class SentenceReader(PieceReader):
    """Two layers over the pieces, and a third that is worked out only for each sentence's mean."""

    def __init__(self, pretrained: Any, common_pieces: Tensor) -> None:
        super().__init__(pretrained)
        # Only pieces that every topic uses may move, so that those of a new topic are no strangers.
        self.shifts = nn.Embedding(len(common_pieces) + 1, self.pieces.embedding_dim, padding_idx=0)
        nn.init.zeros_(self.shifts.weight)
        self.shift_of = nn.Buffer(torch.zeros(self.pieces.num_embeddings, dtype=torch.int64))
        self.shift_of[common_pieces] = torch.arange(len(common_pieces)) + 1
        self.width = 2 * pretrained.config.hidden_size

    def forward(self, pieces: Tensor, positions: Tensor, members: Tensor, order: Tensor) -> Tensor:
        states = self.norm(self.pieces(pieces) + self.shifts(self.shift_of[pieces]) + self.positions(positions))
        allowed = same_sentence(members)
        for layer in self.layers[:-1]:
            states = layer(states, states, allowed)
        means = sentence_means(states, members)
        summaries = self.layers[-1](means, states, (1 - members) * _FAR)
        return torch.cat([means, summaries], dim=-1).flatten(0, 1)[order]


class EssayReader(nn.Module):
    """Reads the sentences in order, then again knowing the gist of the whole essay."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.2)
        self.project = nn.Linear(width, SENTENCE_WIDTH)
        self.place = nn.Sequential(nn.Linear(FEATURE_COUNT, 128), nn.GELU(), nn.Linear(128, SENTENCE_WIDTH))
        self.first = nn.LSTM(SENTENCE_WIDTH, CONTEXT_WIDTH // 2, bidirectional=True)
        self.salience = nn.Linear(CONTEXT_WIDTH, 1)
        self.compare = nn.Linear(2 * SENTENCE_WIDTH, CONTEXT_WIDTH)
        self.second = nn.LSTM(CONTEXT_WIDTH, CONTEXT_WIDTH // 2, bidirectional=True)
        self.norms = nn.ModuleList(nn.LayerNorm(SENTENCE_WIDTH) for _ in range(4))

    def alone(self, sentences: Tensor) -> Tensor:
        return self.norms[0](self.project(self.dropout(sentences)))

    def forward(self, alone: Tensor, features: Tensor) -> Tensor:
        """Both inputs are [sentence, essay, width]."""
        states = self.dropout(alone) + self.place(features)
        states = states + self.dropout(self.first(self.norms[1](states))[0])
        gist = (torch.softmax(self.salience(states), dim=0) * alone).sum(0, keepdim=True)
        states = states + self.dropout(functional.gelu(self.compare(torch.cat([alone * gist, alone - gist], dim=-1))))
        states = states + self.dropout(self.second(self.norms[2](states))[0])
        return self.norms[3](states)


class Network(nn.Module):
    def __init__(self, pretrained: Any, common_pieces: Tensor) -> None:
        super().__init__()
        self.sentences = SentenceReader(pretrained, common_pieces)
        self.essay = EssayReader(self.sentences.width)
        self.disorder = nn.Linear(CONTEXT_WIDTH, 1)

    def forward(self, pieces: Tensor, positions: Tensor, members: Tensor, order: Tensor, features: Tensor) -> Any:
        """The exported graph: each sentence alone, in context, and its log odds of being out of order."""
        alone = self.essay.alone(self.sentences(pieces, positions, members, order))
        in_context = self.essay(alone[:, None], features[:, None])[:, 0]
        return alone, in_context, self.disorder(in_context)[:, 0]
