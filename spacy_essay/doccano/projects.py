"""A round of annotation on the server: one shared project for each annotator.

In a project that is not shared, annotators would not see the suggestions; in one shared by two, they would see and
undo each other's work.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from ..errors import EssayError
from .copies import Copy
from .exports import read_zip
from .problems import Problem
from .server import Server

_DESCRIPTION = "spacy-essay round "
_MAX_NAME = 100
_INSTRUCTIONS = """# In doccano

- To label a sentence, select it and choose from the menu, or press the label's key first. A rough selection will do.
- To change a label, click it. Where sentences are marked `?`, change only those.
- To correct a sentence boundary, delete the labels and select the true sentences.
- The prompt is beside the essay. Paragraph scores and off-topic judgements go in a spreadsheet, not here.
- **When you have read all of an essay, click the cross above it** to tick it. Only ticked essays are collected.

"""


@dataclass
class Project:
    server: Server
    id: int
    annotator: str

    def path(self, part: str) -> str:
        return f"projects/{self.id}/{part}"

    def size(self) -> int:
        return int(self.server.get(self.path("examples"), limit=1)["count"])

    def add_member(self, user: int) -> int:
        """Returns the id of the membership."""
        for member in self.server.get(self.path("members")):
            if member["user"] == user:
                return int(member["id"])
        role = next(role["id"] for role in self.server.get("roles") if role["name"] == "annotator")
        return int(self.server.post(self.path("members"), user=user, role=role)["id"])

    def add_labels(self, wanted: Sequence[dict[str, Any]]) -> None:
        """Labels that are there keep their colours and keys."""
        present = self.server.get(self.path("span-types"))
        texts, keys = ({label[field] for label in present} for field in ("text", "suffix_key"))
        for label in (label for label in wanted if label["text"] not in texts):
            shortcut = {"suffix_key": None} if label["suffix_key"] in keys else {}
            self.server.post(self.path("span-types"), **label | shortcut)

    def assign_essays(self, member: int) -> None:
        """From doccano 1.8.5 on, an annotator sees only the essays assigned to them."""
        if any("assignments" in example for example in self.server.get(self.path("examples"), limit=1)["results"]):
            workloads = [{"member_id": member, "weight": 100}]
            self.server.post(
                self.path("assignments/bulk_assign"), strategy_name="weighted_sequential", workloads=workloads
            )


def find_projects(server: Server, name: str) -> dict[str, Project]:
    """By annotator. A project is known by its description too, so it may be renamed."""
    projects: dict[str, Project] = {}
    for found in server.pages("projects"):
        titles = (found["description"].removeprefix(_DESCRIPTION), found["name"])
        for prefix, _, annotator in (title.rpartition(": ") for title in titles):
            if prefix == name:
                if annotator in projects:
                    raise EssayError(f"Two projects are {name}: {annotator}. Change the name and description of one.")
                if not found["collaborative_annotation"]:
                    raise EssayError(f"In the settings of {found['name']!r}, turn on sharing annotations across users.")
                projects[annotator] = Project(server, found["id"], annotator)
                break
    return dict(sorted(projects.items()))


def create_project(server: Server, name: str, annotator: str) -> Project:
    title = f"{name}: {annotator}"
    created = server.post(
        "projects",
        name=title[:_MAX_NAME],
        description=_DESCRIPTION + title,
        guideline=_INSTRUCTIONS + files(__package__).joinpath("guideline.md").read_text(encoding="utf-8"),
        project_type="SequenceLabeling",
        resourcetype="SequenceLabelingProject",
        collaborative_annotation=True,
        grapheme_mode=False,
    )
    return Project(server, created["id"], annotator)


def find_users(server: Server, names: Sequence[str]) -> dict[str, int]:
    users = {user["username"]: user["id"] for name in names for user in server.get("users", q=name)}
    if missing := [name for name in names if name not in users]:
        raise EssayError(f"doccano has no user {', '.join(missing)}. Add users at {server.url}/admin/.")
    return {name: users[name] for name in names}


def download(projects: Sequence[Project], confirmed_only: bool, problems: list[Problem]) -> list[list[Copy]]:
    """The essays in each project. All the jobs are queued first, since the worker looks for more only once a second."""
    jobs = [project.server.start_export(project.id, confirmed_only) for project in projects]
    return [
        read_zip(p.server.finish_export(p.id, job, p.size()), p.annotator, f"{p.annotator}'s export", problems)
        for p, job in zip(projects, jobs, strict=True)
    ]
