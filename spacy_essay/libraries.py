"""Libraries that only some methods need."""

from importlib import import_module
from typing import Any

from .errors import EssayError

_REMEDIES = {"gensim": "It has no wheel for Python 3.14, so train this with 3.11 to 3.13."}


class MissingLibraryError(EssayError):
    pass


def library(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError as error:
        remedy = _REMEDIES.get(name, "Install spacy-essay with its papers extra: pip install '.[papers]'")
        raise MissingLibraryError(f"{name} is not installed. {remedy}") from error
