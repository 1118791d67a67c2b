"""What the doccano commands print."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..corpus.record import PREDICTED, Record
from .problems import printable
from .voting import DISCUSSION, DISPUTED, Sentence, all_votes

_CONFUSIONS = 10


def show_corpus(path: Path, records: Sequence[Record]) -> None:
    counts = Counter(_standing(sentence) for record in records for sentence in record.get("sentences", ()))
    scores = sum("score_votes" in paragraph for record in records for paragraph in record.get("paragraphs", ()))
    judgements = sum("off_topic_votes" in record for record in records)
    print(f"{path}: {len(records):,} essays, {counts.total():,} sentences")
    for name, count in [*counts.most_common(), ("paragraph scores", scores), ("off-topic judgements", judgements)]:
        if count:
            print(f"{count:>8,} {name}")


def show_agreement(figures: Mapping[str, Any]) -> None:
    print(printable(f"Annotators: {', '.join(figures['annotators'])}. In brackets: 95% intervals over essays."))
    parts = {"all": figures, "blind": figures["blind"], "with suggestions": figures["suggested"]}
    _table(
        ("Essays", "Count", "Sentences", "Agreed", "Krippendorff's alpha"),
        [(name, p["essays"], p["sentences"], p["observed"], p["alpha"]) for name, p in parts.items() if p],
    )
    if figures["suggested"]:
        print("Annotators who see the same suggestions agree more than they would alone. Report the blind figure.")
    _table(
        ("Pair", "Sentences", "Agreed", "Cohen's kappa"),
        [(" and ".join(p["annotators"]), p["sentences"], p["observed"], p["kappa"]) for p in figures["pairs"]],
    )
    _table(
        ("Label", "Votes", "Agreed", "Alpha"),
        [(label, own["votes"], own["observed"], own["alpha"]) for label, own in figures["labels"].items()],
    )
    if confusions := figures["confusions"][:_CONFUSIONS]:
        _table(("Most confused", "Times"), [(" and ".join(c["labels"]), c["count"]) for c in confusions])


def _standing(sentence: Sentence) -> str:
    source, votes = sentence.get("source"), all_votes(sentence)
    named = {
        None: "unlabelled",
        PREDICTED: "unconfirmed suggestions, which are not trained on",
        DISPUTED: "disputed: see `spacy-essay doccano adjudicate`",
        DISCUSSION: "settled in discussion",
    }
    if source in named:
        return named[source]
    if len(votes) < 2:
        return "labelled by one annotator"
    return "agreed by all" if len(set(votes.values())) == 1 else "settled by a majority"


def _table(headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    lines = [headings, *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    print()
    for first, *rest in lines:
        print(first.ljust(widths[0]), *map(str.rjust, rest, widths[1:]), sep="  ")


def _cell(value: Any) -> str:
    if isinstance(value, dict):
        interval = "" if value["low"] is None else f" ({value['low']:.3f} to {value['high']:.3f})"
        return _cell(value["value"]) + interval
    return "undefined" if value is None else f"{value:.3f}" if isinstance(value, float) else printable(str(value))
