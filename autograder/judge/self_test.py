"""Before anyone is charged, the model answers must pass in this machine's sandbox."""

from collections.abc import Sequence
from functools import lru_cache

from autograder.errors import FitlineError
from autograder.limits import Limits
from autograder.reading.statements import statements_of
from autograder.sandbox.bench import Bench, Setup
from autograder.sandbox.linux import Sandbox
from autograder.sandbox.process import Meter, Stopped
from solutions.frozen import Checks
from solutions.hidden import full_verdict

# A student's answer may lean on parts of NumPy that this lesson's model answers don't.
_LINEAR_ALGEBRA = """\
import numpy as np
_ = np.eye(40) + 1
_ = np.linalg.solve(_ @ _, _[0]), np.linalg.lstsq(_, _[0]), np.linalg.eigvalsh(_), _[0].dot(_[1])
"""


def _complaint(bench: Bench, names: Sequence[str], checks: Checks) -> str:
    what = "NumPy's linear algebra"
    try:
        remote = bench.load("_", Setup(statements_of(_LINEAR_ALGEBRA)))
        for failure in remote.failed.values():
            return f"{what}: {failure.kind} {failure.text}"
        setup = Setup(statements_of(f"import numpy as np\n{checks.source_of(*names)}"))
        for name in names:
            bench.meter = Meter()
            what = f"the model answer to `{name}`"
            verdict = full_verdict(checks.table(name), bench.load(name, setup), checks.hidden)
            if verdict.status != "right":
                return f"{what}: {verdict.message}"
    except Stopped as stopped:
        return f"{what}: {stopped}"
    return ""


@lru_cache(maxsize=64)
def self_test(sandbox: Sandbox, limits: Limits, answers: tuple[str, ...], checks: Checks) -> None:
    """Runs once for each lesson in each worker."""
    bench = Bench(sandbox, limits)
    try:
        complaint = _complaint(bench, list(filter(checks.is_function, answers)), checks)
    finally:
        bench.discard()
    if complaint:
        raise FitlineError(
            "Grading stopped, and nobody was charged, because right code fails in the sandbox "
            f"on this machine. It failed on {' '.join(complaint.split())}\n"
            "If policy.toml lowers the [limits], raise them. Otherwise, install Fitline in a new "
            "virtual environment, with NumPy from pip."
        )
