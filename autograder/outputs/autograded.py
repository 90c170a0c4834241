"""The notebook that formgrader shows: the master copy with the student's answers and verdicts."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from html import escape
from itertools import islice
from pathlib import Path
from typing import Any

from autograder.gradebook import Book, Grade
from autograder.gradebook.digests import files_in
from autograder.inbox.places import kept_attempts
from autograder.notebooks.cells import Unreadable, check_size, read_notebook
from autograder.notebooks.master import TEST_PREFIX, Master
from autograder.outputs.pages import prose
from autograder.results import Answer

_SIGNS = {"right": "✓", "wrong": "✗", "blank": "…"}
_MOST_CELLS, _MOST_SHOWN = 60, 20_000  # of what else was handed in; characters of one cell

JsonCell = dict[str, Any]


def autograded_notebook(book: Book, grade: Grade, warning: str = "") -> bytes:
    """What needs a decision comes first. Where the work is in doubt, the rest of it comes last."""
    master = book.masters[grade.lesson]
    rest = list(islice(_rest_of_work(book, master, grade), _MOST_CELLS)) if grade.in_doubt else []
    lines = [line for line in (warning, *grade.instructor_notes) if line]
    if rest:
        lines.append("What else the student wrote is at the foot of this page.")
    banner = [_cell(_banner(lines))] if lines else []
    for number, cell in enumerate([*banner, *rest]):
        cell["id"] = f"fitline-{number}"
    cells = ",".join(
        [*map(json.dumps, banner), *_lesson_cells(master, grade), *map(json.dumps, rest)]
    )
    others = json.dumps({key: value for key, value in master.document.items() if key != "cells"})
    return f'{{"cells": [{cells}], {others[1:]}'.encode()


@lru_cache(maxsize=16)
def _as_json(master: Master) -> list[str]:
    """Most cells are the same for the whole class."""
    return [json.dumps(cell) for cell in master.document["cells"]]


def _lesson_cells(master: Master, grade: Grade) -> Iterator[str]:
    changes: dict[str, JsonCell] = {}
    points = {}
    for item in grade.items:
        box = TEST_PREFIX + item.name if item.answer else item.name
        points[box] = item.max_points
        if item.answer:
            changes[item.name] = {"source": item.text} if item.text else {}
            changes[box] = {"outputs": _outputs(item.answer)}
        elif item.name in master.written:
            changes[box] = {"source": _as_text(item.text or "(no answer)")}
    for cell, known, plain in zip(
        master.document["cells"], master.cells, _as_json(master), strict=True
    ):
        change = changes.get(known.label, {})
        if known.label in points:
            flags = cell["metadata"]["nbgrader"] | {"points": points[known.label]}
            change = change | {"metadata": cell["metadata"] | {"nbgrader": flags}}
        yield json.dumps(cell | change) if change else plain


def _outputs(answer: Answer) -> list[dict[str, Any]]:
    sign = _SIGNS[answer.verdict]
    text = f"{sign} {answer.exercise}: {answer.message}\n\n{answer.example}".strip()
    if answer.verdict == "right":
        return [{"output_type": "stream", "name": "stdout", "text": text}]
    return [{"output_type": "error", "ename": "CheckFailed", "evalue": "", "traceback": [text]}]


def _as_text(text: str) -> str:
    """Formgrader renders Markdown, scripts and all, in the instructor's own Jupyter."""
    return f'<pre style="white-space:pre-wrap">{escape(text)}</pre>'


def _banner(lines: list[str]) -> str:
    """On one line, so that Markdown takes it all as HTML: it may name a student's files."""
    points = "".join(f"<li>{prose(' '.join(line.split()))}</li>" for line in lines)
    return (
        f'<div class="alert alert-warning tex2jax_ignore"><b>To review</b><ul>{points}</ul></div>'
    )


def _cell(html: str) -> JsonCell:
    return {"cell_type": "markdown", "metadata": {}, "source": html}


def _rest_of_work(book: Book, master: Master, grade: Grade) -> Iterator[JsonCell]:
    """File by file and latest first, the student's own cells that aren't yet shown. All as text."""
    course, where = book.course, (grade.student_id, grade.lesson)
    folders = [course.submitted(*where), *reversed(kept_attempts(course, *where))]
    shown = [f"\n{item.text.strip()}\n" for item in grade.items]
    for path in (path for folder in folders for path in files_in(folder)):
        own = [
            source
            for source in _sources(path, book.policy.limits.notebook_mb)
            if source not in master.sources and not any(f"\n{source}\n" in s for s in shown)
        ]
        if own:
            name = escape(" ".join(str(path.relative_to(course.root)).split()))
            yield _cell(f"<div><h3>Also in <code>{name}</code></h3></div>")
            yield from (_cell(_as_text(source[:_MOST_SHOWN])) for source in own)
            shown += [f"\n{source}\n" for source in own]


def _sources(path: Path, limit_mb: int) -> list[str]:
    with suppress(Unreadable, OSError):
        check_size(path.stat().st_size, limit_mb)
        cells = read_notebook(path.read_bytes()).cells
        return [source for cell in cells if (source := cell.source.strip())]
    return []
