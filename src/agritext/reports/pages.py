"""Self-contained HTML pages. Every value is escaped, so users' text stays text."""

from pathlib import Path
from typing import Any

import jinja2

from agritext import __version__
from agritext.files.atomic import atomic_file

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("agritext.reports"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["percent"] = lambda share: "–" if share is None else f"{100 * share:.1f}"
_templates.filters["thousands"] = "{:,}".format


def render_page(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(version=__version__, **values)


def write_page(path: Path, template: str, **values: Any) -> None:
    page = render_page(template, **values)
    with atomic_file(path) as draft:
        draft.write_text(page, encoding="utf-8")
