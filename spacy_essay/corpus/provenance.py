"""Which essays a pipeline was trained on, kept in its meta as short hashes from which no text can be recovered."""

import base64
import hashlib
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy.tokens import Doc

TRAINED_ON = "trained_on"
# The key, in a record and in a Doc's user data, for the hash that an essay had before a sentence was planted in it.
ORIGINAL = "original_hash"
_LENGTH = 8


def essay_hash(text: str) -> str:
    """Eight characters (48 bits) that do not depend on the text's white space."""
    digest = hashlib.sha256("".join(text.split()).encode(errors="replace")).digest()
    return base64.urlsafe_b64encode(digest).decode()[:_LENGTH]


def doc_hash(doc: "Doc") -> str:
    """The hash of the essay as its author wrote it."""
    return doc.user_data.get(ORIGINAL) or essay_hash(doc.text)


def record_hash(record: Mapping[str, Any]) -> str:
    return record.get(ORIGINAL) or essay_hash(record["text"])


def trained_on(meta: Mapping[str, Any]) -> set[str]:
    joined = meta.get(TRAINED_ON, "")
    return {joined[at : at + _LENGTH] for at in range(0, len(joined), _LENGTH)}


def add_trained_on(meta: dict[str, Any], hashes: Iterable[str]) -> None:
    # One string, because spaCy copies and validates the meta item by item each time it loads.
    meta[TRAINED_ON] = "".join(sorted(trained_on(meta).union(hashes)))
