"""Split a run-on at the places where its writer most likely began a new thought."""

import re

from .paragraphs import Bounds

# Well-punctuated sentences seldom pass this many words.
RUN_ON_WORDS = 50
_MIN_WORDS = 7
_SIGNPOST_STRENGTH = 4.0
_WORD = re.compile(r"\S+")

_SIGNPOST = (
    r"in conclusion|to conclude|to sum up|in summary|all in all|in my opinion|for example|for instance|"
    r"on the other hand|in addition|however|therefore|furthermore|moreover|finally|lastly|firstly|secondly|"
    r"first of all|(?:my|the) (?:first|second|third|last|final|next) (?:reason|point|thing)|"
    r"(?:one|another) (?:reason|example|thing|way)|(?:that'?s|that is|this is) why|this (?:shows|means)|"
    r"i (?:think|believe|agree|disagree|feel)|some people (?:say|think|might|may|believe)|according to"
)
_SUBJECT = r"i|we|they|he|she|you|it|there|this|people|students"
_VERB = (
    r"is|are|was|were|am|will|would|can|cant|could|should|might|may|must|have|has|had|do|dont|does|did|"
    r"need|want|get|know|think|say|said|says|just|also"
)
_CLAUSE = rf"(?:(?:{_SUBJECT})(?:['’](?:s|re|m|ll|ve)| (?:{_VERB}))|its|thats|im)"
# What a new thought starts with, beside how sure a sign it is.
_STARTS = [
    (_SIGNPOST_STRENGTH, re.compile(rf"(?:(?:and|so|but) )?(?:{_SIGNPOST})\b", re.IGNORECASE)),
    (3.5, re.compile(r"(?:The|This|That|They|There|It|If|In|We|You|But|So|And|Also|When|Some|My|For|Then)\b")),
    (2.5, re.compile(rf"(?:but|so|also|plus|then|and) (?:{_SUBJECT}|if|when|the|some|that)\b", re.IGNORECASE)),
    (2.0, re.compile(rf"{_CLAUSE}\b", re.IGNORECASE)),
    (1.0, re.compile(rf"(?:but|so|also|because|if|when|{_SUBJECT})\b", re.IGNORECASE)),
]
# A clause after one of these is part of the sentence already under way.
_BINDING = frozenset(
    "that if when because cause and but so or then why how what where which while since as than until unless "
    "think believe know say says said feel like the a an of to in for with is are was also though although".split()
)


def split_run_on(text: str, start: int, end: int) -> list[Bounds]:
    """The sentence itself or, where it runs on, its clauses."""
    if len(text[start:end].split(maxsplit=RUN_ON_WORDS)) <= RUN_ON_WORDS:
        return [(start, end)]
    words = list(_WORD.finditer(text, start, end))
    tokens = [word[0] for word in words]
    strengths = [_break_strength(tokens, index) for index in range(len(words))]
    clauses, first = [], 0
    while (cut := _next_cut(strengths, first)) is not None:
        clauses.append((words[first].start(), words[cut - 1].end()))
        first = cut
    return [*clauses, (words[first].start(), end)]


def _break_strength(tokens: list[str], index: int) -> float:
    previous = tokens[index - 1].lower()
    if previous in _BINDING:
        return -1.0
    opening = " ".join(tokens[index : index + 5])
    cue = next((strength for strength, pattern in _STARTS if pattern.match(opening)), 0.0)
    return cue + {";": 3.0, ",": 1.0, ":": 1.0}.get(previous[-1], 0.0)


def _next_cut(strengths: list[float], first: int) -> int | None:
    """The first signpost within reach, or else the best break. The less that is left, the surer it must be."""
    reach = range(first + _MIN_WORDS, min(first + RUN_ON_WORDS, len(strengths) - _MIN_WORDS) + 1)
    if signpost := next((index for index in reach if strengths[index] >= _SIGNPOST_STRENGTH), None):
        return signpost
    best = max(reach, key=lambda index: strengths[index] - abs(index - first - 20) / 30, default=None)
    if best is None:
        return None
    left = len(strengths) - first
    needed = 3.5 if left <= RUN_ON_WORDS else 2.0 if left <= 1.5 * RUN_ON_WORDS else -1.0
    return best if strengths[best] >= needed else None
