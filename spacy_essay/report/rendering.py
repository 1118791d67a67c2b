"""The templates' environment, in which every value is escaped."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..files.writing import replacing
from .palette import PALETTE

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
    templates.globals["palette"] = PALETTE
    templates.filters["counted"] = counted
    return templates


def write_page(path: Path, template: str, *packages: str, **values: Any) -> None:
    # A file's name, and so an id, may hold bytes that are no characters.
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", errors="replace", newline="") as file:
        file.writelines(environment(*packages).get_template(template).generate(values))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
