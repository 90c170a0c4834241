"""`python -m autograder.build [LESSON…]` rewrites the generated files that are committed."""

import sys
from pathlib import Path

import fitline_notebooks
import nbformat

from autograder.build.lessons import answers_in, lesson_ids
from autograder.build.notebooks import student_notebook
from fitline.checking.table import TABLES
from solutions.tables import visible_json

for lesson in sys.argv[1:] or lesson_ids():
    for name in answers_in(lesson):
        (TABLES / f"{name}.json").write_text(visible_json(name), "utf-8")
    nbformat.write(student_notebook(lesson), Path(fitline_notebooks.__path__[0], f"{lesson}.ipynb"))
    print("built", lesson)
