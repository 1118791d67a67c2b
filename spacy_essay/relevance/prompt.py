"""What a prompt is about, once its instructions to the writer are set aside."""

import re
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, unit
from ..encoder.lexicon import Lexicon
from ..runs import copied, run_keys

INSTRUCTIONS = """
    write writing written essay essays composition paragraph paragraphs response answer question prompt task topic
    assignment draft title untitled explanatory argumentative persuasive narrative expository informative
    argue argument arguments persuade convince convincing explain explanation describe description discuss discussion
    analyze analyse evaluate compare contrast consider imagine tell inform state suggest suggests opinion view views
    viewpoint position claim claims counterclaims thesis agree disagree extent statement support supporting reason
    reasons example examples detail details detailed specific relevant evidence information ideas article passage
    passages excerpt text texts source sources author read reader readers reading cite quote quotation introduction
    body conclusion include including sure remember plan revise edit proofread check manage carefully provided space
    minutes words marks spelling grammar punctuation clear clearly organize organise structure develop address multiple
    overly relying avoid form based letter audience knowledge observations experience following
"""
_INSTRUCTION_WEIGHT = 0.1
# Wordings that leave the subject to the writer, so that an essay need share no word with them.
_OPEN = re.compile(
    r"\b(?:an? (?:time|day|person|place|moment|event|issue|topic|story|experience|memory)|story|choose|your choice|"
    r"favou?rite|someone|something|anything|one thing|describe an?|my|I)\b",
    re.IGNORECASE,
)
_COPIED_RUN = 12
_TITLE_PIECES = 10


class Prompt(NamedTuple):
    stems: Ints
    weights: Floats
    vectors: Floats
    meaning: Floats
    runs: Ints
    length: int
    is_open: bool
    is_title: bool  # A few words that stand for a question which is not given.
    definiteness: float  # From 0 for "Essay 2" to 1 for a prompt that names a subject.

    def copied(self, pieces: Ints) -> Ints:
        """Which pieces of an essay lie in a long run taken word for word from the prompt."""
        return copied(pieces, self.runs, _COPIED_RUN)


def read_prompt(text: str, lexicon: Lexicon) -> Prompt:
    pieces, instructions = lexicon.split([text, INSTRUCTIONS])
    stems, counts = np.unique(lexicon.stems[pieces[lexicon.weights[pieces] > 0]], return_counts=True)
    is_instruction = np.isin(stems, lexicon.stems[instructions])
    weights = (lexicon.weights[stems] * counts**0.75 * np.where(is_instruction, _INSTRUCTION_WEIGHT, 1)).astype("f")
    vectors = lexicon.vectors(stems)
    return Prompt(
        stems,
        weights,
        vectors,
        unit(weights @ vectors),
        np.unique(run_keys(pieces, _COPIED_RUN)),
        len(pieces),
        bool(_OPEN.search(text)),
        len(pieces) <= _TITLE_PIECES and not text.endswith(("?", ".", "!")),
        float(np.clip(2 * weights[~is_instruction].sum() - 0.4, 0, 1)),
    )
