"""Writing assignments as an nbgrader user does, and answering them."""

import json
import shutil
from copy import deepcopy
from pathlib import Path

import nbgrader

from classroom import cell, position

EXAMPLE = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"


def flagged(source, label, kind="code", points=None, **flags):
    nbgrader = {"schema_version": 3, "grade_id": label, "grade": False, "solution": False}
    nbgrader |= {"locked": False, "task": False} | flags
    if points is not None:
        nbgrader["points"] = points
    return cell(source, kind) | {"metadata": {"nbgrader": nbgrader}}


def answer(label, start, solution):
    indent = "    " if start else ""
    lines = ["### BEGIN SOLUTION", *solution.splitlines(), "### END SOLUTION"]
    text = "\n".join([start, *(indent + line for line in lines)]).lstrip("\n")
    return flagged(text, label, solution=True)


def tested(label, points, visible, hidden=""):
    if hidden:
        visible += f"\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    return flagged(visible, label, points=points, grade=True, locked=True)


tested.__test__ = False


def manual(label, points, source, kind="markdown"):
    return flagged(source, label, kind, points, grade=True, solution=True)


def text(source):
    return cell(source, "markdown")


def write_master(course, lesson, name, cells):
    path = course.source(lesson) / f"{name}.ipynb"
    path.parent.mkdir(parents=True, exist_ok=True)
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    document = {"cells": cells, "metadata": {"kernelspec": kernel}}
    path.write_text(json.dumps(document | {"nbformat": 4, "nbformat_minor": 4}))


def handed_out(course, lesson, name):
    return json.loads((course.root / "release" / lesson / f"{name}.ipynb").read_bytes())


def answered(notebook, **sources):
    notebook = deepcopy(notebook)
    for label, source in sources.items():
        notebook["cells"][position(notebook, label)]["source"] = source
    return notebook


def without(notebook, *labels):
    for label in labels:
        del notebook["cells"][position(notebook, label)]
    return notebook


def moved(notebook, label, index):
    notebook["cells"].insert(index, notebook["cells"].pop(position(notebook, label)))
    return notebook


def stripped(notebook):
    for each in notebook["cells"]:
        each["metadata"] = {}
        each.pop("id", None)
    return notebook


def copy_example(root):
    """nbgrader's own ps1, with its header and its two submissions."""
    shutil.copytree(EXAMPLE / "source" / "ps1", root / "source" / "ps1")
    shutil.copy(EXAMPLE / "source" / "header.ipynb", root / "source")
    shutil.copytree(EXAMPLE / "submitted", root / "submitted", dirs_exist_ok=True)
    with (root / "nbgrader_config.py").open("a") as config:
        config.write('\nc.IncludeHeaderFooter.header = "source/header.ipynb"\n')
