"""Put tasks on a server. Nothing there is changed or deleted, and nothing is sent twice."""

import json
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ..errors import EssayError
from .projects import Project, create_project, find_projects, find_users
from .server import Server
from .tasks import Notes, Task, check_task, label_types, notes_of

# doccano saves 1,000 rows at a time, and when a later batch fails it saves the earlier ones again.
_BATCH = 500
# A tag on the project names the file of an upload that may still be running.
_UPLOADING = "uploading "

_Key = tuple[str, str]


class Pushed(NamedTuple):
    annotator: str
    url: str
    added: int
    already_there: int


def push(
    server: Server, tasks: Sequence[Task], project: str, annotators: Sequence[str], per_essay: int | None = None
) -> list[Pushed]:
    """Each essay goes to `per_essay` annotators, or to all. A disputed one goes to one who has not labelled it."""
    annotators, project = sorted(set(annotators)), project.strip()
    notes = [check_task(task, f"Task {number}") for number, task in enumerate(tasks, start=1)]
    if not annotators or not project:
        raise EssayError("Name the project and at least one annotator.")
    if not 1 <= (per_essay or 1) <= len(annotators):
        raise EssayError(f"An essay cannot go to {per_essay} of {len(annotators)} annotators.")
    if stuck := next((n for n in notes if set(annotators) <= set(n.disputed_by)), None):
        raise EssayError(f"{' and '.join(stuck.disputed_by)} have labelled {stuck.id!r}. Name a third annotator.")
    if not tasks:
        return []

    users, projects = find_users(server, annotators), find_projects(server, project)
    members = {}
    for name, user in users.items():
        projects[name] = projects.get(name) or create_project(server, project, name)
        members[name] = projects[name].add_member(user)
        projects[name].add_labels(label_types(tasks))
    held = {name: _held(found) for name, found in projects.items()}
    pushed = []
    for name, share in _share_out(notes, annotators, per_essay, held).items():
        new = [tasks[at] for key, at in share.items() if key not in held[name]]
        for start in range(0, len(new), _BATCH):
            _upload(projects[name], new[start : start + _BATCH])
        projects[name].assign_essays(members[name])
        pushed.append(Pushed(name, f"{server.url}/projects/{projects[name].id}", len(new), len(share) - len(new)))
    return pushed


def _held(project: Project) -> dict[_Key, bool]:
    """The essays in the project, and whether each is there as a dispute, once any interrupted upload is over."""
    server = project.server
    for tag in server.get(project.path("tags")):
        if tag["text"].startswith(_UPLOADING):
            # Jobs start in order, so when this one is done the upload has at least begun.
            server.wait(server.start_export(project.id, confirmed_only=True), project.size())
            server.unstage(tag["text"].removeprefix(_UPLOADING))
            server.send("DELETE", project.path(f"tags/{tag['id']}"))
    found = (notes_of(example["meta"]) for example in server.pages(project.path("examples")))
    return {notes.key: bool(notes.disputed_by) for notes in found if notes}


def _share_out(
    notes: Sequence[Notes], annotators: Sequence[str], per_essay: int | None, held: Mapping[str, Mapping[_Key, bool]]
) -> dict[str, dict[_Key, int]]:
    """The places of each annotator's tasks. Whoever has an essay keeps it; the least busy get the rest."""
    shares: dict[str, dict[_Key, int]] = {name: {} for name in annotators}
    partners: Counter[frozenset[str]] = Counter()
    for at, task in {task.key: (at, task) for at, task in enumerate(notes)}.values():
        is_dispute = bool(task.disputed_by)
        team = [name for name, essays in held.items() if essays.get(task.key) == is_dispute]
        free = [name for name in annotators if task.key not in held[name] and name not in task.disputed_by]
        if is_dispute and not team and not free:
            raise EssayError(f"{', '.join(annotators)} had {task.id!r} in the first pass. Name a third annotator.")
        wanted = per_essay or (1 if is_dispute else len(team) + len(free))
        while free and len(team) < wanted:
            team.append(min(free, key=lambda name: (len(shares[name]), _met(partners, team, name))))
            free.remove(team[-1])
        partners[frozenset(team)] += 1
        for name in shares.keys() & team:
            shares[name][task.key] = at
    return shares


def _met(partners: Counter[frozenset[str]], team: Collection[str], name: str) -> int:
    return partners[frozenset([*team, name])]


def _upload(project: Project, tasks: Sequence[Task]) -> None:
    server, before = project.server, project.size()
    # ASCII, which doccano cannot misread. Essays made one at a time would lose the white space at their ends.
    file = server.stage("".join(json.dumps(task) + "\n" for task in tasks).encode("ascii"))
    tag = server.post(project.path("tags"), text=_UPLOADING + file)
    server.upload(project.id, file, len(tasks))
    server.send("DELETE", project.path(f"tags/{tag['id']}"))
    if (added := project.size() - before) != len(tasks):
        raise EssayError(
            f"{project.annotator}'s project grew by {added} essays, not {len(tasks)}. Is another push running?"
        )
