"""Split a paragraph into sentences, allowing for learners' spacing and letter case."""

import re

from .clauses import split_run_on
from .paragraphs import Bounds

# A run of stops, then the closing marks and the bracketed citation that belong with it.
_STOP = re.compile(
    r"""(?<![.!?…])(?P<stop>[.!?…]++)
        (?P<closers>[”’)\]]|["'](?!\w)|\s["'](?=\s|$))*+
        (?:\s*+\([^()]{1,40}\)(?:\.|(?=\s*+(?:[A-Z]|$))))?""",
    re.VERBOSE,
)
_WORD_BEFORE = re.compile(r"(?<![\w.'’@/])[\w.'’@/]*+$")
_WORD_AFTER = re.compile(r"""(?P<gap>\s*+)["'“‘(\[]*+(?P<word>\w*+)""")
_TITLES = frozenset("mr mrs ms dr prof st mt sen gov rep vs v e.g i.e cf".split())
_LIST_ENDINGS = frozenset(["etc", "ect"])
_ABBREVIATIONS = frozenset("jr sr inc co pg pp para par fig approx dept".split())
_INITIALS = re.compile(r"(?:[a-z]\.)+[a-z]")
_WEB_ENDINGS = frozenset("com org net edu gov html".split())
_OPENERS = frozenset("The This That These They There It If In I We He She You But So Also However When A As".split())
_GREETING = re.compile(r"(?:dear|to whom)\b[^,:;!?]{1,45}[,:;](?=\s+\S+\s+\S+\s+\S+\s+\S)", re.IGNORECASE)
_WORD_CHARACTER = re.compile(r"[^\W\d]")


def find_sentences(text: str, start: int, end: int) -> list[Bounds]:
    """Bounds of the sentences in the paragraph `text[start:end]`."""
    cuts = [start]
    if greeting := _GREETING.match(text, start, end):
        cuts.append(greeting.end())
    # A piece needs a letter, so that list numbers and stray marks stay with their neighbour.
    letter = _WORD_CHARACTER.search(text, cuts[-1], end)
    for stop in _STOP.finditer(text, cuts[-1], end):
        if letter and letter.start() < stop.start() and _ends_sentence(text, stop, start, end):
            letter = _WORD_CHARACTER.search(text, stop.end(), end)
            if letter:
                cuts.append(stop.end())
    sentences = []
    for left, right in zip(cuts, [*cuts[1:], end], strict=True):
        piece = text[left:right]
        sentences += split_run_on(text, right - len(piece.lstrip()), left + len(piece.rstrip()))
    return sentences


def _ends_sentence(text: str, stop: re.Match[str], start: int, end: int) -> bool:
    following = _WORD_AFTER.match(text, stop.end(), end)
    preceding = _WORD_BEFORE.search(text[max(start, stop.start() - 30) : stop.start()])
    assert following and preceding  # Both patterns match the empty string.
    before, after = preceding[0], following["word"]
    if not after:
        return bool(following["gap"]) and text[following.end() : following.end() + 1] not in ",;:.!?)"
    if after[0].islower() and (stop["closers"] or stop["stop"] in ("...", "…")):
        return stop["stop"] == "."
    if stop["stop"] != ".":
        return True
    lower = before.lower()
    if lower in _TITLES:
        return False
    if lower in _LIST_ENDINGS:
        return after[0].isupper()
    if lower in _ABBREVIATIONS or _INITIALS.fullmatch(lower) or (len(before) == 1 and before.isupper()):
        # "a grade B. That is" ends a sentence; "John F. Kennedy" and "U.S.A" do not.
        return after in _OPENERS and (len(after) > 1 or bool(following["gap"]))
    if following["gap"] or stop["closers"]:
        return not (lower == "no" and after.isdigit())
    is_address = "@" in before or "/" in before or "www" in lower or after.lower() in _WEB_ENDINGS
    is_initial = len(before) == 1 and len(after) == 1
    return not (is_address or is_initial or after[0].isdigit())
