"""Collect a round of annotation from a server."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..corpus.record import Record
from ..errors import EssayError
from .copies import Copy
from .importing import Imported, combine
from .labelmap import LabelMap
from .problems import Problem
from .projects import download, find_projects
from .server import Server


@dataclass
class Pulled(Imported):
    # For each annotator, the essays that they have confirmed and all that they have.
    progress: dict[str, tuple[int, int]] = field(default_factory=dict)


def pull(
    server: Server,
    project: str,
    *,
    essays: Iterable[Record] = (),
    label_map: LabelMap | None = None,
    unconfirmed: bool = False,
) -> Pulled:
    """The confirmed essays. With `unconfirmed` the others come too, their unchanged suggestions still predictions."""
    projects = list(find_projects(server, project.strip()).values())
    if not projects:
        raise EssayError(f"This user is a member of no project named {project}: ANNOTATOR at {server.url}.")
    problems: list[Problem] = []
    confirmed = download(projects, True, problems)
    progress = {p.annotator: (len(copies), p.size()) for p, copies in zip(projects, confirmed, strict=True)}
    copies = [copy for export in confirmed for copy in export]
    for copy in copies:
        copy.confirmed = True
    if unconfirmed:
        finished = set(map(_identity, copies))
        others = [c for export in download(projects, False, problems) for c in export if _identity(c) not in finished]
        for copy in others:
            copy.confirmed = False
        copies += others
    if not copies:
        raise EssayError(f"No essay in {project} is confirmed yet. Annotators confirm each with the button above it.")
    imported = combine(copies, essays, label_map)
    return Pulled(imported.records, problems + imported.problems, progress)


def _identity(copy: Copy) -> tuple[str, ...]:
    return copy.annotator, copy.record["id"], copy.record["text"]
