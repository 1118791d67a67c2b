"""Paragraph scores and the structure score against human ratings, beside length alone."""

import random
from typing import Any

import numpy as np
from figures import interval, row, share
from scipy.stats import spearmanr
from spacy.language import Language
from spacy.tokens import Doc

from spacy_essay.corpus.persuade import PersuadeEssay
from spacy_essay.extensions import DISCOURSE, PARAGRAPHS
from spacy_essay.segmentation.tokens import char_bounds

LENGTHS = {"under 300 words": range(300), "300 to 499 words": range(300, 500), "500 words or more": range(500, 10**6)}


def report(nlp: Language, essays: list[PersuadeEssay], docs: list[Doc], learners: list[dict[str, str]]) -> None:
    rated = [(essay, doc) for essay, doc in zip(essays, docs, strict=True) if len(_paragraph_rows(essay, doc))]
    tables = [_paragraph_rows(essay, doc) for essay, doc in rated]
    row("Paragraph r", interval(lambda t: np.corrcoef(t[:, 0], t[:, 1])[0, 1], tables), interval(_length_r, tables))
    for name, words in LENGTHS.items():
        _errors(name, [table for table, (e, _) in zip(tables, rated, strict=True) if len(e.text.split()) in words])
    lexicon = nlp.get_pipe("essay_encoder").encoder.lexicon
    broken = np.array([len(lexicon.split([essay.text])[0]) / len(doc) for essay, doc in rated])
    poor_spellers = broken > np.quantile(broken, 2 / 3)
    _errors("the third that spell worst", [table for table, poor in zip(tables, poor_spellers, strict=True) if poor])
    _errors("the rest", [table for table, poor in zip(tables, poor_spellers, strict=True) if not poor])

    _ranking(
        "PERSUADE effectiveness",
        [(np.average(t[:, 0], weights=np.exp(t[:, 2])), doc) for t, (_, doc) in zip(tables, rated, strict=True)],
    )
    _ranking("ELLIPSE cohesion", [(float(learner["Cohesion"]), nlp(learner["full_text"])) for learner in learners])
    sample = [doc for doc in docs if len(doc.spans[PARAGRAPHS]) >= 4 and len(doc._.discourse) >= 12][::2]
    row(
        "Shuffling lowers it by 0.02",
        share([nlp(_shuffled(d))._.structure_score < d._.structure_score - 0.02 for d in sample]),
    )
    row(
        "Padding raises it by 0.01",
        share([nlp(_padded(d))._.structure_score > d._.structure_score + 0.01 for d in sample]),
    )


def _paragraph_rows(essay: PersuadeEssay, doc: Doc) -> Any:
    """Rating, score, the paragraph's log length, the essay's, and 1."""
    paragraphs = zip(char_bounds(doc, PARAGRAPHS), doc._.paragraph_scores, strict=True)
    rows = [
        (essay.rating_at(p), score or 0, np.log(p[1] - p[0]), np.log(len(essay.text)), 1) for p, score in paragraphs
    ]
    return np.array([values for values in rows if values[0] is not None])


def _length_r(table: Any) -> float:
    return np.corrcoef(table[:, 0], table[:, 2:] @ np.linalg.lstsq(table[:, 2:], table[:, 0])[0])[0, 1]


def _errors(name: str, tables: list[Any]) -> None:
    size, bias = (interval(lambda t, f=f: np.mean(f(t[:, 1] - t[:, 0])), tables) for f in (np.abs, np.positive))
    row(f"Paragraph error, {name}", len(tables), size, bias)


def _ranking(name: str, pairs: list[tuple[float, Doc]]) -> None:
    rows = [[(rating, doc._.structure_score, len(doc.text))] for rating, doc in pairs]
    ours, length = (interval(lambda t, at=at: spearmanr(t[:, 0], t[:, at])[0], rows) for at in (1, 2))
    row(f"Structure score, Spearman with {name}", len(rows), ours, length)


def _shuffled(doc: Doc) -> str:
    text, bounds = doc.text, char_bounds(doc, DISCOURSE)
    gaps = [text[end:start] or " " for (_, end), (start, _) in zip(bounds, [*bounds[1:], (0, 0)], strict=True)]
    dealt = random.Random(0).sample(bounds, len(bounds))
    return "".join(text[start:end] + gap for (start, end), gap in zip(dealt, gaps, strict=True))


def _padded(doc: Doc) -> str:
    """The longest paragraph twice more, each time without every twelfth word."""
    longest = max((span.text for span in doc.spans[PARAGRAPHS]), key=len)
    copies = [" ".join(word for at, word in enumerate(longest.split()) if at % 12 != gap) for gap in (3, 8)]
    return doc.text.replace(longest, "\n\n".join([longest, *copies]))
