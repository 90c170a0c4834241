"""Decides whether an answer is right, wrong or blank."""

from typing import Any

import numpy as np

from fitline.checking.calls import Subject
from fitline.checking.compare import agree
from fitline.checking.diagnosis import Evidence, diagnose
from fitline.checking.table import Choices, Finding, Table
from fitline.checking.values import split
from fitline.checking.verdict import Verdict

NOT_WRITTEN = "not written yet.\nReplace `raise NotImplementedError()` with your answer."


def judge(table: Table | Choices, subject: Subject, explain: bool = True) -> Verdict:
    outcomes = subject.run(table.calls)
    if all(o.failure and o.failure.kind == "NotImplementedError" for o in outcomes):
        return Verdict(table.name, "blank", NOT_WRITTEN)
    if isinstance(table, Choices):
        return _judge_choice(table, outcomes[0].value)
    with np.errstate(all="ignore"):
        results = [split(outcome.value, len(table.returns)) for outcome in outcomes]
        right = [
            agree(got, case.expected, table.tolerance)
            for got, case in zip(results, table.cases, strict=True)
        ]
        if all(right) and not any(outcome.changed for outcome in outcomes):
            return Verdict(table.name, "right", f"right on all {len(right)} inputs.")
        if not explain:
            return Verdict(table.name, "wrong", "the result is not right.")
        return diagnose(Evidence(table, subject, outcomes, results, right))


def _judge_choice(choices: Choices, value: Any) -> Verdict:
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    text = value.get("text") if isinstance(value, dict) else ""
    letter = str(text).strip(" \t\n().'\"").lower()
    if letter not in choices.replies:
        letters = ", ".join(f'"{letter}"' for letter in choices.replies)
        advice = Finding("not-an-option", f"It must `return` one of {letters}, with the quotes.")
        return Verdict(choices.name, "wrong", f"that is no option.\n{advice.text}", advice.slug)
    slug, reply = choices.replies[letter]
    if slug:
        return Verdict(choices.name, "wrong", f"not ({letter}).\n{reply}", slug)
    return Verdict(choices.name, "right", f"yes, ({letter}).\n{reply}")
