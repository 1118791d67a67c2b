"""How often each piece of advice is right, by PERSUADE's labels, and how often ordinary essays get a warning."""

from collections import Counter

from figures import row, share
from spacy.language import Language
from spacy.tokens import Doc

import spacy_essay
from spacy_essay.corpus.persuade import PersuadeEssay
from spacy_essay.extensions import PARAGRAPHS
from spacy_essay.feedback.codes import WARNINGS
from spacy_essay.labels import SUPPORT
from spacy_essay.segmentation import Bounds
from spacy_essay.segmentation.tokens import char_bounds

ABSENT = {
    "no-main-claim": {"Position"},
    "no-concession": {"Counterclaim", "Rebuttal"},
    "no-conclusion": {"Concluding Statement"},
}


def report(nlp: Language, essays: list[PersuadeEssay], docs: list[Doc], learners: list[dict[str, str]]) -> None:
    scorer, feedback = nlp.get_pipe("paragraph_scorer"), nlp.get_pipe("essay_feedback")
    usual, scorer.expected = scorer.expected, [*scorer.expected, "concession"]
    pairs = [(essay, feedback(doc)) for essay, doc in zip(essays, docs, strict=True)]
    scorer.expected = usual
    row("Advice", "Given", "Precision", "Essays that lack it", "Recall")
    for code, kinds in ABSENT.items():
        cases = [(bool(_given(doc, code)), kinds.isdisjoint(e.kind for e in essay.elements)) for essay, doc in pairs]
        right, found = [lacks for said, lacks in cases if said], [said for said, lacks in cases if lacks]
        row(code, len(right), share(right), len(found) / len(cases), share(found))
    for code, judge in (
        ("reason-without-evidence", _is_bare),
        ("evidence-without-interpretation", _is_unexplained),
        ("paragraph-undeveloped", _is_rated_low),
    ):
        verdicts = [judge(essay, doc, bounds) for essay, doc in pairs for bounds in _given(doc, code)]
        judged = [verdict for verdict in verdicts if verdict is not None]
        row(code, f"{len(verdicts)}, {len(judged)} judged", share(judged))

    advised = [any(item["code"] not in {*WARNINGS, "no-concession"} for item in doc._.feedback) for doc in docs]
    row("Essays with any advice, a concession apart", len(advised), share(advised))

    ellipse = [nlp(learner["full_text"]) for learner in learners]
    for name, group, prompts in (
        ("PERSUADE", docs, [essay.prompt for essay in essays]),
        ("ELLIPSE", ellipse, [learner["prompt"] for learner in learners]),
    ):
        for doc, prompt in zip(group, prompts, strict=True):
            doc._.prompt = prompt
        codes = [{item["code"] for item in doc._.feedback} & WARNINGS.keys() for doc in spacy_essay.screen(nlp, group)]
        counts = Counter(code for found in codes for code in found)
        warned = [bool(found - {"off-topic", "prompt-may-be-wrong"}) for found in codes]
        row(f"{name}: essays with a warning, off topic apart", len(codes), share(warned), dict(counts))


def _given(doc: Doc, code: str) -> list[Bounds]:
    return [(item["start"], item["end"]) for item in doc._.feedback if item["code"] == code]


def _paragraph_of(doc: Doc, bounds: Bounds) -> Bounds:
    return next(paragraph for paragraph in char_bounds(doc, PARAGRAPHS) if paragraph[1] >= bounds[1])


def _is_bare(essay: PersuadeEssay, doc: Doc, bounds: Bounds) -> bool:
    """People marked the sentence as a claim, and no evidence in its paragraph or straight after it."""
    element, (start, end) = essay.element_at(bounds), _paragraph_of(doc, bounds)
    supported = any(e.kind == "Evidence" and e.end > start and e.start < end + 5 for e in essay.elements)
    return element is not None and element.kind == "Claim" and not supported


def _is_rated_low(essay: PersuadeEssay, doc: Doc, bounds: Bounds) -> bool | None:
    """People rated the paragraph below adequate."""
    return None if (rating := essay.rating_at(bounds)) is None else rating < 0.5


def _is_unexplained(essay: PersuadeEssay, doc: Doc, bounds: Bounds) -> bool | None:
    """People did not tell RI from ED, so only the model-labelled refinements can judge this."""
    if not any(label in SUPPORT for *_, label in essay.fine_labels or ()):
        return None
    start, end = _paragraph_of(doc, bounds)
    explained = any(label == "RI" and start <= at < end for at, _, label in essay.fine_labels or ())
    return essay.candidates_at(bounds) == ("ED",) and not explained
