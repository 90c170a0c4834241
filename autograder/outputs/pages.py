"""Renders the HTML pages. Everything that is put into them is escaped."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from autograder.results import Grade

TEMPLATES = Path(__file__).with_name("templates")


def number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4):.10g}"


def mistake_title(slug: str) -> str:
    return slug.replace("-", " ").replace("+", ", and ").replace("/", ", or ").capitalize()


@cache
def _environment() -> Any:
    import jinja2
    from markupsafe import Markup, escape

    def prose(text: str) -> Markup:
        return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text)))

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(number=number, prose=prose, mistake=mistake_title)
    environment.filters["sentence"] = lambda line: line[:1].upper() + line[1:]
    return environment


def render(template: str, **values: Any) -> bytes:
    return str(_environment().get_template(template).render(values)).encode("utf-8", "replace")


def feedback_page(grade: Grade) -> bytes:
    return render("feedback.html", grade=grade)
