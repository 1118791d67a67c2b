"""A paragraph's role, from the labels of its sentences."""

from collections.abc import Sequence

_VOTES = {
    "BI": "introduction",
    "MC": "introduction",
    "RS": "argumentation",
    "RI": "argumentation",
    "ED": "argumentation",
    "CS": "concession",
    "CC": "conclusion",
}


def paragraph_roles(paragraphs: Sequence[Sequence[str]]) -> list[str]:
    """One role for each paragraph's labels."""
    roles: list[str] = []
    started = body_started = False
    last = max((at for at, labels in enumerate(paragraphs) if set(labels) & _VOTES.keys()), default=-1)
    for at, labels in enumerate(paragraphs):
        votes = [_VOTES[label] for label in labels if label in _VOTES]
        if not votes:
            # A digression in mid-essay is a paragraph of the body, unlike a title or a sign-off.
            role = "argumentation" if started and at < last and labels.count("IRL") > 1 else "other"
        elif not started and at < last and "introduction" in votes:
            role = "introduction"
        elif at == last and started and 2 * (votes.count("conclusion") + labels.count("MC")) >= len(votes):
            role = "conclusion"
        elif 3 * votes.count("concession") >= len(votes) and "RS" not in labels[:1]:
            role = "concession"
        else:
            role = max(dict.fromkeys(votes), key=votes.count)
            if role == "introduction" and body_started:
                role = "argumentation"
        roles.append(role)
        started |= role != "other"
        body_started |= role not in ("other", "introduction")
    return roles
