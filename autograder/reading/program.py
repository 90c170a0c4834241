"""Picks out the statements that one exercise needs. Nothing else in a notebook is ever run."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from autograder.reading.statements import Statement


class Program:
    """Statements in the order in which they run. `theirs` are the ones that the student wrote."""

    def __init__(self, statements: Sequence[Statement], theirs: Collection[Statement]) -> None:
        self.statements, self.theirs = statements, theirs
        self._binders: dict[str, list[Statement]] = defaultdict(list)
        self._users: dict[str, list[Statement]] = defaultdict(list)
        self._mutable = set[str]().union(
            *(s.shares if s.inert else s.shares | s.binds for s in statements)
        )
        for statement in statements:
            for name in statement.binds | statement.alters:
                self._binders[name].append(statement)
            for name in statement.uses:
                self._users[name].append(statement)

    def definitions(self, name: str) -> list[Statement]:
        """The student's own, leaving out a stub that they haven't touched."""
        return [
            s for s in self._binders[name] if s in self.theirs and name in s.binds and not s.stub
        ]

    def needed_by(
        self, name: str, lent: Collection[str] = (), thorough: bool = True
    ) -> list[Statement]:
        """What binds the names that it uses and, if `thorough`, what might change their values."""
        chosen: set[Statement] = set()
        seen: set[str] = set()
        waiting = [*self._binders[name], *(s for s in self.statements if s.wild)]
        while waiting:
            statement = waiting.pop()
            if statement in chosen:
                continue
            chosen.add(statement)
            for used in statement.uses - seen:
                seen.add(used)
                if used in lent:
                    chosen.update(s for s in self._binders[used] if s.inert)  # for the signature
                    continue
                waiting += self._binders[used]
                if thorough and used in self._mutable and used != name:
                    waiting += self._touching(used)
        return [statement for statement in self.statements if statement in chosen]

    def _touching(self, name: str) -> Iterable[Statement]:
        """The student's statements that can reach the name, directly or by calling a function."""
        names, seen = [name], {name}
        for reached in names:
            for statement in self._users[reached]:
                if statement.inert:
                    names += statement.binds - seen
                    seen |= statement.binds
                elif statement in self.theirs:
                    yield statement
