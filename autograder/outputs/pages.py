"""Renders the HTML pages. Everything that is put into them is escaped."""

import re
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from autograder.gradebook import Grade

TEMPLATES = Path(__file__).with_name("templates")


def number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4):.10g}"


def mistake_title(slug: str) -> str:
    return slug.replace("-", " ").replace("+", ", and ").replace("/", ", or ").capitalize()


def prose(text: str) -> str:
    """As HTML, with what is in backticks as code."""
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(str(text)))


@cache
def _environment() -> Any:
    import jinja2
    from markupsafe import Markup

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(
        number=number, prose=lambda text: Markup(prose(text)), mistake=mistake_title
    )
    environment.filters["sentence"] = lambda line: line[:1].upper() + line[1:]
    return environment


def render(template: str, **values: Any) -> bytes:
    return str(_environment().get_template(template).render(values)).encode("utf-8", "replace")


def feedback_page(grade: Grade) -> bytes:
    return render("feedback.html", grade=grade)
