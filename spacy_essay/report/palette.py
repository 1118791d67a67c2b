"""How the nine labels look and read, wherever they are shown."""

from typing import NamedTuple


class Look(NamedTuple):
    name: str
    meaning: str
    colour: str


# Black text is legible on each colour, and the colours stay apart under the common kinds of colour blindness.
PALETTE = {
    "BI": Look("Background", "sets the scene before the argument starts", "#99ddff"),
    "MC": Look("Main claim", "says what the writer thinks", "#ffc20a"),
    "RS": Look("Reason", "gives a reason for the main claim", "#ee8866"),
    "RI": Look("Explanation", "explains a reason, or what the evidence shows", "#f3e79b"),
    "ED": Look("Evidence", "gives a fact, an example or an experience", "#44bb99"),
    "CS": Look("Concession", "gives the other side's view, or answers it", "#ffaabb"),
    "CC": Look("Conclusion", "sums up and closes", "#779bee"),
    "TST": Look("Link", "leads from one part to the next", "#e6e6e6"),
    "IRL": Look("Aside", "is outside the argument: a title, greeting or digression", "#999999"),
}
