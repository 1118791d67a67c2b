"""Carry character bounds over to spaCy's tokens."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence

import numpy as np
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import compile_infix_regex, compile_prefix_regex, registry

from .paragraphs import Bounds

_STOP_BEFORE_WORD = r"""(?<![.!?…])[.!?…]+(?:[”’)\]]|["'](?!\w))*(?=["'“‘(\[]*[^\W\d])"""
# spaCy strips marks one at a time, in quadratic time: a held-down "!" key would take minutes.
_ENDLESS = re.compile(r"\S{150}")
_ADDRESS = re.compile(r"(?:\w+://|www\.)\S+$|[\w.+-]+@\S+$|[\w.-]+\.(?:com|org|net|edu|gov)(?:/\S*)?$", re.IGNORECASE)


@registry.tokenizers("spacy_essay.Tokenizer.v1")
def create_tokenizer() -> Callable[[Language], Tokenizer]:
    """spaCy's tokenizer, which here also parts `stop .All` and `water.we`."""

    def build(nlp: Language) -> Tokenizer:
        tokenizer: Tokenizer = registry.tokenizers.get("spacy.Tokenizer.v1")()(nlp)
        tokenizer.prefix_search = compile_prefix_regex([_STOP_BEFORE_WORD, *(nlp.Defaults.prefixes or ())]).search
        tokenizer.infix_finditer = compile_infix_regex([_STOP_BEFORE_WORD, *(nlp.Defaults.infixes or ())]).finditer
        tokenizer.token_match = _ENDLESS.match
        tokenizer.url_match = _ADDRESS.match
        return tokenizer

    return build


def token_bounds(doc: Doc, stretches: Sequence[Bounds]) -> list[Bounds]:
    """Token bounds for ordered stretches. A token that two share goes to the later, so one may come out empty."""
    if not stretches:
        return []
    offsets = doc.to_array("IDX").astype(np.int64)
    starts, ends = np.array(stretches)[:, 0], np.array(stretches)[:, 1]
    first = np.searchsorted(offsets, starts, side="right") - 1
    last = np.minimum(np.searchsorted(offsets, ends), np.append(first[1:], len(doc)))
    return list(zip(first.tolist(), last.tolist(), strict=True))


def most_covering(stretches: Sequence[Bounds], others: Sequence[Bounds]) -> list[int | None]:
    """For each stretch, the index of the one among the ordered `others` that shares most characters with it."""
    ends = [end for _, end in others]
    found: list[int | None] = []
    for start, end in stretches:
        best, most = None, 0
        index = bisect_right(ends, start)
        while index < len(others) and others[index][0] < end:
            if (shared := min(end, ends[index]) - max(start, others[index][0])) > most:
                best, most = index, shared
            index += 1
        found.append(best)
    return found


def char_bounds(doc: Doc, key: str) -> list[Bounds]:
    """Character bounds of a span group, which may be absent."""
    return [(span.start_char, span.end_char) for span in doc.spans.get(key, ())]
