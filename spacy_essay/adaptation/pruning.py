"""Narrow the transformer while it trains, dropping the heads and neurons that the loss misses least."""

import torch
from torch import Tensor, nn

from .network import HEAD_WIDTH, Layer

# For each layer, what one core can afford within a quarter of en_core_web_sm's time.
KEPT_HEADS_AND_NEURONS = ((4, 448), (6, 448), (6, 768))


class Pruner:
    def __init__(self, layer: Layer, kept: tuple[int, int], optimizer: torch.optim.Optimizer) -> None:
        self.layer, self.optimizer = layer, optimizer
        self.kept_heads, self.kept_neurons = kept
        self.full_heads = layer.merge.weight.shape[1] // HEAD_WIDTH
        self.full_neurons = layer.reduce.weight.shape[1]
        self._forget()

    @torch.no_grad()
    def observe(self) -> None:
        """Add this step's first-order estimate of how the loss would change without each unit."""
        merge, reduce = self.layer.merge.weight, self.layer.reduce.weight
        self.head_worth += (merge * merge.grad).sum(0).view(-1, HEAD_WIDTH).sum(1).abs()
        self.neuron_worth += (reduce * reduce.grad).sum(0).abs()

    def prune(self, progress: float) -> None:
        """Shrink to the size due at `progress`, from 0 to 1: quickly at first, when it costs least."""
        left = (1 - progress) ** 2
        heads = self.head_worth.topk(round(self.kept_heads + left * (self.full_heads - self.kept_heads))).indices
        columns = (heads[:, None] * HEAD_WIDTH + torch.arange(HEAD_WIDTH)).flatten()
        self._keep(columns, [self.layer.query, self.layer.key, self.layer.value], self.layer.merge)
        neurons = self.neuron_worth.topk(
            round(self.kept_neurons + left * (self.full_neurons - self.kept_neurons))
        ).indices
        self._keep(neurons, [self.layer.expand], self.layer.reduce)
        self._forget()

    def _forget(self) -> None:
        self.head_worth = torch.zeros(self.layer.merge.weight.shape[1] // HEAD_WIDTH)
        self.neuron_worth = torch.zeros(self.layer.reduce.weight.shape[1])

    def _keep(self, units: Tensor, producers: list[nn.Linear], consumer: nn.Linear) -> None:
        for module, name, axis in [(m, n, 0) for m in producers for n in ("weight", "bias")] + [
            (consumer, "weight", 1)
        ]:
            old = getattr(module, name)
            new = nn.Parameter(old.detach().index_select(axis, units))
            setattr(module, name, new)
            state = self.optimizer.state.pop(old, {})
            self.optimizer.state[new] = {k: v.index_select(axis, units) if v.dim() else v for k, v in state.items()}
            for group in self.optimizer.param_groups:
                group["params"] = [new if parameter is old else parameter for parameter in group["params"]]
