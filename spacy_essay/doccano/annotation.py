"""What one annotator made of an essay: labelled sentences, and a problem for all that did not become one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..corpus.record import Record
from .alteration import Edges, carry, changed_part, first_changed_sentence
from .copies import Copy
from .labelmap import is_known
from .offsets import Stretch, from_utf16, trimmed
from .problems import Problem, quoted
from .snapping import snap
from .tasks import OPEN, covering_sentences, fingerprint


@dataclass
class Annotation:
    annotator: str
    sentences: list[Stretch]
    # Whether it settles others' disagreements.
    is_third: bool = False
    # What nobody is known to have read: it stays a prediction, and is no vote.
    unread: list[Stretch] = field(default_factory=list)
    suggestions: list[Stretch] = field(default_factory=list)


class Annotator:
    """Reads one person's copies of an essay against the text that the corpus will hold."""

    def __init__(self, essay: Record, copies: Sequence[Copy], label_map: Mapping[str, str | None]) -> None:
        self.id, self.text, self.copies, self.label_map = essay["id"], essay["text"], copies, label_map
        self.name, self.notes = copies[0].annotator, copies[0].notes
        self.problems: list[Problem] = []
        self.is_intact = self.notes is not None and self.notes.fingerprint == fingerprint(self.text)
        self.sentences = self.notes.sentences if self.notes and self.is_intact else covering_sentences(self.text)
        self.edges = Edges(self.text, self.sentences)

    def read(self) -> Annotation:
        suggestions = self._suggestions()
        selections, unread = self._selections(suggestions)
        annotation = Annotation(self.name, [], bool(self.notes and self.notes.disputed_by), unread, suggestions)
        if selections:
            annotation.sentences = self._labelled(selections, suggestions, annotation)
        elif unread:
            annotation.unread = snap(self.text, self.sentences, unread).sentences
        return annotation

    def _suggestions(self) -> list[Stretch]:
        shown = [sentence for sentence in self.notes.sentences if sentence.label] if self.notes else []
        if self.is_intact or not self.notes:
            return shown
        changed_at, _ = first_changed_sentence(self.text, self.notes)
        return list(filter(None, (self.edges.refit(s, self.notes, changed_at, in_utf16=False) for s in shown)))

    def _selections(self, suggestions: list[Stretch]) -> tuple[list[Stretch], list[Stretch]]:
        """The spans that the annotator stands behind, and the suggestions that they may not have read."""
        selections: set[Stretch] = set()
        unread: set[Stretch] = set()
        for copy in self.copies:
            spans = set(self._mapped(self._placed(copy)))
            if copy.prefilled:
                unread |= spans
            elif copy.confirmed or (copy.confirmed is None and spans != set(suggestions)):
                selections |= spans
            else:
                selections |= spans.difference(suggestions)
                unread |= spans.intersection(suggestions)
        if sum(copy.is_row for copy in self.copies) > 1:
            self._report("duplicate", "the essay is there more than once, and its spans are taken together")
        if unread and not selections and self.copies[0].confirmed is None:
            if self.copies[0].prefilled:
                self._report("pre-filled", f"taken for suggestions; --annotator {self.name} counts them as votes")
            else:
                self._report("unconfirmed", "no suggestion was changed, and the export does not say who read them")
        return sorted(selections), sorted(span for span in unread if span.label != OPEN)

    def _placed(self, copy: Copy) -> list[Stretch]:
        """The copy's spans as offsets into our text."""
        text, notes = copy.record["text"], self.notes
        spans = from_utf16(text, copy.spans) if copy.in_utf16 else copy.spans
        if text != self.text:
            start, end = changed_part(self.text, text)
            self._report("altered text", f"{quoted(self.text, start, end)} was edited in doccano", Stretch(start, end))
            older = from_utf16(self.text, copy.spans) if copy.in_utf16 else copy.spans
            newer = carry(spans, text, self.text)
            spans = [old if self.edges.fit(old) else new for old, new in zip(older, newer, strict=True)]
        elif notes and not self.is_intact:
            start, end = first_changed_sentence(text, notes)
            self._report(
                "altered text", f"edited in doccano, first near {quoted(text, start, end)}", Stretch(start, end)
            )
            refitted = [self.edges.refit(span, notes, start, copy.in_utf16) for span in copy.spans]
            for span in (span for span, fit in zip(spans, refitted, strict=True) if fit is None):
                self._report("unplaced", f"{span.label!r} fits no sentence since the text was edited", span)
            spans = list(filter(None, refitted))
        for span in (span for span in spans if not 0 <= span.start < span.end <= len(self.text)):
            self._report("unplaced", f"{span.label!r} is empty, reversed or outside the text", span)
        return [span for span in spans if 0 <= span.start < span.end <= len(self.text)]

    def _mapped(self, spans: list[Stretch]) -> list[Stretch]:
        return [span._replace(label=self.label_map.get(str(span.label), span.label) or OPEN) for span in spans]

    def _labelled(self, selections: list[Stretch], suggestions: list[Stretch], annotation: Annotation) -> list[Stretch]:
        self._report_overlaps(selections)
        # The unread spans keep their places, so that a neighbouring selection does not spread over them.
        holding = [span._replace(label=OPEN) for span in annotation.unread if self.copies[0].confirmed is False]
        sentences, conflicts, unplaced = snap(self.text, self.sentences, [*selections, *holding])
        for span in selections:
            if span.label != OPEN and not is_known(str(span.label)):
                self._report("unknown label", f"{span.label!r} on {self._quote(span)}", span)
        for sentence, rivals in conflicts:
            labels = " and ".join(f"{rival.label!r} at {rival.start}:{rival.end}" for rival in rivals)
            self._report("conflict", f"{labels} on {self._quote(sentence)}", sentence)
        for span in unplaced:
            self._report("unplaced", f"{span.label!r} on {self._quote(span)} holds no word", span)
        reported = {sentence.start for sentence, _ in conflicts}
        asked = {span.start for span in suggestions if span.label == OPEN}
        for sentence in sentences if self.copies[0].is_row else ():
            was_asked = sentence.start in asked if annotation.is_third else sentence.label is None
            if was_asked and sentence.label in (None, OPEN) and sentence.start not in reported:
                self._report("unlabelled", self._quote(sentence), sentence)
        return [s if s.label and is_known(s.label) else s._replace(label=None) for s in sentences]

    def _report_overlaps(self, selections: list[Stretch]) -> None:
        furthest = Stretch(0, 0)
        for span in selections:
            start, end = trimmed(self.text, span.start, min(span.end, furthest.end))
            if start < end:
                labels = f"{furthest.label!r} and {span.label!r}"
                self._report("overlap", f"{labels} share {quoted(self.text, start, end)}", Stretch(start, end))
            furthest = max(furthest, span, key=lambda stretch: stretch.end)

    def _quote(self, stretch: Stretch) -> str:
        return quoted(self.text, stretch.start, stretch.end)

    def _report(self, kind: str, message: str, at: Stretch | None = None) -> None:
        self.problems.append(Problem(kind, self.id, message, self.name, *(at[:2] if at else ())))
