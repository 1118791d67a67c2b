"""The off-topic paper's protocol: essays written for other prompts are planted among a prompt's own."""

import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from ..errors import EssayError


class Cohort(NamedTuple):
    """A prompt, with the positions in the corpus of its own essays and of the planted ones."""

    prompt: str
    own: list[int]
    planted: list[int]


def plant_essays(prompts: Sequence[str], share: float = 0.1, seed: int = 0, size: int | None = None) -> list[Cohort]:
    """A cohort for each prompt, of which `share` is drawn evenly from the other prompts.

    `prompts` holds each essay's prompt, or "" to leave the essay out. `size` limits a cohort's own essays.
    """
    if not 0 <= share < 1:
        raise EssayError(f"The share of planted essays must be at least 0 and under 1, not {share:g}.")
    members: dict[str, list[int]] = defaultdict(list)
    for at, prompt in enumerate(prompts):
        if prompt:
            members[prompt].append(at)
    if share and len(members) < 2:
        raise EssayError("Planting needs essays on at least two prompts.")
    rng, names, cohorts = random.Random(seed), sorted(members), []
    for prompt in names:
        own = sorted(rng.sample(members[prompt], min(size or len(prompts), len(members[prompt]))))
        count = max(1, round(len(own) * share / (1 - share))) if share else 0
        others = [other for other in rng.sample(names, min(count + 1, len(names))) if other != prompt]
        offers = [rng.sample(members[other], min(count, len(members[other]))) for other in others]
        in_turn = (at for turn in zip_longest(*offers) for at in turn if at is not None)
        cohorts.append(Cohort(prompt, own, sorted(islice(in_turn, count))))
    return cohorts
