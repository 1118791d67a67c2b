"""A Doc on its way to another process of the same program, or back."""

from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import LENGTH, NORM, ORTH, SENT_START, SPACY
from spacy.tokens import Doc, Span, SpanGroup
from spacy.vocab import Vocab

# What a tokenizer sets, in the order that `Doc.from_dict` reads, and what other components may.
_PLAIN = [LENGTH, SPACY, ORTH, NORM, SENT_START]
_ANNOTATIONS: list[int | str] = [*"TAG POS MORPH LEMMA HEAD DEP ENT_IOB ENT_TYPE ENT_ID ENT_KB_ID".split()]
_OF_THE_WHOLE = ["user_data", "cats", "tensor", "sentiment", "_context"]


class Parcel(NamedTuple):
    tokens: dict[str, Any] | None  # None where the receiver holds the same ones.
    # Span groups travel apart, since spaCy's form takes a costly msgpack call for each.
    groups: dict[str, tuple[str, dict[str, Any], list[tuple[int, int, str, str, str]]]]
    whole: dict[str, Any]


def pack(doc: Doc, received: Parcel | None = None) -> Parcel:
    """The tokens are left out if they are still those that were `received`."""
    groups = {
        key: (group.name, group.attrs, [(s.start, s.end, s.label_, s.kb_id_, s.id_) for s in group])
        for key, group in doc.spans.items()
    }
    return Parcel(_tokens(doc, received), groups, {name: getattr(doc, name) for name in _OF_THE_WHOLE})


def unpack(vocab: Vocab, parcel: Parcel, sent: Doc | None = None) -> Doc:
    """A new Doc or, if the parcel has no tokens, the one that was `sent`, brought up to date."""
    doc = Doc(vocab).from_dict(parcel.tokens) if parcel.tokens else sent
    assert doc is not None
    doc.spans.clear()
    for key, (name, attrs, spans) in parcel.groups.items():
        found = [Span(doc, start, end, label, kb_id=kb_id, span_id=id) for start, end, label, kb_id, id in spans]
        doc.spans[key] = SpanGroup(doc, name=name, attrs=attrs, spans=found)
    for name, value in parcel.whole.items():
        setattr(doc, name, value)
    return doc


def _tokens(doc: Doc, received: Parcel | None) -> dict[str, Any] | None:
    if doc.to_array(_ANNOTATIONS).any():
        return doc.to_dict(exclude=["spans", *_OF_THE_WHOLE])
    table, strings = doc.to_array(_PLAIN), doc.vocab.strings
    if received and received.tokens and np.array_equal(table, received.tokens["array_body"]):
        return None
    # The same form, without `to_dict`'s slow pass over each token's annotations.
    return {
        "text": doc.text,
        "array_head": _PLAIN,
        "array_body": table,
        "strings": [strings[key] for key in set(table[:, _PLAIN.index(NORM)].tolist())],
        "has_unknown_spaces": doc.has_unknown_spaces,
    }
