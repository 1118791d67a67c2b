"""The encoder's training loop, which resumes from its last checkpoint."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel

from ..encoder.lexicon import Lexicon
from .batches import Sample, batches, common_pieces
from .network import Network
from .objective import Objective
from .pruning import KEPT_HEADS_AND_NEURONS, Pruner

_PRETRAINED_RATE = 4e-4
_NEW_RATE = 1.2e-3
_WARM_UP_STEPS = 60
_PRUNING_STAGES = 12


def train(
    pretrained: str,
    lexicon: Lexicon,
    samples: Sequence[Sample],
    epochs: float,
    checkpoints: Path,
    report: Callable[[Objective], str],
) -> Objective:
    """Fine-tune, pruning during the first epoch, and keep a checkpoint of each epoch in the folder `checkpoints`."""
    torch.manual_seed(0)
    network = Network(AutoModel.from_pretrained(pretrained), torch.from_numpy(common_pieces(samples)))
    objective = Objective(network, lexicon)
    old = [p for p in network.sentences.parameters() if p.requires_grad]
    new = [p for name, p in objective.named_parameters() if not name.startswith("network.sentences.")]
    optimizer = torch.optim.AdamW(
        [{"params": old, "peak": _PRETRAINED_RATE}, {"params": new, "peak": _NEW_RATE}],
        betas=(0.9, 0.98),
        weight_decay=0.05,
        fused=True,
    )
    pruners = [Pruner(*pair, optimizer) for pair in zip(network.sentences.layers, KEPT_HEADS_AND_NEURONS, strict=True)]
    plan = [list(batches(samples, np.random.default_rng(epoch))) for epoch in range(int(np.ceil(epochs)))]
    epoch_steps = len(plan[0])
    steps = [batch for epoch in plan for batch in epoch][: round(epochs * epoch_steps)]
    stage_steps = max(1, min(len(steps) // 5, epoch_steps * 2 // 3) // _PRUNING_STAGES)

    done = 0
    checkpoints.mkdir(exist_ok=True)
    if earlier := sorted(checkpoints.glob("*.pt")):
        saved = torch.load(earlier[-1], weights_only=True)
        for pruner in pruners:
            pruner.prune(1.0)
        objective.load_state_dict(saved["objective"])
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["step"]

    started = time.monotonic()
    for step, batch in enumerate(steps[done:], start=done + 1):
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * min(step / _WARM_UP_STEPS, 1, (1 - (step - 1) / len(steps)) / 0.8)
        objective.train()
        objective(batch, np.random.default_rng([1, step])).backward()
        if step <= stage_steps * _PRUNING_STAGES:
            for pruner in pruners:
                pruner.observe()
        torch.nn.utils.clip_grad_norm_(objective.parameters(), 2.0)
        optimizer.step()
        optimizer.zero_grad()
        if step <= stage_steps * _PRUNING_STAGES and step % stage_steps == 0:
            for pruner in pruners:
                pruner.prune(step / stage_steps / _PRUNING_STAGES)
        if step % epoch_steps == 0 or step == len(steps):
            partial = checkpoints / "partial"
            torch.save(
                {"objective": objective.state_dict(), "optimizer": optimizer.state_dict(), "step": step}, partial
            )
            partial.replace(checkpoints / f"{step:08}.pt")
            minutes = (time.monotonic() - started) / 60
            print(f"Step {step} of {len(steps)}, {minutes:.0f} min: {report(objective.eval())}", flush=True)
    objective.load_state_dict(_mean_of_later_half(sorted(checkpoints.glob("*.pt"))))
    return objective.eval()


def _mean_of_later_half(checkpoints: list[Path]) -> dict[str, torch.Tensor]:
    """Each late epoch overfits in its own way, so their mean does better on dev than any of them."""
    states = [torch.load(path, weights_only=True)["objective"] for path in checkpoints[len(checkpoints) // 2 :]]
    return {
        name: torch.stack([state[name] for state in states]).mean(0) if last.is_floating_point() else last
        for name, last in states[-1].items()
    }
