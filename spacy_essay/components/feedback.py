"""`essay_feedback`: the other components' findings, as messages."""

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..extensions import PARAGRAPHS, register_extensions
from ..feedback.messages import advise
from ..segmentation.tokens import char_bounds


@Language.factory("essay_feedback", assigns=["doc._.feedback"])
def make_feedback(nlp: Language, name: str) -> "EssayFeedback":
    return EssayFeedback(name)


class EssayFeedback(Pipe):
    def __init__(self, name: str = "essay_feedback") -> None:
        register_extensions()
        self.name = name

    def __call__(self, doc: Doc) -> Doc:
        paragraphs = char_bounds(doc, PARAGRAPHS)
        drifting = [paragraphs[index] for index in doc._.drifting_paragraphs or ()]
        doc._.feedback = advise(doc._.off_topic, doc._.prompt_doubtful, drifting)
        return doc
