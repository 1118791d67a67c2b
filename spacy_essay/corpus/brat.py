"""Read brat's files as the Argument Annotated Essays use them: claims and premises, with stances and relations."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import EssayError
from ..labels import LABELS, SUPPORT
from ..limits import check_essay
from ..segmentation import Bounds, segment
from .record import FORMAT, Record, gold_sentence
from .sources import essay_id, find, naming, read_pairs, text_of
from .stretches import locate, overlap

# Where a sentence holds several components, the first of these decides.
_KINDS = ("MajorClaim", "Claim", "Premise")
_COMPONENT = re.compile(r"(T\d+)\t(\S+) (\d+) (?:\d+;\d+ )*(\d+)\t(.*)")
_AGAINST = re.compile(r"^[AM]\d+\tStance (T\d+) Against", re.MULTILINE)
_RELATION = re.compile(r"^R\d+\t(supports|attacks) Arg1:(T\d+) Arg2:(T\d+)", re.MULTILINE)


class Component(NamedTuple):
    start: int
    end: int
    kind: str
    # Whether it belongs to the other side's view, or to the answer to that.
    opposed: bool


def read_brat(path: Path, source: str) -> Iterator[Record]:
    """A record for each `.ann` file and the `.txt` beside it. The corpus's own tables give prompts and parts."""
    tables: dict[Path, tuple[dict[str, str], dict[str, str]]] = {}
    for found in find(path, "*.ann"):
        file = found.with_suffix(".ann")
        if file.parent not in tables:
            tables[file.parent] = _table(file, "prompts.csv"), _table(file, "train-test-split.csv")
        prompts, parts = tables[file.parent]
        if not file.with_suffix(".txt").is_file():
            raise EssayError(f"{file} has no {file.stem}.txt beside it.")
        text, annotations = text_of(file.with_suffix(".txt")), text_of(file)
        with naming(file):
            check_essay(text)
            components = _components(annotations, text)
        title_end = _title_end(text, components)
        yield {
            "format": FORMAT,
            "id": essay_id(file, path),
            "prompt": prompts.get(file.stem) or text[:title_end].strip() or None,
            "text": text,
            "meta": {"split": parts[file.stem].lower()} if file.stem in parts else {},
            "sentences": [gold_sentence(*pair, source) for pair in _labelled(text, components, title_end)],
        }


def _table(file: Path, name: str) -> dict[str, str]:
    found = [folder / name for folder in file.resolve().parents[:2] if (folder / name).is_file()]
    return read_pairs(found[0]) if found else {}


def _components(annotations: str, text: str) -> list[Component]:
    against = set(_AGAINST.findall(annotations))
    targets = {premise: (kind, target) for kind, premise, target in _RELATION.findall(annotations)}
    components = []
    for number, line in enumerate(annotations.split("\n"), start=1):
        if not line.startswith("T"):
            continue
        if not (match := _COMPONENT.fullmatch(line)):
            raise EssayError(f"Line {number} is not a span in brat's format, whose fields are parted by tabs.")
        name, kind, stated, stated_end, quoted = match.groups()
        if kind not in _KINDS + LABELS:
            raise EssayError(f"Line {number} has the type {kind}; the types are {', '.join(_KINDS + LABELS)}.")
        # Of a span in several pieces, brat quotes the pieces alone.
        in_pieces = ";" in line.split("\t")[1]
        quoted = quoted.strip().partition(" ")[0] if in_pieces else quoted.strip()
        if (start := locate(quoted, text, int(stated))) is None:
            raise EssayError(f"Line {number} quotes words that are not in the essay. Was the essay edited?")
        length = int(stated_end) - int(stated) if in_pieces else len(quoted)
        components.append(Component(start, start + length, kind, _is_opposed(name, against, targets)))
    return components


def _is_opposed(name: str, against: set[str], targets: dict[str, tuple[str, str]]) -> bool:
    passed = set()
    while name in targets and name not in passed and name not in against:
        passed.add(name)
        kind, name = targets[name]
        if kind == "attacks":
            return True
    return name in against


def _title_end(text: str, components: list[Component]) -> int:
    """The corpus gives each essay a title: one line without a component, then an empty line."""
    title = re.match(r"\s*.{1,300}(?=\n[ \t]*\n)", text)
    is_argued = any(component.kind in _KINDS for component in components)
    return title.end() if title and is_argued and all(c.start >= title.end() for c in components) else 0


def _labelled(text: str, components: list[Component], title_end: int) -> Iterator[tuple[Bounds, tuple[str, ...]]]:
    yield from ((bounds, ("IRL",)) for sentences in segment(text[:title_end]) for bounds in sentences)
    paragraphs = [[(a + title_end, b + title_end) for a, b in sentences] for sentences in segment(text[title_end:])]
    major = sorted(component.start for component in components if component.kind == "MajorClaim")
    within = _by_sentence([bounds for sentences in paragraphs for bounds in sentences], components)
    for at, sentences in enumerate(paragraphs):
        concludes = 0 < at == len(paragraphs) - 1 and major and major[-1] >= sentences[0][0]
        for bounds in sentences:
            chosen = min(within[bounds], key=lambda c: (_rank(c), -overlap(bounds, c)), default=None)
            if chosen and chosen.kind in LABELS:
                yield bounds, (chosen.kind,)
            elif concludes:
                # A position that is first stated in the conclusion is both.
                yield bounds, ("MC", "CC") if bounds[0] <= major[0] < bounds[1] else ("CC",)
            elif chosen:
                yield bounds, _candidates(chosen)
            else:
                yield bounds, ("BI", "TST") if at == 0 < len(paragraphs) - 1 and major else ()


def _by_sentence(sentences: list[Bounds], components: list[Component]) -> dict[Bounds, list[Component]]:
    starts, ends = [start for start, _ in sentences], [end for _, end in sentences]
    within = defaultdict(list)
    for component in components:
        for bounds in sentences[bisect_right(ends, component.start) : bisect_left(starts, component.end)]:
            within[bounds].append(component)
    return within


def _rank(component: Component) -> int:
    return _KINDS.index(component.kind) if component.kind in _KINDS else -1


def _candidates(component: Component) -> tuple[str, ...]:
    if component.kind == "MajorClaim":
        return ("MC",)
    return ("CS",) if component.opposed else ("RS",) if component.kind == "Claim" else SUPPORT
