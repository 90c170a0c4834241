"""Editing a master as an instructor does, and seeing what a command did to a course."""

import json
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import nbformat


@contextmanager
def cells_of_master(course, lesson):
    """Saved as by another editor: with outputs, other ids and more metadata."""
    notebook = nbformat.read(course.master(lesson), 4)
    yield notebook.cells
    for number, cell in enumerate(notebook.cells):
        cell.id, cell.metadata["editable"] = f"saved-{number}", True
        if cell.cell_type == "code":
            cell.outputs = [nbformat.v4.new_output("stream", text="ran")]
    nbformat.write(notebook, course.master(lesson))


def holding(cells, text):
    return next(cell for cell in cells if text in cell.source)


def text_of(notebook):
    notebook = json.loads(notebook.read_bytes()) if isinstance(notebook, Path) else notebook
    return "\n".join("".join(cell["source"]) for cell in notebook["cells"])


def contents(folder):
    paths = filter(Path.is_file, folder.rglob("*"))
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


@contextmanager
def cut_short(name):
    """Stops just before the first file with this in its path is written."""
    replace = Path.replace

    def interrupted(partial, path):
        if name in str(path):
            raise KeyboardInterrupt
        return replace(partial, path)

    with patch.object(Path, "replace", interrupted):
        yield
