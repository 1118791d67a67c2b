"""The templates' environment, in which every value is escaped."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..feedback.codes import ADVICE
from ..files.writing import replacing
from .palette import PALETTE
from .passages import shortened
from .triage import title_of

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def environment(*packages: str) -> "Environment":
    """Templates come from the `templates` folder of each package named, then from this one's."""
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in (*packages, __package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(palette=PALETTE, advice_codes=ADVICE)
    templates.filters.update(counted=counted, shortened=shortened, title_of=title_of)
    return templates


def write_page(path: Path, template: str, *packages: str, **values: Any) -> None:
    # A file's name, and so an id, may hold bytes that are no characters.
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", errors="replace", newline="") as file:
        file.writelines(environment(*packages).get_template(template).generate(values))


def is_own_page(path: Path, kind: str) -> bool:
    """Whether the file is a page of this kind that this package wrote."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return f'content="spacy-essay">\n<meta name="kind" content="{kind}">'.encode() in file.read(300)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
