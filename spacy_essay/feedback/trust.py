"""Signs, in one essay, that its scores should not be trusted."""

import re

import numpy as np

from ..runs import repeated
from .wording import Kind, Wording

MIN_WORDS = 50
_REPEATED_RUN = 6
_KEYWORD_WINDOW = 10
_FOREIGN_LETTER = re.compile(r"[^\W\d_a-zA-Z]")


def find_warnings(text: str, wording: Wording) -> list[str]:
    """The codes that apply. The bounds lie beyond nearly all of PERSUADE's dev essays and ELLIPSE's untitled ones."""
    count = len(wording.words)
    stuffed = _is_stuffed(wording)
    foreign = not stuffed and _is_not_english(text, wording)
    signs = {
        "too-short": count < MIN_WORDS and not foreign,
        "prompt-copied": 2 * wording.pasted.sum() > count,
        "repeated-text": repeated(wording.words, _REPEATED_RUN).sum() > count / 3,
        "keyword-stuffing": stuffed,
        "not-english": foreign,
        "not-an-argument": count >= MIN_WORDS and not foreign and _tells_or_describes(wording),
    }
    return [code for code, applies in signs.items() if applies]


def _is_stuffed(wording: Wording) -> bool:
    """Lists of the prompt's words, with hardly any others to make a sentence of them."""
    loose = wording.keyword & ~wording.pasted
    if len(loose) < _KEYWORD_WINDOW:
        return False
    densest = np.convolve(loose, np.ones(_KEYWORD_WINDOW), mode="valid").max()
    return bool(densest >= _KEYWORD_WINDOW - 1 or (len(loose) >= MIN_WORDS and loose.mean() > 0.36))


def _is_not_english(text: str, wording: Wording) -> bool:
    if not text.isascii() and len(_FOREIGN_LETTER.findall(text)) > 0.3 * len(text):
        return True
    # English has two function words in five at least, and a short answer may fall below that by chance.
    count = len(wording.words)
    if count >= 12 and wording.share(Kind.FUNCTION) < 0.33 - 2.5 / count:
        return True
    # English words in no order put anything at all after "the".
    after_article = wording.are(Kind.NEVER_AFTER_ARTICLE)[1:][wording.are(Kind.ARTICLE)[:-1]]
    return bool(after_article.sum() >= 3 + 0.15 * len(after_article))


def _tells_or_describes(wording: Wording) -> bool:
    stance = wording.share(Kind.STANCE)
    is_story = wording.share(Kind.PAST) > 0.04 + 4 * stance
    return is_story or (wording.share(Kind.CHART) > 0 and wording.share(Kind.FIGURES) > 0.04 + 4 * stance)
