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
    "main claim": ("no-main-claim", 0.35),
    "concession": ("no-concession", 0.5),
    "conclusion": ("no-conclusion", 0.2),
}
_SURE_BARE_REASON = 0.7
_SURE_EVIDENCE = 0.7
_HARDLY_ANY = 0.45
# The tagger misses too many claims to be believed alone. An essay with any of these words may have one.
_TAKES_A_SIDE = re.compile(
    r"\b(?:should|must|ought|need|think|believe|feel|(?:dis)?agree|opinion|favou?r|against|because|reason|"
    r"good|bad|great|better|best|help|benefi|valuable|worth|important|useful|support|suggest|prove)",
    re.IGNORECASE,
)
_NEXT_POINT = re.compile(
    r"(?:(?:first|second|third|last|final)(?:ly| of all)?,|(?:another|one|(?:my|the) \w+) reason|in conclusion)",
    re.IGNORECASE,
)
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
        absent = absent and not (element == "main claim" and _TAKES_A_SIDE.search(argument.text))
        if element in expected and absent and not hiding_places.any():
            yield message(code, *argument.bounds[_where_it_belongs(element, argument.labels)])


def _where_it_belongs(element: str, labels: Sequence[str]) -> int:
    argued = [at for at, label in enumerate(labels) if label != "IRL"] or [0]
    if element == "main claim":
        return argued[0]
    return argued[-1] if element == "conclusion" or "CC" not in labels else labels.index("CC")


def _gaps_in_paragraph(argument: Argument, start: int, end: int) -> Iterator[Message]:
    labels = argument.labels[start:end]
    # An introduction or a conclusion rightly names things without developing them.
    if not {"BI", "MC", "CC"}.isdisjoint(labels):
        return
    if set(SUPPORT).isdisjoint(labels):
        reasons = (at for at in range(start, end) if argument.labels[at] == "RS")
        if (bare := next((at for at in reasons if _is_bare(argument, at, end - start)), None)) is not None:
            yield message("reason-without-evidence", *argument.bounds[bare])
    evidence = [at for at in range(start, end) if argument.chances("ED")[at] >= _SURE_EVIDENCE]
    if evidence and argument.chances("RI")[start : end + 1].sum() < _HARDLY_ANY:
        yield message("evidence-without-interpretation", *argument.bounds[evidence[-1]])


def _is_bare(argument: Argument, reason: int, paragraph_size: int) -> bool:
    """The tagger is sure that no support follows, or the writer numbers this point and goes straight to the next."""
    supported = argument.probabilities[reason + 1 : reason + 2, _SUPPORT].sum()
    numbered = [_NEXT_POINT.match(argument.text, start) for start, _ in argument.bounds[reason : reason + 2]]
    listed = paragraph_size == 1 and all(numbered)
    return listed or argument.chances("RS")[reason] * (1 - supported) > _SURE_BARE_REASON
