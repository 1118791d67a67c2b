"""From PERSUADE to the two files of an encoder."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch

from ..corpus.persuade import PersuadeEssay
from ..discourse.decoding import decode
from ..encoder.network import LEXICON_FILE, NETWORK_FILE
from ..labels import LABELS, SUPPORT
from .batches import Sample, make_sample
from .export import export
from .lexicon import build_lexicon
from .objective import Objective
from .training import train

LEXICON_TEACHER = "sentence-transformers/all-MiniLM-L12-v2"
PRETRAINED = "sentence-transformers/paraphrase-MiniLM-L3-v2"


def adapt(essays: Sequence[PersuadeEssay], dev: Sequence[PersuadeEssay], output: Path, epochs: float) -> None:
    """Write the encoder to `output`. Run again after an interruption, it goes on from the last whole epoch."""
    output.mkdir(parents=True, exist_ok=True)
    lexicon = build_lexicon(LEXICON_TEACHER, [(essay.prompt_name, essay.text) for essay in essays])
    samples = [make_sample(essay, lexicon) for essay in essays]
    report = partial(_report, [make_sample(essay, lexicon) for essay in dev])
    checkpoints = output / f"checkpoints-{len(samples)}-essays-{epochs:g}-epochs"
    objective = train(PRETRAINED, lexicon, samples, epochs, checkpoints, report)
    (output / LEXICON_FILE).write_bytes(lexicon.to_bytes())
    (output / NETWORK_FILE).write_bytes(export(objective.network))


@torch.no_grad()
def _report(samples: Sequence[Sample], objective: Objective) -> str:
    hits = []
    for sample in samples:
        in_context = objective.network.essay(objective.read([sample]), torch.from_numpy(sample.features[:, None]))
        found = decode(objective.labels(in_context[:, 0]).softmax(-1).numpy(), np.ones(len(LABELS)))
        known = np.isin(sample.candidates.sum(axis=1), (1, len(SUPPORT)))
        hits += sample.candidates[np.arange(len(found)), found][known].tolist()
    return f"dev accuracy {np.mean(hits):.4f}" if hits else "no dev essays"
