"""Sentence labels against PERSUADE's, as written and with the layout or the punctuation spoiled."""

import random
import re
import textwrap
from typing import Any

import numpy as np
from figures import f1, interval, row, share
from spacy.language import Language
from spacy.tokens import Doc

from spacy_essay.corpus.persuade import PersuadeEssay
from spacy_essay.evaluation.metrics import calibration_error
from spacy_essay.extensions import DISCOURSE
from spacy_essay.labels import SUPPORT
from spacy_essay.segmentation.tokens import char_bounds, most_covering

CLASSES = ["BI", "MC", "RS", "RI", "CS", "CC", "TST", "IRL"]
HUMAN = range(6)


def report(nlp: Language, essays: list[PersuadeEssay], docs: list[Doc], learners: Any) -> None:
    def against_people(name: str, found: list[list[str]]) -> list[Any]:
        tables = [_pairs(*triple) for triple in zip(essays, docs, found, strict=True)]
        row(name, interval(_accuracy, tables), interval(_macro_f1, tables))
        return tables

    tables = against_people("As written", [doc._.discourse for doc in docs])
    against_people("Position rules", [_by_position(doc) for doc in docs])
    # Both changes keep every character in its place, so the same sentences are scored.
    for name, spoil in (("No paragraph breaks", _unbroken), ("No full stops, commas or capitals", _unpunctuated)):
        spoiled = nlp.pipe(spoil(essay.text) for essay in essays)
        against_people(name, [_labels_at(other, doc) for other, doc in zip(spoiled, docs, strict=True)])
    for label in HUMAN:
        row(f"F1 {CLASSES[label]}", interval(lambda t, label=label: f1(t[:, 0] == label, t[:, 1] == label), tables))
    _fine_labels(essays, docs)
    row("Planted sentence labelled IRL", share(_digressions(nlp, essays, docs)))
    _calibration(essays, docs)
    _layouts(nlp, essays[::3], docs[::3])


def _pairs(essay: PersuadeEssay, doc: Doc, found: list[str]) -> list[tuple[int, int]]:
    """(gold, found) for the sentences that a human element covers, with ED counted as RI."""
    gold = [essay.candidates_at(s)[0] if essay.element_at(s) else None for s in char_bounds(doc, DISCOURSE)]
    merged = [(g.replace("ED", "RI"), f.replace("ED", "RI")) for g, f in zip(gold, found, strict=True) if g]
    return [(CLASSES.index(g), CLASSES.index(f)) for g, f in merged]


def _accuracy(table: Any) -> float:
    return float((table[:, 0] == table[:, 1]).mean())


def _macro_f1(table: Any) -> float:
    return float(np.mean([f1(table[:, 0] == label, table[:, 1] == label) for label in HUMAN]))


def _by_position(doc: Doc) -> list[str]:
    """The baseline: background then claim, paragraphs of a reason and its support, and a conclusion."""
    sizes = np.bincount(doc._.essay_encoding["paragraph_of"]).tolist()
    first = next((at for at, size in enumerate(sizes) if size > 1), 0)
    last = max((at for at, size in enumerate(sizes) if size > 1), default=0)
    labels = []
    for at, size in enumerate(sizes):
        if at <= first < last:
            labels += ["BI"] * (size - 1) + ["MC"]
        else:
            labels += ["CC"] * size if at >= last > first else ["RS"] + ["RI"] * (size - 1)
    return labels


def _labels_at(other: Doc, doc: Doc) -> list[str]:
    covering = most_covering(char_bounds(doc, DISCOURSE), char_bounds(other, DISCOURSE))
    return ["IRL" if at is None else other._.discourse[at] for at in covering]


def _unbroken(text: str) -> str:
    return re.sub(r"[\r\n]", " ", text)


def _unpunctuated(text: str) -> str:
    return re.sub(
        r"(?<=\w)[.,;:!?](?![.!?]*\s*\n)|(?<!\n)[A-Z]", lambda m: m[0].lower() if m[0].isalpha() else " ", text
    )


def _fine_labels(essays: list[PersuadeEssay], docs: list[Doc]) -> None:
    for label in ("RI", "ED", "TST", "IRL"):
        tables = []
        for essay, doc in zip(essays, docs, strict=True):
            is_complete = any(fine[2] in SUPPORT for fine in essay.fine_labels or ())
            if is_complete or (essay.fine_labels is not None and label not in SUPPORT):
                pairs = zip(map(essay.candidates_at, char_bounds(doc, DISCOURSE)), doc._.discourse, strict=True)
                tables.append([(c == (label,), f == label) for c, f in pairs if len(c) == 1 or label not in c])
        row(f"F1 {label}, against model labels", interval(lambda t: f1(t[:, 0] > 0, t[:, 1] > 0), tables))


def _digressions(nlp: Language, essays: list[PersuadeEssay], docs: list[Doc]) -> list[bool]:
    rng, hits = random.Random(0), []
    pairs = [(essay, doc) for essay, doc in zip(essays, docs, strict=True) if len(doc._.discourse) >= 12]
    for essay, doc in pairs[::2]:
        donor = rng.choice([other for e, other in pairs if e.prompt != essay.prompt])
        foreign = min((span.text for span in donor.spans[DISCOURSE]), key=lambda text: abs(len(text) - 160))
        at = doc.spans[DISCOURSE][len(doc._.discourse) // 2].start_char
        planted = nlp(f"{essay.text[:at]}{foreign} {essay.text[at:]}")
        (index,) = most_covering([(at, at + len(foreign))], char_bounds(planted, DISCOURSE))
        hits.append(planted._.discourse[index] == "IRL")
    return hits


def _calibration(essays: list[PersuadeEssay], docs: list[Doc]) -> None:
    """Only essays where every sentence was judged can say whether each of the nine labels was right."""
    tables = []
    for essay, doc in zip(essays, docs, strict=True):
        if any(fine[2] in SUPPORT for fine in essay.fine_labels or ()):
            gold = map(essay.candidates_at, char_bounds(doc, DISCOURSE))
            triples = zip(gold, doc._.discourse, doc.spans[DISCOURSE].attrs["scores"], strict=True)
            tables.append([(score, found in c) for c, found, score in triples if len(c) == 1])
    row("Calibration error of confidences", interval(lambda t: calibration_error(t[:, 0], t[:, 1]), tables))


def _layouts(nlp: Language, essays: list[PersuadeEssay], docs: list[Doc]) -> None:
    def wrap(paragraph: str, indent: str = "") -> str:
        return textwrap.fill(paragraph, 72, initial_indent=indent, break_long_words=False, break_on_hyphens=False)

    layouts = {
        "Single newlines": "\n".join,
        "CRLF": "\r\n\r\n".join,
        "Indents": lambda lines: "\n".join(f"\t{line}" for line in lines),
        "Wrapped, blank lines": lambda lines: "\n\n".join(map(wrap, lines)),
        "Wrapped, indents": lambda lines: "\n".join(wrap(line, "    ") for line in lines),
        "Wrapped, neither": lambda lines: "\n".join(map(wrap, lines)),
    }
    for name, lay_out in layouts.items():
        others = nlp.pipe(lay_out([line.strip() for line in e.text.split("\n") if line.strip()]) for e in essays)
        same = [other._.discourse == doc._.discourse for other, doc in zip(others, docs, strict=True)]
        row(f"{name}: essays with every label unchanged", float(np.mean(same)))
