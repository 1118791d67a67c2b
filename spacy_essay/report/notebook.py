"""One analysed Doc, as a notebook shows it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..files.rows import findings_of
from .entry import Entry
from .rendering import environment

if TYPE_CHECKING:
    from spacy.tokens import Doc


@dataclass(frozen=True, repr=False)
class Rendering:
    html: str

    def _repr_html_(self) -> str:
        return self.html

    def __str__(self) -> str:
        return self.html


def render(doc: "Doc") -> Rendering:
    """The essay with its labels, scores and feedback. `str()` of it is a fragment of HTML without scripts."""
    return Rendering(environment().get_template("notebook.html").render(entry=Entry(findings_of(doc))))
