"""Tell a form's essay questions from its other columns."""

import re
from collections.abc import Iterable
from statistics import median

from .columns import is_usual

# A heading made of these words alone, such as "Paste your essay here", says nothing of the topic. Taken for a
# prompt, it would put a whole class off topic.
_FORM_WORDS = frozenset(
    """a above all also an and answer answers any anything approximately are argumentative around as assessment
    assignment at attach be below between body box by can check chosen class comments complete completed copy d
    did do document draft else enter entire entry essay essays feedback field final finished first five following
    for form four from full get given go goes has have here i if in include including into is it know learner
    least lesson like long make mark marks max maximum me min minimum more must my need no not note notes number
    of on one online open opinion optional or original own paragraph paragraphs part paste persuasive piece please
    point points prompt provide pupil put q question questions quiz ready remember required response responses
    revised revision rough s second say section share space student submission submit submitted sure task teacher
    tell term text than that the then there third this three to topic two type typed unit up upload us use version
    want we week what when where whole with word words work would write writing written year you your""".split()
)
_COMMANDS = frozenset(
    """about agree analyse analyze argue assess compare convince describe discuss evaluate explain how persuade should
    whether why""".split()
)
_SENTENCE = re.compile(r"[^.?!()\n]+[.?!]?")
_HANDING_IN = re.compile(r"^\W*(?:please )?(?:copy|paste|type|enter|upload|submit|attach)\b[^:]*$")
_ESSAY = re.compile(r"\b(?:essay|response|answer)\b", re.IGNORECASE)
_ASIDE = re.compile(r"\b(?:comments|feedback|notes?|(?:right|correct|model) answer)\b|\bcomment\W*$", re.IGNORECASE)
_MARKING = re.compile(r"^(?:points|feedback) - |\[(?:score|feedback)\]$", re.IGNORECASE)
_NUMBERING = re.compile(r"^(?:q(?:uestion)? ?)?\d+[.:)]\s+", re.IGNORECASE)
_NUMBERED = re.compile(r"(question|response) ?(\d+)", re.IGNORECASE)
_ESSAY_WORDS, _SHORT_ESSAY_WORDS = 40, 8


def prompt_in(heading: str) -> str | None:
    """The question that a heading asks, if it asks one."""
    question = _NUMBERING.sub("", heading)
    asked = " ".join(part for part in _SENTENCE.findall(question.lower()) if not _HANDING_IN.search(part))
    words = re.findall(r"[^\W\d_]+", asked)
    topical = set(words) - _FORM_WORDS - _COMMANDS
    is_task = "?" in asked or not _COMMANDS.isdisjoint(words)
    return question if topical and (is_task or (len(topical) >= 3 and len(words) >= 7)) else None


def numbered(kind: str, names: Iterable[str]) -> dict[str, str]:
    """The numbers of a Moodle quiz's "Question 1" or "Response 1" columns, by their names."""
    matches = filter(None, map(_NUMBERED.fullmatch, names))
    return {match[0]: match[2] for match in matches if match[1].lower() == kind}


def essay_columns(answers: dict[str, list[str]], more_to_come: bool) -> list[str]:
    """The columns that ask for an essay and get one, given the first answers in each."""
    lengths = {
        name: [len(cell.split(maxsplit=_ESSAY_WORDS)) for cell in cells if any(map(str.isalnum, cell))]
        for name, cells in answers.items()
        if _asks_for_essay(name)
    }
    typical = {name: median(counts) for name, counts in lengths.items() if counts}
    found = [name for name, words in typical.items() if words >= _ESSAY_WORDS]
    found = found or [name for name, words in typical.items() if words >= _SHORT_ESSAY_WORDS]
    # Where pupils choose a question, the first to choose this one may come later.
    return [name for name in lengths if name in found or (found and more_to_come and name not in typical)]


def _asks_for_essay(heading: str) -> bool:
    if _MARKING.search(heading) or (_ASIDE.search(heading) and len(heading.split()) <= 4):
        return False
    if prompt_in(heading):
        return not is_usual(heading)
    return bool(_ESSAY.search(heading.replace("_", " "))) and not _ASIDE.search(heading)
