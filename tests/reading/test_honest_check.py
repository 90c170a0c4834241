"""In a real kernel, `check` gives no ✓ to what the grader would not find in the notebook."""

import pytest

from autograder.simulate import right_answer
from kernels import kernel

MSE, MAE = right_answer("mse"), right_answer("mae")
OPEN_BRACKET = MSE.replace("np.mean(squared)", "np.mean(squared")
HALVED = "def mse(y_hat, y):\n    return 0.5 * np.mean((y_hat - y) ** 2)"
BY_HELPER = "def mse(y_hat, y):\n    return np.mean(square(y_hat - y))"


@pytest.fixture
def notebook():
    with kernel() as running:
        running.run("import numpy as np\nfrom fitline import check", "setup")
        yield running


@pytest.fixture(params=["with-ids", "without-ids"])
def answer(request, notebook):
    """Runs this source in an answer's cell, and then the check."""

    def run(name, source):
        ids = request.param == "with-ids"
        notebook.run(source, name if ids else None)
        return notebook.run(f'check("{name}")', f"check_{name}" if ids else None)

    return run


def test_a_cell_that_failed_gets_no_tick_and_its_error_is_named(answer):
    answer("mse", "def mse(y_hat, y):\n    raise NotImplementedError()")
    for _ in ("as a first attempt", "over a right one"):
        said = answer("mse", OPEN_BRACKET)
        assert said.startswith("✗")
        assert "SyntaxError" in said
        assert "`return np.mean(squared`" in said
        assert answer("mse", MSE).startswith("✓")
    for source in (f"import nunpy\n{MSE}", f"{MSE}\nimport nunpy"):
        assert answer("mse", source).startswith("✗ mse: its cell did not run through")


def test_a_wrong_function_is_diagnosed_though_its_cell_then_fails(answer):
    assert "1/2 times" in answer("mse", f"{HALVED}\nassert mse(np.ones(1), np.zeros(1)) == 1")


@pytest.mark.parametrize("other", ["MAE", "mean_absolute"])
def test_a_renamed_function_gets_no_tick(answer, other):
    assert answer("mae", MAE).startswith("✓")
    said = answer("mae", MAE.replace("def mae", f"def {other}"))
    assert said.startswith("✗")
    assert "Keep the name `mae`" in said
    assert answer("mae", MAE).startswith("✓")


def test_a_copy_under_another_name_or_a_move_to_another_cell_is_fine(notebook):
    notebook.run(MAE, "mae")
    notebook.run(MAE.replace("def mae", "def backup"), "copy")
    assert notebook.run('check("mae")').startswith("✓")
    notebook.run(MAE, "elsewhere")
    notebook.run("# moved", "mae")
    assert notebook.run('check("mae")').startswith("✓")


def test_a_helper_that_lives_on_only_in_the_kernel_gets_no_tick(notebook):
    notebook.run(BY_HELPER, "mse")
    for edit, said in (("def square(e):\n    return (e", "SyntaxError"), ("k = 1", "no longer")):
        notebook.run("def square(e):\n    return e**2", "helper")
        assert notebook.run('check("mse")').startswith("✓")
        notebook.run(edit, "helper")
        assert said in notebook.run('check("mse")')


@pytest.mark.parametrize(
    "source",
    [
        "import psutil\ndef square(e):\n    return e**2 if psutil.LINUX else e * e",
        "def square(e):\n    from psutil import cpu_count\n    return e**2",
        "from psutil import Process\nme = Process()\ndef square(e):\n    return me and e**2",
    ],
)
def test_a_library_that_the_grader_may_lack_is_named_at_once(notebook, source):
    notebook.run(f"{source}\n{BY_HELPER}")
    assert notebook.run('check("mse")').startswith(
        "✗ mse: it uses `psutil`, which the grader won't"
    )
    notebook.run(f"from math import pow\nsquare = np.vectorize(lambda e: pow(e, 2))\n{BY_HELPER}")
    assert notebook.run('check("mse")').startswith("✓")


@pytest.mark.parametrize(
    ("limit", "work"),
    [("COMPUTING_SECONDS", "sum(range(10**6))"), ("TOTAL_SECONDS", "sleep(0.01)")],
)
def test_an_answer_that_is_too_slow_for_the_grader_is_told_so(notebook, limit, work):
    notebook.run(f"from fitline.checking import patience\npatience.{limit} = 0.001")
    notebook.run(
        f"from time import sleep\ndef square(e):\n    {work}\n    return e**2\n{BY_HELPER}"
    )
    assert notebook.run('check("mse")').startswith("✗ mse: it is too slow for the grader")


def test_the_scorecard_lists_the_lesson_and_follows_edits_but_not_experiments(notebook):
    def signs():
        head, _, *lines = notebook.run("check()", "scorecard").splitlines()
        return head[0], {line.split()[1]: line.split()[0] for line in lines}

    assert notebook.run("check()").startswith("… Nothing has been run yet")
    notebook.run(MAE, "mae")
    notebook.run(MSE, "mse")
    notebook.run('check("mse")', "check_mse")
    head, lines = signs()
    assert (head, len(lines)) == ("…", 7)
    assert [name for name, sign in lines.items() if sign == "✓"] == ["mae", "mse"]
    notebook.run(HALVED, "experiment")
    assert signs() == (head, lines)
    assert "as it stood at its check" in notebook.run("check()")
    notebook.run(HALVED, "mse")
    assert signs() == ("✗", lines | {"mse": "✗"})
