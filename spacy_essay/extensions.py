"""The names under which the components annotate a Doc. Every value survives msgpack."""

from spacy.tokens import Doc

SENTENCES, PARAGRAPHS, DISCOURSE = "sentences", "paragraphs", "discourse"

_NAMES = (
    "prompt",
    "author",
    "essay_encoding",
    "topic_words",
    "relevance",
    "off_topic",
    "cohort_size",
    "prompt_doubtful",
    "drifting_paragraphs",
    "relevance_summary",
    "discourse",
    "discourse_probabilities",
    "paragraph_scores",
    "structure_score",
    "structure_missing",
    "feedback",
    "wording_signature",
)


def register_extensions() -> None:
    for name in _NAMES:
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=None)
