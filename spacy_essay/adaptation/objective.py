"""What the encoder learns from: the labels, and side tasks that leave it useful to every head."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..arrays import Ints
from ..encoder.features import sentence_features
from ..encoder.lexicon import Lexicon
from ..encoder.packing import pack
from ..labels import LABEL_INDEX, LABELS
from .batches import KINDS, Sample
from .network import CONTEXT_WIDTH, SENTENCE_WIDTH, Network

_MASKED_CONTENT = 0.15
_MASKED_OTHER = 0.03
_UNBROKEN_SHARE = 0.1
_SENTENCES_A_STEP = 160
# It halves the training time where the processor has it, and is far slower where it must be emulated.
_HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


class Objective(nn.Module):
    """The network with the output layers that only training uses."""

    def __init__(self, network: Network, lexicon: Lexicon) -> None:
        super().__init__()
        self.network, self.lexicon = network, lexicon
        self.labels = nn.Linear(CONTEXT_WIDTH, len(LABELS))
        self.kinds = nn.Linear(CONTEXT_WIDTH, len(KINDS))
        self.judgements = nn.Linear(CONTEXT_WIDTH, 2)  # opens an element, its rating
        self.kinds_alone = nn.Linear(SENTENCE_WIDTH, len(KINDS))
        self.quality_alone = nn.Linear(SENTENCE_WIDTH, 2)  # its rating, its essay's length

    def read(self, batch: Sequence[Sample], rng: np.random.Generator | None = None) -> Tensor:
        """Each sentence alone: [sentence, essay, width]. With `rng`, some pieces are masked."""
        packed = pack([sentence for sample in batch for sentence in sample.sentences])
        if rng:
            # Hiding topical words makes the network rely on what holds for any prompt.
            chance = _MASKED_OTHER + _MASKED_CONTENT * self.lexicon.weights[packed.pieces]
            packed.pieces[rng.random(chance.shape) < chance] = self.lexicon.tokenizer.token_to_id("[MASK]")
        with torch.autocast("cpu", enabled=self.training and _HAS_BFLOAT16):
            sentences = self.network.sentences(*map(torch.from_numpy, packed))
        alone = self.network.essay.alone(sentences.float())
        return alone.view(len(batch), -1, SENTENCE_WIDTH).transpose(0, 1)

    def forward(self, batch: Sequence[Sample], rng: np.random.Generator) -> Tensor:
        alone = self.read(batch, rng)
        length, size = alone.shape[:2]
        # Every essay is read twice: as written, and with some of its sentences in the wrong place.
        sources = np.stack([_disturb(batch, essay, rng) for essay in range(size)], axis=1)
        features = [self._as_written(sample, rng) for sample in batch]
        features += [self._rearranged(batch, sources[:, essay], sample) for essay, sample in enumerate(batch)]
        disturbed = alone[sources[..., 0], sources[..., 1]]
        context = self.network.essay(torch.cat([alone, disturbed], dim=1), _by_sentence(features))
        written, moved = self.network.essay.dropout(context).split(size, dim=1)

        candidates = _by_sentence([sample.candidates for sample in batch])
        kinds = _by_sentence([sample.kinds for sample in batch])
        opens = _by_sentence([sample.opens_element for sample in batch]).float()
        ratings = _by_sentence([sample.ratings for sample in batch])
        foreign = torch.from_numpy(sources[..., 1] != np.arange(size))
        shuffled = torch.from_numpy((sources[..., 0] != np.arange(length)[:, None]) & ~foreign.numpy()).any(0)
        judged, quality = self.judgements(written), self.quality_alone(alone)
        # Longer essays are rated higher, so length teaches quality where there is no rating.
        log_length = torch.tensor([np.log(sum(map(len, s.sentences)) / 450) for s in batch], dtype=torch.float32)

        # Only a quarter of the essays had their uncovered sentences judged.
        label_weights = torch.where(kinds == KINDS.index(None), 2.5, 1.0)
        digression = candidates.clone()
        digression[foreign] = functional.one_hot(torch.tensor(LABEL_INDEX["IRL"]), len(LABELS)).bool()
        losses = [
            0.6 * label_weights * _partial_loss(self.labels(written), candidates),
            0.4 * label_weights * ~shuffled * _partial_loss(self.labels(moved), digression),
            0.5 * functional.cross_entropy(self.kinds(written).flatten(0, 1), kinds.flatten(), reduction="none"),
            0.2 * functional.cross_entropy(self.kinds_alone(alone).flatten(0, 1), kinds.flatten(), reduction="none"),
            0.3 * _binary_loss(judged[..., 0], opens),
            1.0 * _binary_loss(judged[..., 1], ratings),
            0.3 * _binary_loss(quality[..., 0], ratings),
            0.5 * (quality[..., 1] - log_length) ** 2,
            0.1 * _binary_loss(self.network.disorder(written)[..., 0], torch.zeros(length, size)),
            0.2 * _binary_loss(self.network.disorder(moved)[..., 0], shuffled.float().expand(length, size)),
        ]
        return torch.stack([loss.sum() for loss in losses]).sum() / _SENTENCES_A_STEP

    def _as_written(self, sample: Sample, rng: np.random.Generator) -> Any:
        if rng.random() > _UNBROKEN_SHARE:
            return sample.features
        return sentence_features(sample.sentences, sample.meanings, 0 * sample.paragraph_of, self.lexicon)

    def _rearranged(self, batch: Sequence[Sample], sources: Ints, sample: Sample) -> Any:
        sentences = [batch[essay].sentences[at] for at, essay in sources]
        meanings = np.array([batch[essay].meanings[at] for at, essay in sources])
        return sentence_features(sentences, meanings, sample.paragraph_of, self.lexicon)


def _disturb(batch: Sequence[Sample], essay: int, rng: np.random.Generator) -> Ints:
    """For each place in the essay, the (sentence, essay) put there: a shuffle, or a planted digression."""
    length = len(batch[essay].sentences)
    sources = np.stack([np.arange(length), np.full(length, essay)], axis=1)
    donors = [other for other, sample in enumerate(batch) if sample.prompt != batch[essay].prompt]
    if rng.random() < 0.35:
        return rng.permutation(sources)
    if donors and length >= 8:
        donor, count = rng.choice(donors), rng.choice([1, 2, 3], p=[0.85, 0.1, 0.05])
        target, origin = rng.integers(2, length - count), rng.integers(length - count)
        # A short sentence often fits any essay, and would teach that short means irrelevant.
        if len(batch[donor].sentences[origin]) >= 14:
            sources[target : target + count] = [(origin + step, donor) for step in range(count)]
    return sources


def _by_sentence(arrays: Sequence[Any]) -> Tensor:
    return torch.from_numpy(np.stack(arrays, axis=1))


def _partial_loss(logits: Tensor, candidates: Tensor) -> Tensor:
    """Minus the log probability that the label is one of the candidates; nothing where there are none."""
    allowed = candidates | ~candidates.any(-1, keepdim=True)
    return logits.logsumexp(-1) - logits.masked_fill(~allowed, -1e4).logsumexp(-1)


def _binary_loss(logits: Tensor, targets: Tensor) -> Tensor:
    return (
        functional.binary_cross_entropy_with_logits(logits, targets.nan_to_num(), reduction="none") * ~targets.isnan()
    )
