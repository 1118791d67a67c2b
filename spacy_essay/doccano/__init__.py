"""The round trip through doccano: tasks out, annotations back, agreement and adjudication."""

from ..files.essay import Essay
from .adjudication import splits, third_tasks
from .agreement import measure_agreement
from .exporting import export_essays
from .importing import import_exports
from .merging import merge_sheets
from .pulling import pull
from .pushing import push
from .server import Server
from .sheets import write_discussion_sheet, write_score_sheet
from .tasks import read_tasks, to_task

__all__ = [
    "Essay",
    "Server",
    "export_essays",
    "import_exports",
    "measure_agreement",
    "merge_sheets",
    "pull",
    "push",
    "read_tasks",
    "splits",
    "third_tasks",
    "to_task",
    "write_discussion_sheet",
    "write_score_sheet",
]
