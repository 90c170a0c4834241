"""Going through every declaration, and through the wrong variants that it declares."""

from pathlib import Path

import pytest

import solutions
from fitline.checking.calls import Local
from solutions.variants import function_from, slips_of, source_with


def each(kind):
    """Runs a test on every declaration of one kind, told by its source so that none is imported."""
    folder = Path(solutions.exercises.__path__[0])
    names = [
        n for n in solutions.names() if f"= {kind}(" in (folder / f"{n}.py").read_text("utf-8")
    ]
    return pytest.mark.parametrize("name", names)


def own_variants(name):
    for slip in slips_of(name):
        if slip.where == name:
            sources = source_with(name, slip)
            assert sources, f"{slip.mistake.slug}: {slip.form} doesn't fit the reference's body"
            namespace = function_from(name, sources).__globals__
            yield slip, Local(name, namespace)
