"""The faithful reading: whole cells, in order, for IPython itself to run."""

from itertools import groupby

from autograder.reading.program import Program
from autograder.reading.statements import Statement


def cells_up_to(program: Program, point: int) -> list[Statement]:
    """Each of the student's cells. Of the lesson's own experiments, those whose names they use."""
    cells = [list(steps) for _, steps in groupby(program.steps[:point], key=lambda s: s.start)]
    cut = point < len(program.steps) and program.steps[point].start < point
    used = set[str]().union(*(statement.uses for statement in program.theirs))
    kept = []
    for steps in reversed(cells):
        statements = [step.statement for step in steps]
        source = steps[0].cell.source
        if cut and steps is cells[-1]:  # the check is in the middle of this cell
            source = "\n".join(statement.text for statement in statements)
        sets = {name for s in statements for name in s.binds | s.alters}
        if sets & used or any(step.theirs for step in steps) or all(s.inert for s in statements):
            used.update(*(statement.uses for statement in statements))
            imports = frozenset[str]().union(*(statement.imports for statement in statements))
            magics = frozenset[str]().union(*(statement.magics for statement in statements))
            kept.append(Statement(source, frozenset(sets), imports=imports, magics=magics))
    return kept[::-1]
