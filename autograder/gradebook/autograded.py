"""The notebook that formgrader shows: the master copy with the student's answers and verdicts."""

import json
from html import escape
from typing import Any

from autograder.notebooks.master import TEST_PREFIX, Master
from autograder.results import Answer, Grade

_SIGNS = {"right": "✓", "wrong": "✗", "blank": "…"}


def _outputs(answer: Answer) -> list[dict[str, Any]]:
    text = (
        f"{_SIGNS[answer.verdict]} {answer.exercise}: {answer.message}\n\n{answer.example}".strip()
    )
    if answer.verdict == "right":
        return [{"output_type": "stream", "name": "stdout", "text": text}]
    return [{"output_type": "error", "ename": "CheckFailed", "evalue": "", "traceback": [text]}]


def autograded_notebook(master: Master, grade: Grade) -> bytes:
    changes: dict[str, dict[str, Any]] = {}
    points = {}
    for mark in grade.marks:
        name = mark.answer.exercise
        changes[name] = {"source": mark.answer.code} if mark.answer.code else {}
        changes[TEST_PREFIX + name] = {"outputs": _outputs(mark.answer)}
        points[TEST_PREFIX + name] = mark.max_points
    for written in grade.written:
        # Formgrader renders Markdown, scripts and all, in the instructor's own Jupyter.
        text = f'<pre style="white-space:pre-wrap">{escape(written.text or "(no answer)")}</pre>'
        changes[written.question] = {"source": text}
        points[written.question] = written.max_points
    cells = []
    for cell, label in zip(master.document["cells"], (c.label for c in master.cells), strict=True):
        cells.append(cell | changes.get(label, {}))
        if label in points:
            flags = cell["metadata"]["nbgrader"] | {"points": points[label]}
            cells[-1]["metadata"] = cell["metadata"] | {"nbgrader": flags}
    return json.dumps(master.document | {"cells": cells}).encode()
