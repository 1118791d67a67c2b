"""The summary that `analyze` shows in the terminal."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from ..corpus.record import Record
from ..feedback.codes import ADVICE, WARNINGS
from ..printing import printable

_ROWS = 40
_FAILURES = 10


class Summary:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.flagged: list[tuple[str, ...]] = []
        self.others: list[tuple[str, ...]] = []
        self.failures: list[str] = []
        self.doubtful_prompts: set[str] = set()

    def watch(self, records: Iterable[Record]) -> Iterator[Record]:
        """Pass the records on, noting what the summary needs."""
        for record in records:
            if "error" in record:
                self.failures.append(f"{record['id']}: {record['error']}")
            else:
                self.counts.update(analysed=1, off_topic=bool(record["off_topic"]), no_prompt=not record["prompt"])
                warnings = [WARNINGS[m["code"]].title for m in record["feedback"] or () if m["code"] in WARNINGS]
                self.counts.update(warned=bool(warnings) and not record["off_topic"])
                rows = self.flagged if warnings or record["off_topic"] else self.others
                if len(rows) < _ROWS:
                    rows.append(_row(record, warnings))
                if record["prompt_doubtful"]:
                    self.doubtful_prompts.add(record["prompt"])
            yield record

    def show(self, written: Sequence[str]) -> None:
        console = Console(markup=False, emoji=False, highlight=False, soft_wrap=False)
        analysed = self.counts["analysed"]
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for heading in ("Essay", "On topic", "Structure", "Feedback", "About"):
            table.add_column(heading, overflow="fold")
        for row in (self.flagged + self.others)[:_ROWS]:
            table.add_row(*map(printable, row), style="bold" if row in self.flagged else None)
        if analysed:
            console.print(table, "")
        if analysed > _ROWS:
            console.print(f"The table shows {_ROWS} essays, those with a warning first. The output file (-o) has all.")
        console.print(f"{analysed:,} analysed, {self.counts['off_topic']:,} off topic, {len(self.failures):,} failed.")
        if self.counts["warned"]:
            console.print(f"{self.counts['warned']:,} more have a warning: read them before trusting their scores.")
        if self.counts["no_prompt"]:
            console.print(f"{self.counts['no_prompt']:,} had no prompt, so relevance was not judged. Use --prompt.")
        for prompt in sorted(self.doubtful_prompts):
            console.print(printable(f"{prompt[:60]!r}: {WARNINGS['prompt-may-be-wrong'].message}"), style="bold")
        for failure in self.failures[:_FAILURES]:
            console.print(printable(f"Failed: {failure}"), style="red")
        if len(self.failures) > _FAILURES:
            console.print(f"... and {len(self.failures) - _FAILURES:,} more.", style="red")
        for output in written:
            console.print(printable(f"Wrote {output}."))


def _row(record: Record, warnings: list[str]) -> tuple[str, ...]:
    relevance, structure = record["relevance"], record["structure_score"]
    return (
        record["id"][:60],
        "" if relevance is None else f"{'NO ' if record['off_topic'] else 'yes'} {relevance:.2f}",
        "" if structure is None else f"{structure:.2f}",
        ", ".join(warnings or dict.fromkeys(ADVICE[item["code"]].title for item in record["feedback"] or ())),
        ", ".join(word[:20] for word, _ in record["topic_words"][:3]),
    )
