"""What an argument lacks, said only where the tagger is sure of it."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..labels import LABEL_INDEX, SUPPORT
from ..segmentation import Bounds
from ..segmentation.clauses import RUN_ON_WORDS
from ..structure.organisation import ELEMENTS
from .codes import Message, message

# For each element: its code, and the expected number of such sentences below which it counts as absent. Tuned on dev.
_ABSENCES = {
    "main claim": ("no-main-claim", 0.1),
    "concession": ("no-concession", 0.5),
    "conclusion": ("no-conclusion", 0.3),
}
_SURE_REASON = 0.8
_SURE_EVIDENCE = 0.8
_HARDLY_ANY = 0.2
_ENDS_SENTENCE = re.compile(r"""[.!?…:][\s"'”’)\]]*$""")
_SUPPORT = [LABEL_INDEX[label] for label in SUPPORT]


class Argument(NamedTuple):
    """Apart from the text, each has an entry for each sentence."""

    text: str
    bounds: Sequence[Bounds]
    paragraph_of: Ints
    labels: Sequence[str]
    probabilities: Floats

    def chances(self, label: str) -> Floats:
        return self.probabilities[:, LABEL_INDEX[label]]


def advise(argument: Argument, expected: Collection[str]) -> list[Message]:
    """Advice about the elements that the task expects."""
    doubtful = _doubtful_sentences(argument)
    advice = list(_absences(argument, expected, doubtful))
    if "support" in expected or "evidence" in expected:
        for _, group in groupby(range(len(doubtful)), argument.paragraph_of.tolist().__getitem__):
            sentences = list(group)
            if not doubtful[sentences].any():
                advice += _gaps_in_paragraph(argument, sentences[0], sentences[-1] + 1)
    return advice


def _doubtful_sentences(argument: Argument) -> Ints:
    """Run-ons, whether or not they were cut: one label may then hide a second element."""
    is_last = np.diff(argument.paragraph_of, append=-1) != 0
    texts = (argument.text[start:end] for start, end in argument.bounds)
    return np.array(
        [
            text.count(" ") >= RUN_ON_WORDS or not (last or _ENDS_SENTENCE.search(text[-6:]))
            for text, last in zip(texts, is_last.tolist(), strict=True)
        ]
    )


def _absences(argument: Argument, expected: Collection[str], doubtful: Ints) -> Iterator[Message]:
    for element, (code, limit) in _ABSENCES.items():
        (label,) = ELEMENTS[element]
        hiding_places = doubtful[-3:] if element == "conclusion" else doubtful
        absent = label not in argument.labels and argument.chances(label).sum() < limit
        if element in expected and absent and not hiding_places.any():
            yield message(code, *argument.bounds[_where_it_belongs(element, argument.labels)])


def _where_it_belongs(element: str, labels: Sequence[str]) -> int:
    argued = [at for at, label in enumerate(labels) if label != "IRL"] or [0]
    if element == "main claim":
        return argued[0]
    return argued[-1] if element == "conclusion" or "CC" not in labels else labels.index("CC")


def _gaps_in_paragraph(argument: Argument, start: int, end: int) -> Iterator[Message]:
    labels, support = argument.labels, argument.probabilities[:, _SUPPORT].sum(axis=1)
    # An introduction rightly lists reasons without support, and the next paragraph may bring it.
    if not {"BI", "MC", "CC"}.isdisjoint(labels[start:end]):
        return
    reasons = [at for at in range(start, end) if argument.chances("RS")[at] >= _SURE_REASON]
    is_supported_later = any(label in SUPPORT for label in labels[end:])
    previews = is_supported_later and not any(label in SUPPORT for label in labels[:start])
    if reasons and not previews and support[start : end + 1].sum() < 2 * _HARDLY_ANY:
        yield message("reason-without-evidence", *argument.bounds[reasons[0]])
    evidence = [at for at in range(start, end) if argument.chances("ED")[at] >= _SURE_EVIDENCE]
    if evidence and argument.chances("RI")[start : end + 1].sum() < 2 * _HARDLY_ANY:
        yield message("evidence-without-interpretation", *argument.bounds[evidence[-1]])
