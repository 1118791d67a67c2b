"""Read English essays with spaCy: relevance to the prompt, sentence roles and paragraph scores.

spaCy is imported on first use, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import EssayError

if TYPE_CHECKING:
    from .pipeline import analyze, load, screen
    from .results import to_record

__version__ = "0.1.0"
__all__ = ["EssayError", "analyze", "load", "screen", "to_record"]

_MODULES = {"analyze": ".pipeline", "load": ".pipeline", "screen": ".pipeline", "to_record": ".results"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)
