"""`check` and `ready`: judging answers from inside the student's notebook."""

import _thread
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from fitline.checking.calls import Local, failure_of
from fitline.checking.judge import judge
from fitline.checking.table import has_table, load_table
from fitline.checking.verdict import Verdict

Answer = str | Callable[..., Any]
PATIENCE_SECONDS = 10.0


class CheckFailed(AssertionError):
    """Raised only under nbgrader, which takes an error to mean no points."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # IPython shows this in place of a traceback through our files


def _in_time(name: str, namespace: dict[str, Any], judging: Callable[[], Verdict]) -> Verdict:
    """Presses the notebook's stop button for the student, if their function never returns."""
    alarm = threading.Timer(PATIENCE_SECONDS, _thread.interrupt_main)
    started = time.monotonic()
    if threading.current_thread() is threading.main_thread():
        alarm.start()
    try:
        return judging()
    except KeyboardInterrupt as stop:
        if time.monotonic() - started < PATIENCE_SECONDS:
            raise
        message = (
            f"it was stopped after {PATIENCE_SECONDS:g} s, at "
            f"`{failure_of(stop, namespace).line}`\n"
            "Look for a loop that never ends."
        )
        return Verdict(name, "wrong", message, "never-finishes")
    finally:
        alarm.cancel()


def _own_verdict(name: str, namespace: dict[str, Any], explain: bool = True) -> Verdict:
    if not has_table(name):
        raise ValueError(f"There is no exercise called {name!r} in this lesson.")
    table = load_table(name)
    if name not in namespace:
        return Verdict(name, "blank", "not defined yet.\nRun its cell, and keep its name as given.")
    if str(getattr(namespace[name], "__module__", "")).startswith("solutions."):
        return Verdict(name, "wrong", "this is the reference solution.", "imports-solutions")
    return _in_time(name, namespace, lambda: judge(table, Local(name, namespace), explain))


def verdict_on(name: str, namespace: dict[str, Any]) -> Verdict:
    """The verdict on an answer, which points back to an earlier one if that is the trouble."""
    verdict = _own_verdict(name, namespace)
    if verdict.status == "right" or not callable(namespace.get(name)):
        return verdict
    for used in reversed(Local(name, namespace).traits().functions):  # the innermost first
        if has_table(used) and name not in Local(used, namespace).traits().functions:
            status = _own_verdict(used, namespace, explain=False).status
            if status != "right":
                state = "isn't written yet" if status == "blank" else "isn't right yet"
                message = (
                    f'it calls `{used}`, which {state}.\nStart there: `check("{used}")` says more.'
                )
                return Verdict(name, verdict.status, message)
    return verdict


def _locate(answer: Answer) -> tuple[str, dict[str, Any]]:
    """An answer's name and its notebook: the one that called `check` or `ready`."""
    if isinstance(answer, str):
        return answer, sys._getframe(2).f_globals
    if not hasattr(answer, "__globals__"):
        raise TypeError('Give the name of the exercise in quotes, as in check("predict").')
    home = answer.__globals__
    return answer.__name__, home if home.get(answer.__name__) is answer else {
        answer.__name__: answer
    }


def check(answer: Answer) -> None:
    """Say whether the answer with this name is right and, if it isn't, what went wrong."""
    verdict = verdict_on(*_locate(answer))
    if verdict.status != "right" and "NBGRADER_EXECUTION" in os.environ:
        raise CheckFailed(verdict)
    print(verdict)


def ready(*answers: Answer) -> bool:
    """Whether these answers are right, so that a cell can use them. If not, says what is to do."""
    waiting = []
    for answer in answers:
        name, namespace = _locate(answer)
        if _own_verdict(name, namespace, explain=False).status != "right":
            waiting.append(f"`{name}`")
    if waiting:
        print(f"… Still to do: {', '.join(waiting)}. Get the ✓ there, then run this cell again.")
    return not waiting
