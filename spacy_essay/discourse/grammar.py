"""What the features need from a parser. A dependency parse stands in for the paper's constituency tree."""

from functools import cache
from typing import NamedTuple

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from ..arrays import Ints
from ..errors import EssayError
from ..extensions import SENTENCES
from ..segmentation.tokens import char_bounds

PARSER = "en_core_web_sm"
GRAMMAR = "essay_grammar"
_CLAUSES = frozenset("ROOT acl advcl ccomp csubj csubjpass parataxis pcomp relcl xcomp".split())
_TENSES = {"VBD": 1, "VBP": 2, "VBZ": 2, "MD": 3}
# Only a run of marks makes a longer sentence, and parsing one takes quadratic time.
_MAX_TOKENS = 200


class Grammar(NamedTuple):
    """Each has an entry for each sentence. A tense is 1 past, 2 present, 3 modal or future, or 0 for none."""

    pronouns: Ints
    proper_nouns: Ints
    modals: Ints
    depth: Ints
    clauses: Ints
    tense: Ints


def read_grammar(doc: Doc, parser: str) -> Grammar:
    """The Doc keeps the result, so an essay is parsed once however many feature groups and taggers read it."""
    key = parser.encode() + np.array(char_bounds(doc, SENTENCES)).tobytes()
    stored = doc.user_data.setdefault(GRAMMAR, {})
    if stored.get("key") != key:
        sentences = [[t.text for t in sentence if not t.is_space][:_MAX_TOKENS] for sentence in doc.spans[SENTENCES]]
        stored.update(key=key, rows=_parse(sentences, _load_parser(parser)))
    return Grammar(*stored["rows"].T)


def describe(sentence: Span) -> tuple[int, ...]:
    """The fields of Grammar for one parsed sentence."""
    tags, root = [token.tag_ for token in sentence], sentence.root
    verbs = [*(child for child in root.children if child.dep_ in ("aux", "auxpass")), root]
    return (
        tags.count("PRP"),
        tags.count("NNP") + tags.count("NNPS"),
        tags.count("MD"),
        1 + max(sum(1 for _ in token.ancestors) for token in sentence),
        sum(map(_heads_clause, sentence)),
        next((_TENSES[verb.tag_] for verb in verbs if verb.tag_ in _TENSES), 0),
    )


def _heads_clause(token: Token) -> bool:
    return token.dep_ in _CLAUSES or (token.dep_ == "conj" and any("subj" in child.dep_ for child in token.children))


def _parse(sentences: list[list[str]], parser: Language) -> Ints:
    sentences = [words or ["."] for words in sentences]
    starts: list[bool | int | None] = [at == 0 for words in sentences for at in range(len(words))]
    ends = np.cumsum([len(words) for words in sentences]).tolist()
    with parser.memory_zone():
        parsed = parser(Doc(parser.vocab, [word for words in sentences for word in words], sent_starts=starts))
        return np.array([describe(parsed[start:end]) for start, end in zip([0, *ends], ends, strict=False)])


@cache
def _load_parser(name: str) -> Language:
    try:
        parser = spacy.load(name, exclude=["attribute_ruler", "lemmatizer", "ner", "senter"])
    except OSError as error:
        raise EssayError(f"These features need the parser {name}: python -m spacy download {name}") from error
    if not {"tagger", "parser"} <= set(parser.pipe_names):
        raise EssayError(f"These features need a tagger and a parser, which {name} lacks. Use {PARSER}.")
    return parser
