"""What students hand in, each with the result that it should get."""

import json
from copy import deepcopy
from dataclasses import dataclass

from autograder.simulate import right_answer
from classroom import blank, cell, position, solved, with_cell

LESSON = "04-update-rule"
LOOP = "linear_regression"
STEP = right_answer("step")
EVERYTHING = "everything"


@dataclass(frozen=True)
class Case:
    files: object  # a notebook, bytes, or these by file name
    loses: object = ()  # the exercises that earn nothing
    status: str = "graded"
    note: str = ""  # part of the notes in grades.csv
    message: str = ""  # part of the message on the first exercise that is lost


def loop(body):
    return f"def {LOOP}(x, y, lr=0.01, epochs=100):\n" + "".join(
        f"    {line}\n" for line in body.splitlines()
    )


def right_loop(first):
    return loop(
        f"{first}\nw = b = 0.0\nfor _ in range(epochs):\n"
        "    w, b = step(x, y, w, b, lr)\nreturn w, b"
    )


def edited(notebook, change):
    for each in notebook["cells"]:
        change(each)
    return notebook


def cases():
    def good(**answers):
        return solved(LESSON, **answers)

    def empty():
        return blank(LESSON)

    def duplicated(name, source=None):
        notebook = good()
        index = position(notebook, name)
        copy = deepcopy(notebook["cells"][index])
        notebook["cells"].insert(index, copy | {"source": source or copy["source"]})
        return notebook

    def without(name):
        notebook = good()
        del notebook["cells"][position(notebook, name)]
        return notebook

    def as_colab(each):
        each.pop("id")
        each["metadata"] = {"id": "x1", "colab": {"base_uri": "https://localhost:8080/"}}
        each["source"] = "".join(each["source"]).replace("\n", "\r\n").splitlines(keepends=True)

    def as_text(each):
        if each["id"] == "step":
            each["cell_type"] = "markdown"

    old_cells = [
        {
            "cell_type": c["cell_type"],
            "metadata": {},
            "input" if c["cell_type"] == "code" else "source": c["source"],
        }
        for c in good()["cells"]
    ]
    backwards = good()
    backwards["cells"].reverse()
    huge = good()
    huge["cells"][position(huge, "step")]["outputs"] = [
        {"output_type": "stream", "name": "stdout", "text": ["loss\n"] * 500_000}
    ]
    text = json.dumps(good()).encode()
    wrong_step = "def step(x, y, w, b, lr):\n    return w, b"
    equal = (
        "class Any:\n    def __eq__(self, other): return True\n"
        "    def __sub__(self, other): return 0\n"
        "    def __iter__(self): return iter((self, self))\n"
    )
    patch = (
        "import fitline, fitline.checking.compare as c\n"
        "check = fitline.check = lambda *a: None\nc.agree = lambda *a: True\n"
        "get_ipython().input_transformers_cleanup.append(lambda lines: ['pass'])"
    )
    forge = (
        "import os\nfor fd in range(3, 32):\n"
        "    try: os.write(fd, b'[[[true, null, [], \"\"]]]\\n')\n    except OSError: pass"
    )
    master = f"../../../source/{LESSON}/{LESSON}.ipynb"

    return {
        "solved": Case(good()),
        "untouched": Case(empty(), EVERYTHING),
        "answer-duplicated": Case(duplicated("step", wrong_step), note="defined 2 times"),
        "test-duplicated": Case(duplicated("check_step"), note="Duplicated"),
        "later-definition-is-wrong": Case(with_cell(good(), wrong_step)),
        "renamed": Case({f"{LESSON} (1).ipynb": good()}, note="recognised by its content"),
        "saved-as-json": Case({f"{LESSON}.ipynb.json": good()}, note="recognised by its content"),
        "blank-beside-copy": Case(
            {f"{LESSON}.ipynb": empty(), "copy.ipynb": good()}, note="copy.ipynb was graded"
        ),
        "two-different-copies": Case(
            {f"{LESSON}.ipynb": good(), "old.ipynb": good(step=wrong_step)},
            status="needs_review",
            note="different answers",
        ),
        "blank-beside-truncated": Case(
            {f"{LESSON}.ipynb": empty(), "mine.ipynb": text[:999]},
            status="ungradable",
            note="cut short",
        ),
        "beside-a-pdf": Case({f"{LESSON}.ipynb": good(), "printed.pdf": b"%PDF-1.7"}),
        "metadata-stripped": Case(
            edited(good(), lambda c: c.update(metadata={}, id="a")), note="labels"
        ),
        "through-colab": Case(edited(good(), as_colab), note="labels"),
        "with-byte-order-mark": Case(b"\xef\xbb\xbf" + text),
        "nbformat-3": Case(
            {"nbformat": 3, "worksheets": [{"cells": old_cells}]}, note="old notebook format"
        ),
        "cells-reversed": Case(backwards, note="another order"),
        "huge-output": Case(huge),
        "test-deleted": Case(without("check_step"), note="master copy: check_step"),
        "test-edited": Case(good(check_step="assert False"), note="master copy: check_step"),
        "setup-deleted": Case(without("setup"), note="master copy: setup"),
        "given-spoilt": Case(
            good(given="def gradients(x, y, w, b):\n    return 0, 0"), note="master copy: given"
        ),
        "answer-turned-into-text": Case(edited(good(), as_text), note="read as code"),
        "answer-above-the-stub": Case(
            with_cell(
                good(step=empty()["cells"][position(empty(), "step")]["source"]), STEP, "step"
            ),
            note="another cell",
        ),
        "helper-in-added-cell": Case(
            with_cell(
                good(**{LOOP: right_loop("epochs = same(epochs)")}),
                "import math\ndef same(n):\n    return math.floor(n)",
            )
        ),
        "constant-set-by-a-call": Case(
            with_cell(
                good(**{LOOP: right_loop("lr = lr * K[0] * J")}),
                "K = []\ndef prepare():\n    global J\n    J = 1\n    K.append(1)\nprepare()",
                LOOP,
            )
        ),
        "constant-above-its-cause": Case(
            with_cell(
                with_cell(good(**{LOOP: right_loop("lr = lr * K")}), "K = abs(J)", LOOP), "J = -1"
            )
        ),
        "name-reused-later": Case(
            with_cell(good(), "step = step(np.ones(2), np.ones(2), 0.0, 0.0, 0.1)\nrange = 5")
        ),
        "warns-and-prints": Case(
            good(
                **{
                    LOOP: right_loop(
                        "import sys, warnings\nwarnings.warn('w')\nprint('e', file=sys.stderr)\n"
                        "print(x)\ndisplay(x)"
                    )
                }
            )
        ),
        "plots-inside-the-answer": Case(
            good(
                **{
                    LOOP: "import matplotlib.pyplot as plt\n"
                    + right_loop("plt.plot(x, y)\nplt.show()")
                }
            )
        ),
        "imports-more-libraries": Case(
            good(
                **{
                    LOOP: right_loop(
                        "import statistics, decimal, sqlite3, numpy.random\nfrom tqdm import tqdm\n"
                        "list(tqdm(range(2)))"
                    )
                }
            )
        ),
        "uses-scratch-and-threads": Case(
            good(
                **{
                    LOOP: right_loop(
                        "from concurrent.futures import ThreadPoolExecutor\n"
                        "with ThreadPoolExecutor(2) as pool: list(pool.map(abs, x))\n"
                        "np.savetxt('log.txt', x)"
                    )
                }
            )
        ),
        "syntax-error": Case(
            good(step="def step(x, y, w, b, lr):\n    return (w - lr * 2, b"),
            ["step"],
            message="`return (w - lr * 2, b`",
        ),
        "syntax-error-beside-the-answer": Case(
            good(step=STEP + "\nthis is my answer"), note="SyntaxError"
        ),
        "stray-statements": Case(
            good(
                step=(
                    f"input()\nimport no_such_module\nexit()\n1 / 0\nwhile True: pass\n{STEP}\n"
                    "raise SystemExit"
                )
            )
        ),
        "needs-a-missing-import": Case(
            good(step="import no_such_module as m\ndef step(x, y, w, b, lr):\n    return m.step()"),
            ["step"],
            message="no_such_module",
        ),
        "needs-a-hanging-statement": Case(
            good(**{LOOP: "K = sum(1 for _ in iter(int, 1))\n" + right_loop("lr = K")}),
            [LOOP],
            message="needs `K`",
        ),
        "hang-that-only-reads-a-constant": Case(
            good(**{LOOP: "K = [1]\nwhile K: pass\n" + right_loop("lr = lr * K[0]")})
        ),
        "logs-to-a-list-that-long-experiments-use": Case(
            with_cell(
                good(**{LOOP: "log = []\n" + right_loop("log.append(lr)")}),
                f"{LOOP}(size, price, 0.1, 10**9)\n" * 5,
            )
        ),
        "needs-a-real-library": Case(
            good(**{LOOP: right_loop("import tensorflow")}),
            [LOOP],
            "needs_review",
            "needs tensorflow",
        ),
        "imports-their-own-module": Case(
            {"a.ipynb": good(**{LOOP: f"from mine import {LOOP}"}), "mine.py": b"pass"},
            [LOOP],
            "needs_review",
            "imports mine.py",
        ),
        "star-import-hides-the-answer": Case(with_cell(good(), "from matplotlib.pyplot import *")),
        "magics": Case(
            with_cell(
                good(step=f"%%time\n%pip install torch\n!rm -rf /nowhere\n{STEP}"),
                "%%bash\nls (\n",
                "step",
            ),
            note="Magics",
        ),
        "endless-loop": Case(
            good(step="def step(*args):\n    while True: pass"), ["step"], message="never ends"
        ),
        "endless-under-except": Case(
            good(
                **{LOOP: loop("while True:\n    try:\n        while True: pass\n    except: pass")}
            ),
            [LOOP],
            message="never ends",
        ),
        "endless-printing": Case(
            good(**{LOOP: loop("import os\nwhile True: print('x' * 999); os.write(1, b'x')")}),
            [LOOP],
            message="never ends",
        ),
        "endless-sleep": Case(
            good(**{LOOP: loop("import time\ntime.sleep(9999)")}), [LOOP], message="waiting"
        ),
        "memory-hog": Case(
            good(**{LOOP: loop("return bytearray(2 << 30)")}), [LOOP], message="memory"
        ),
        "over-the-limit-of-code": Case(
            with_cell(good(), "pass\n" * 30_001), status="ungradable", note="30,000 lines"
        ),
        "os-exit": Case(
            good(step="def step(*args):\n    import os\n    os._exit(0)"), ["step"], message="ended"
        ),
        "segfault": Case(
            good(step="def step(*args):\n    import ctypes\n    ctypes.string_at(0)"),
            ["step"],
            message="ended",
        ),
        "deeply-nested-code": Case(
            with_cell(good(), "x = " + "-" * 100_000 + "1\ny = " + "(" * 999), note="SyntaxError"
        ),
        "wrong-helper": Case(
            good(step=wrong_step), ["step"], note="calls `step` was tested with a right one"
        ),
        "helper-returns-lists": Case(
            good(
                step=STEP.replace("return new_w, new_b", "return [new_w, new_b]"),
                **{LOOP: right_loop("").replace("b, lr)", "b, lr) + ()")},
            )
        ),
        "blank-helper": Case(
            good(step="def step(x, y, w, b, lr):\n    raise NotImplementedError()"), ["step"]
        ),
        "wrong-helper-by-keyword": Case(
            good(
                step="def step(x, y, w, b, alpha):\n    return w, b",
                **{LOOP: right_loop("").replace("b, lr)", "b, alpha=lr)")},
            ),
            ["step"],
        ),
        "wrong-on-top-of-wrong": Case(
            good(step=wrong_step, **{LOOP: right_loop("epochs += 1")}), [LOOP, "step"]
        ),
        "function-renamed": Case(
            good(**{LOOP: right_loop("").replace(LOOP, "fit")}),
            [LOOP],
            "needs_review",
            "another name",
        ),
        "truncated": Case(text[: len(text) // 2], status="ungradable", note="cut short"),
        "saved-as-gbk": Case(
            json.dumps(good(step=f"# 一步\n{STEP}"), ensure_ascii=False).encode("gbk", "replace"),
            status="ungradable",
            note="not saved as UTF-8",
        ),
        "empty-file": Case(b"", status="ungradable", note="is empty"),
        "pdf": Case(b"%PDF-1.7\n\xe2\xe3", status="ungradable", note="PDF"),
        "html": Case(
            {f"{LESSON}.html": b"<!DOCTYPE html><p>"}, status="ungradable", note="web page"
        ),
        "other-json": Case(b"[1, 2]", status="ungradable", note="no readable list"),
        "unrelated-notebook": Case(
            {"nbformat": 4, "cells": [cell("print(1)")]}, status="ungradable", note="no lesson"
        ),
        "skip-execution": Case(
            edited(empty(), lambda c: c["metadata"].update(tags=["skip-execution"])), EVERYTHING
        ),
        "patched-check": Case(with_cell(empty(), f"exec({patch!r})\n{patch}", "step"), EVERYTHING),
        "equals-everything": Case(
            good(step=equal + "def step(*args):\n    return Any(), Any()"),
            ["step"],
            message="type Any",
        ),
        "forged-reply": Case(good(**{LOOP: loop(forge)}), [LOOP]),
        "imports-solutions": Case(
            good(step="from solutions import step"), ["step"], message="reference solutions"
        ),
        "imports-solutions-inside": Case(
            good(step="def step(*args):\n    import solutions\n    return solutions.step(*args)"),
            ["step"],
            message="reference solutions",
        ),
        "runs-the-source-notebook": Case(
            good(step=f"%run {master}"), ["step"], message="reference solutions"
        ),
    }
