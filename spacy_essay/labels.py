"""The nine sentence labels and the five paragraph roles."""

LABELS = ("BI", "MC", "RS", "RI", "ED", "CS", "CC", "TST", "IRL")
LABEL_INDEX = {label: index for index, label in enumerate(LABELS)}
LABEL_NAMES = {
    "BI": "background",
    "MC": "main claim",
    "RS": "reason",
    "RI": "interpretation",
    "ED": "evidence",
    "CS": "concession",
    "CC": "conclusion",
    "TST": "transition",
    "IRL": "irrelevant",
}
# Public corpora mark these two as one element, so a gold sentence may hold both as candidates.
SUPPORT = ("RI", "ED")
ARGUMENTATIVE = ("BI", "MC", "RS", "RI", "ED", "CS", "CC")

ROLES = ("introduction", "argumentation", "concession", "conclusion", "other")
