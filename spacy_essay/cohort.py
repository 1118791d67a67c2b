"""Judge essays beside one another, or a late one beside a cohort that was saved."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from srsly.msgpack import Packer

from .components.relevance import PromptRelevance
from .corpus.record import FORMAT, check_format
from .errors import EssayError
from .feedback.copies import SignatureIndex, find_copies, writer
from .files.writing import replacing
from .relevance.method import Verdict

COHORT_SUFFIX = ".cohort"
# More essays on one prompt than this tell no more about it, and would slow each late one.
_KEPT_A_PROMPT = 300


class Member(NamedTuple):
    """All that screening needs of an essay."""

    id: str
    writer: str
    summary: tuple[str, Any] | None
    signature: bytes | None

    @classmethod
    def of(cls, doc: Doc, id: str) -> Self:
        if doc._.feedback is None and doc._.drifting_paragraphs is None:
            raise EssayError("Screening takes analysed Docs: run them through the pipeline first.")
        return cls(id, writer(doc._.author, id), doc._.relevance_summary, doc._.wording_signature)


class Judgement(NamedTuple):
    verdict: Verdict | None
    same_as: str | None  # The id of another author's essay that is nearly the same.


def screen_members(nlp: Language, members: Sequence[Member]) -> list[Judgement]:
    relevance = relevance_pipe(nlp)
    verdicts = relevance.judge([member.summary for member in members]) if relevance else [None] * len(members)
    return list(map(Judgement, verdicts, _same_as(members)))


class Cohort:
    """A profile of essays that were screened together. It holds their ids, authors and commonest words, not texts."""

    def __init__(self, members: Sequence[Member], method: str) -> None:
        self.members, self.method = list(members), method
        self.summaries: dict[str, list[Any]] = defaultdict(list)
        for member in members:
            if member.summary:
                self.summaries[member.summary[0]].append(member.summary)

    @classmethod
    def of(cls, nlp: Language, docs: Iterable[Doc], ids: Iterable[str] | None = None) -> Self:
        return cls.of_members(nlp, members_of(list(docs), ids))

    @classmethod
    def of_members(cls, nlp: Language, members: Sequence[Member]) -> Self:
        kept: list[Member] = []
        counts: Counter[str] = Counter()
        packer = Packer(use_bin_type=True)
        # By a hash, so that the sample is fair and does not depend on the essays' order.
        for member in sorted(members, key=lambda m: hashlib.sha256(packer.pack(m.summary)).digest()):
            prompt = member.summary[0] if member.summary else ""
            counts[prompt] += 1
            kept.append(member if counts[prompt] <= _KEPT_A_PROMPT else member._replace(summary=None))
        return cls(kept, _method_of(nlp))

    def judge(self, nlp: Language, late: Sequence[Member]) -> list[Judgement]:
        """Each late essay beside the saved ones on its prompt. The profile does not change."""
        verdicts: list[Verdict | None] = [None] * len(late)
        if relevance := relevance_pipe(nlp):
            for at, member in enumerate(late):
                if member.summary:
                    verdicts[at] = relevance.judge([*self.summaries.get(member.summary[0], ()), member.summary])[-1]
        near = [self.members[at] for at in self._index.near([member.signature for member in late])]
        return list(map(Judgement, verdicts, _same_as([*late, *near])))

    @cached_property
    def _index(self) -> SignatureIndex:
        return SignatureIndex([member.signature for member in self.members])

    def check(self, nlp: Language) -> None:
        if self.method != _method_of(nlp):
            raise EssayError(
                "The cohort was made with another relevance model. Analyse its essays again with this one."
            )

    def save(self, path: str | Path) -> None:
        content = {"format": FORMAT, "method": self.method, "members": [tuple(member) for member in self.members]}
        with replacing(Path(path)) as scratch:
            scratch.write_bytes(srsly.msgpack_dumps(content))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        try:
            content = srsly.msgpack_loads(Path(path).read_bytes(), use_list=False)
            check_format(content["format"], f"The cohort {path}")
            return cls([Member(*member) for member in content["members"]], content["method"])
        except EssayError:
            raise
        except (ValueError, TypeError, KeyError) as error:
            raise EssayError(f"{path} is not a saved cohort.") from error


def members_of(docs: Sequence[Doc], ids: Iterable[str] | None) -> list[Member]:
    """Without ids, each Doc goes by its place in the list."""
    names = list(map(str, range(len(docs)) if ids is None else ids))
    if len(names) != len(docs):
        raise EssayError(f"There are {len(docs):,} essays but {len(names):,} ids.")
    return list(map(Member.of, docs, names))


def relevance_pipe(nlp: Language) -> PromptRelevance | None:
    return next((pipe for _, pipe in nlp.pipeline if isinstance(pipe, PromptRelevance)), None)


def _same_as(members: Sequence[Member]) -> list[str | None]:
    copies = find_copies([member.signature for member in members], [member.writer for member in members])
    return [members[copies[at]].id if at in copies else None for at in range(len(members))]


def _method_of(nlp: Language) -> str:
    relevance = relevance_pipe(nlp)
    return hashlib.sha256(relevance.to_bytes() if relevance else b"").hexdigest()[:16]
