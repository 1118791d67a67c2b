"""What a teacher should do about one record: look at it, distrust its scores, pass on advice."""

from ..corpus.record import Record
from ..feedback.codes import ADVICE, WORDINGS, Message, message

FAILED = "Not analysed"
# These say what an essay is about, which leaves its scores sound.
_HARMLESS_TO_SCORES = ("off-topic", "prompt-may-be-wrong")


def name_of(record: Record) -> str:
    return str(record.get("author") or record.get("id") or "Essay")


def title_of(note: Message) -> str:
    return WORDINGS[note["code"]].title if note["code"] in WORDINGS else note["code"]


def advice_in(record: Record) -> list[Message]:
    return [note for note in record.get("feedback") or () if note["code"] in ADVICE]


def warnings_in(record: Record) -> list[Message]:
    """A plugin's own codes count as warnings, so that no pupil sees them by accident."""
    if record.get("feedback") is None and record.get("off_topic"):  # A pipeline without `essay_feedback`.
        return [message("prompt-may-be-wrong" if record.get("prompt_doubtful") else "off-topic")]
    return [note for note in record.get("feedback") or () if note["code"] not in ADVICE]


def concerns_in(record: Record) -> list[str]:
    """Why the essay needs a look, in a few words each."""
    return [FAILED] if "error" in record else list(dict.fromkeys(map(title_of, warnings_in(record))))


def is_reliable(record: Record) -> bool:
    return "error" not in record and all(note["code"] in _HARMLESS_TO_SCORES for note in warnings_in(record))
