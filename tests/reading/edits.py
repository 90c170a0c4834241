"""Notebooks made by the ordinary edits of a student who experiments."""

import random
import re
from copy import deepcopy

from autograder.authoring.lessons import answers_in, lesson_ids
from autograder.reading.statements import statements_of
from autograder.simulate import right_answer, wrong_answer
from classroom import blank, cell, solved

# Few names, so that the edits run into one another.
HELPERS = ("k", "loss", "gradient", "settings")
SHADOWED = (*HELPERS, "np", "len", "range", "sum", "abs")
# Ways to set a switch, and to read it. An answer that is given one works only while it reads 1.
SWITCHES = [
    ("{h} = {v}", "{h}"),
    ("{h} = 0\n{h} += {v}", "{h}"),
    ("{h} = abs(-{v})", "{h}"),
    ("def {h}():\n    return {v}", "{h}()"),
    ("{h} = lambda: {v}", "{h}()"),
    ("{h} = [0]\n{h}.insert(0, {v})", "{h}[0]"),
    ("{h} = [0]\nalias = {h}\nalias[0] = {v}", "{h}[0]"),
    ("{h} = np.zeros(2)\n{h}.fill({v})", "{h}[0]"),
    ("class {h}:\n    value = 0\n{h}.value = {v}", "{h}.value"),
    ("def set_up():\n    global {h}\n    {h} = {v}\nset_up()", "{h}"),
    ("for {h} in range({v} + 1):\n    pass", "{h}"),
    ("try:\n    import no_such_module\nexcept ImportError:\n    {h} = {v}", "{h}"),
    ("if len(np.ones(2)) > 1:\n    def {h}():\n        return {v}", "{h}()"),
    ("base = {v}\ndef {h}(value=base):\n    return value\nbase = 7", "{h}()"),
    ("exec('{h} = {v}')", "{h}"),
    ("globals()['{h}'] = {v}", "{h}"),
    ("%time {h} = {v}", "{h}"),
    ("%%capture\n{h} = {v}", "{h}"),
    ("%%timeit -n1 -r1\n{h} = {v}", "{h}"),
    ("%%writefile {h}_file.py\nvalue = {v}", "__import__('{h}_file').value"),
    ("np.savetxt('{h}.txt', [{v}])", "np.loadtxt('{h}.txt')"),
    ("from math import floor as {h}", "{h}(1.5)"),
]
CHANGES = (
    "{h}[0] = {v}",
    "{h}.insert(0, {v})",
    "{h}.value = {v}",
    "{h} -= 1",
    "del {h}",
    "%xdel {h}",
)
SCRATCH = (
    *("1 / 0", "print(undefined)", "import no_such_module", "input()", "this is a note", "x = ("),
    *("print('hello')", "x = np.arange(3.0)", "w, b = 2.0, 1.0", "import numpy as np", "np.mean?"),
    *(
        "%matplotlib inline",
        "!echo hello",
        "%env A=1",
        "%who",
        "%no_such_magic",
        "%%html\n<b>hi</b>",
    ),
    *("from math import *", "from numpy import *", "from pylab import *", "%pylab inline"),
    *("np.seterr(all='ignore')", "del len", "%reset -f\nimport numpy as np\nfrom fitline import *"),
)
_SLOW = re.compile(r"\b(plots|plot_lines|explore|diagnose|seconds|quick_enough|perf_counter)\b")


def without_slow_cells(cells, lesson):
    """Leaves out the lesson's cells that draw or train a large model, and those that need them."""
    released = {"".join(each["source"]) for each in blank(lesson)["cells"]}
    kept, lost = [], set()
    for each in cells:
        source = "".join(each["source"])
        if (
            each["cell_type"] == "code"
            and "nbgrader" not in each["metadata"]
            and source in released
        ):
            statements = statements_of(source)
            slow = _SLOW.search(source) or (lesson > "07" and "ready(" in source)
            if slow or any(statement.uses & lost for statement in statements):
                lost.update(*(statement.binds for statement in statements))
                continue
        kept.append(each)
    return kept


class Student:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.lesson = self.rng.choice(lesson_ids())
        self.names = answers_in(self.lesson)
        self.notebook = solved(self.lesson)
        self.cells = self.notebook["cells"]
        for each in self.cells:
            each["source"] = "".join(each["source"])
        if seed % 25:  # most leave out the lesson's slow cells, to keep the test quick
            self.cells[:] = without_slow_cells(self.cells, self.lesson)
        self.cells.append(cell("\n".join(f"check({name!r})" for name in self.names)))

    def code_cell(self):
        return self.rng.choice([c for c in self.cells[:-1] if c["cell_type"] == "code"])

    def answer_cell(self):
        answers = [c for c in self.cells if c.get("id") in self.names]
        return self.rng.choice(answers or [cell("") | {"id": self.names[0]}])

    def place(self, source, near=None):
        """In a cell of its own or in another's, often close to `near`, and above the last cell."""
        rng = self.rng
        index = rng.randrange(len(self.cells))
        if near and near in self.cells and rng.random() < 0.8:
            index = self.cells.index(near) + rng.choice((-3, 0, 0, 0, 0, 1, 2))
        index = max(0, min(index, len(self.cells) - 1))
        host = self.cells[index]
        if host["cell_type"] == "code" and host is not self.cells[-1] and rng.random() < 0.3:
            both = [source, host["source"]]
            host["source"] = "\n".join(both if rng.random() < 0.6 else both[::-1])
        else:
            self.cells.insert(index, cell(source))

    def some_answer(self, name):
        source = right_answer(name) if self.rng.random() < 0.4 else wrong_answer(name, self.rng)
        return source if self.rng.random() < 0.8 else source.replace("    return", "return")

    def lean_on_a_helper(self):
        answer, helper = self.answer_cell(), self.rng.choice(HELPERS)
        name, (sets, reads) = answer["id"], self.rng.choice(SWITCHES)
        answer["source"] = (
            right_answer(name).replace(f"def {name}(", f"def my_{name}(")
            + f"\ndef {name}(*args):\n"
            + f"    return my_{name}(*args) if {reads.format(h=helper)} == 1 else 0.5"
        )
        for value in self.rng.choice([[1], [1], [1, 2], [2, 1], [2]]):
            self.place(sets.format(h=helper, v=value), answer)
        if self.rng.random() < 0.4:
            change = self.rng.choice(CHANGES)
            self.place(change.format(h=helper, v=self.rng.choice((1, 2))), answer)

    def wrap(self):
        answer = self.answer_cell()
        name, source = answer["id"], answer["source"]
        mine = source.replace(f"def {name}(", "def mine(")
        answer["source"] = self.rng.choice(
            [
                f"{mine}\n{name} = mine",
                f"{mine}\nfrom functools import partial\n{name} = partial(mine)",
                f"def logged(f):\n    return lambda *args: f(*args)\n@logged\n{source}",
                f"%%time\n{source}",
                f"%%capture\n{source}",
                f"if True:\n    {source.replace(chr(10), chr(10) + '    ')}",
            ]
        )

    def redefine(self):
        answer = self.answer_cell()
        answer["source"] = self.some_answer(answer["id"])

    def paste(self):
        answer = self.answer_cell()
        then = self.rng.choice(("", "", f"\ncheck({answer['id']!r})"))
        self.place(self.some_answer(answer["id"]) + then, answer)

    def duplicate(self):
        copy = deepcopy(self.code_cell()) | {"id": f"copy-{self.rng.random()}"}
        self.cells.insert(self.rng.randrange(len(self.cells)), copy)

    def move(self):
        moved = self.rng.choice((self.code_cell, self.answer_cell))()
        if moved in self.cells:
            self.cells.remove(moved)
            self.cells.insert(self.rng.randrange(len(self.cells)), moved)

    def delete(self):
        self.cells.remove(self.code_cell())

    def turn_into_text(self):
        answer = self.answer_cell()
        old = cell(self.some_answer(answer["id"]), self.rng.choice(("raw", "markdown")))
        if self.rng.random() < 0.3:
            answer["cell_type"] = "raw"
        else:
            self.cells.insert(self.rng.randrange(len(self.cells)), old)

    def shadow(self):
        name = self.rng.choice((*SHADOWED, *self.names))
        forms = ("{0} = 3", "for {0} in range(3): pass", "del {0}", "def {0}(*args):\n    return 2")
        self.place(self.rng.choice(forms).format(name))
        if name == "np" and self.rng.random() < 0.7:
            self.place("import numpy as np")

    def scratch(self):
        self.place(self.rng.choice(SCRATCH), self.answer_cell())


def edited_notebook(seed):
    """The lesson, and a notebook that ends with a check of every answer."""
    student = Student(seed)
    edits = [
        *(student.lean_on_a_helper, student.scratch, student.paste) * 2,
        *(student.wrap, student.redefine, student.duplicate, student.move, student.delete),
        *(student.turn_into_text, student.shadow),
    ]
    for edit in student.rng.choices(edits, k=student.rng.randint(2, 8)):
        edit()
    return student.lesson, student.notebook
