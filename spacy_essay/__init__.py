"""Read English essays with spaCy: relevance to the prompt, sentence roles and paragraph scores.

spaCy is imported on first use, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import EssayError as EssayError

if TYPE_CHECKING:
    from .cohort import Cohort as Cohort
    from .corpus.importing import import_corpus as import_corpus
    from .evaluation.running import evaluate as evaluate
    from .files.output import write_results as write_results
    from .files.rows import to_rows as to_rows
    from .pipeline import analyze as analyze
    from .pipeline import load as load
    from .pipeline import screen as screen
    from .report.handouts import write_handouts as write_handouts
    from .report.notebook import render as render
    from .results import to_record as to_record
    from .service import Analyzer as Analyzer

__version__ = "0.1.0"

_MODULES = {
    "Analyzer": ".service",
    "Cohort": ".cohort",
    "analyze": ".pipeline",
    "evaluate": ".evaluation.running",
    "import_corpus": ".corpus.importing",
    "load": ".pipeline",
    "render": ".report.notebook",
    "screen": ".pipeline",
    "to_record": ".results",
    "to_rows": ".files.rows",
    "write_handouts": ".report.handouts",
    "write_results": ".files.output",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)


def __dir__() -> list[str]:
    return ["EssayError", "__version__", *_MODULES]
