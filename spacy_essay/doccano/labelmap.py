"""A label map: from another scheme to the nine labels."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..errors import EssayError
from ..labels import LABELS
from .copies import OR

LabelMap = Mapping[str, str | list[str] | None]


def read_label_map(path: Path | None) -> LabelMap:
    if path is None:
        return {}
    try:
        found = json.loads(path.read_bytes())
    except ValueError as error:
        raise EssayError(f'{path} is not JSON ({error}). A label map looks like {{"Thesis": "MC"}}.') from error
    if not isinstance(found, dict):
        raise EssayError(f'{path} is not a label map, which looks like {{"Thesis": "MC"}}.')
    return found


def flattened(label_map: LabelMap) -> dict[str, str | None]:
    """Each value as one vote: a label, candidates joined by `|`, or None for a label to leave out."""
    return {name: _vote(name, value) for name, value in label_map.items()}


def is_known(vote: str) -> bool:
    return set(vote.split(OR)) <= set(LABELS)


def _vote(name: str, value: Any) -> str | None:
    labels = value if isinstance(value, list) else [value]
    if value is not None and (not labels or any(label not in LABELS for label in labels)):
        raise EssayError(f"The label map turns {name!r} into {value!r}. Use {', '.join(LABELS)}, a list, or null.")
    return OR.join(label for label in LABELS if label in labels) or None
