"""`essay_feedback`: advice for the pupil and warnings for the teacher, from the other components' findings."""

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..extensions import PARAGRAPHS, SENTENCES, register_extensions
from ..feedback.advice import Argument, advise
from ..feedback.codes import message
from ..feedback.copies import signature
from ..feedback.development import advise_on_development
from ..feedback.screened import screened
from ..feedback.trust import find_warnings
from ..feedback.wording import read_wording
from ..segmentation.tokens import char_bounds
from ..structure.layout import paragraph_of_sentences
from .scorer import ParagraphScorer

# The highest place on its scale for a score that cannot be trusted.
_CEILING = 0.3


@Language.factory("essay_feedback", assigns=["doc._.feedback", "doc._.wording_signature"])
def make_feedback(nlp: Language, name: str) -> "EssayFeedback":
    return EssayFeedback(nlp, name)


class EssayFeedback(Pipe):
    def __init__(self, nlp: Language, name: str = "essay_feedback") -> None:
        register_extensions()
        self.nlp, self.name = nlp, name

    def __call__(self, doc: Doc) -> Doc:
        found, text, wording = doc._, doc.text, read_wording(doc)
        found.wording_signature = signature(wording)
        found.feedback = [message(code) for code in find_warnings(text, wording)]
        if (scorer := find_scorer(self.nlp)) and found.structure_score is not None:
            low, high = scorer.cfg["scale"]
            if found.feedback:
                _cap_scores(doc, low, high)
            else:
                bounds, paragraph_of = char_bounds(doc, SENTENCES), paragraph_of_sentences(doc)
                argument = Argument(text, bounds, paragraph_of, found.discourse, found.discourse_probabilities)
                found.feedback = advise(argument, scorer.expected)
                places = [None if score is None else (score - low) / (high - low) for score in found.paragraph_scores]
                found.feedback += advise_on_development(text, char_bounds(doc, PARAGRAPHS), places)
        refresh_feedback(doc)
        return doc


def refresh_feedback(doc: Doc, same_as: str | None = None) -> None:
    """Bring the feedback in line with the Doc's present verdict."""
    found = doc._
    drifting = [doc.spans[PARAGRAPHS][index] for index in found.drifting_paragraphs or ()]
    bounds = [(paragraph.start_char, paragraph.end_char) for paragraph in drifting]
    found.feedback = screened(found.feedback, found.off_topic, found.prompt_doubtful, bounds, same_as)


def find_scorer(nlp: Language) -> ParagraphScorer | None:
    pipes: list[object] = [pipe for _, pipe in nlp.components]
    return next((pipe for pipe in pipes if isinstance(pipe, ParagraphScorer)), None)


def _cap_scores(doc: Doc, low: float, high: float) -> None:
    ceiling = round(low + _CEILING * (high - low), 4)
    doc._.structure_score = min(doc._.structure_score, _CEILING)
    doc._.paragraph_scores = [None if score is None else min(score, ceiling) for score in doc._.paragraph_scores]
