"""How the nine labels look and read, wherever they are shown."""

from typing import NamedTuple


class Look(NamedTuple):
    name: str
    meaning: str
    colour: str


# Black text is legible on each colour, and the colours stay apart under the common kinds of colour blindness.
PALETTE = {
    "BI": Look("Background", "sets the scene", "#a3c7fd"),
    "MC": Look("Main claim", "says what the writer thinks", "#eabf00"),
    "RS": Look("Reason", "gives a reason for the main claim", "#e57250"),
    "RI": Look("Explanation", "explains a reason or evidence", "#ffe085"),
    "ED": Look("Evidence", "gives a fact or an example", "#50d191"),
    "CS": Look("Concession", "gives or answers the other side", "#f094c4"),
    "CC": Look("Conclusion", "sums up and closes", "#6685ec"),
    "TST": Look("Link", "leads from one part to the next", "#e4e4e4"),
    "IRL": Look("Aside", "is a title, greeting or digression", "#878787"),
}
