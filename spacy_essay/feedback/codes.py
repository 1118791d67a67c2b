"""Every feedback code, with a short title and the message in full."""

from typing import Any, NamedTuple

Message = dict[str, Any]


class Wording(NamedTuple):
    title: str
    message: str


# In words that a pupil understands.
ADVICE = {
    "no-main-claim": Wording(
        "No main claim", "It is hard to find your main claim. Say what you think in one clear sentence, near the start."
    ),
    "reason-without-evidence": Wording(
        "Reason without evidence", "This reason needs support. Add an example, a fact or an explanation after it."
    ),
    "evidence-without-interpretation": Wording(
        "Evidence not explained", "Explain this evidence. Add a sentence that says how it supports your point."
    ),
    "no-concession": Wording(
        "No concession", "Think about someone who disagrees with you. Say what they would argue, and answer them."
    ),
    "no-conclusion": Wording(
        "No conclusion", "Your essay stops without a conclusion. End by summing up your claim and your reasons."
    ),
    "paragraph-drifts": Wording(
        "Paragraph drifts", "This paragraph moves away from the prompt. Link it to your argument, or leave it out."
    ),
    "paragraph-undeveloped": Wording(
        "Paragraph needs more", "Work on this paragraph first. Make its point clear, then add details that back it up."
    ),
    "no-paragraphs": Wording("No paragraphs", "Divide your essay into paragraphs, with a new one for each new point."),
    "run-on": Wording("Very long sentence", "This sentence is very long. Put a full stop where each idea ends."),
}
# For the teacher alone: each is a reason to read the essay before trusting its scores.
WARNINGS = {
    "off-topic": Wording("Off topic", "This essay seems to be about something other than the prompt."),
    "prompt-may-be-wrong": Wording(
        "Prompt may be wrong",
        "Nearly all the essays on this prompt seem to be about something else. "
        "The prompt may be wrong: check it before acting on these results.",
    ),
    "too-short": Wording("Too short", "This is too short for its structure to be judged."),
    "prompt-copied": Wording("Prompt copied", "Most of this text is copied from the prompt."),
    "repeated-text": Wording("Repeated text", "Much of this text repeats an earlier part of it."),
    "keyword-stuffing": Wording("Keyword stuffing", "Words of the prompt are scattered where they do not belong."),
    "not-english": Wording("Not English", "Much of this text is gibberish or is not in English."),
    "not-an-argument": Wording(
        "Not an argument", "This reads as a story or a description, and the labels and scores are made for arguments."
    ),
    "near-duplicate": Wording("Same as another's", "This is nearly the same as another author's essay."),
}
WORDINGS = ADVICE | WARNINGS


def message(code: str, start: int = 0, end: int = 0) -> Message:
    """One about the whole essay points at 0:0."""
    return {"code": code, "message": WORDINGS[code].message, "start": start, "end": end}
