"""What an export did, as lines for the instructor to read."""

from dataclasses import dataclass
from pathlib import Path

from autograder.errors import printable

MOST_NAMED = 20  # of those who only handed in nothing; everyone who needs a decision is listed


@dataclass(frozen=True)
class ExportSummary:
    """The tuples hold one phrase for each student."""

    output: Path
    lms: str
    column: str
    filled: int
    scaled: bool = True
    changed: tuple[str, ...] = ()
    by_name: tuple[str, ...] = ()
    needs_review: tuple[str, ...] = ()
    pending: tuple[str, ...] = ()
    ungradable: tuple[str, ...] = ()
    protected: tuple[str, ...] = ()
    unmatched: tuple[str, ...] = ()
    no_work: tuple[str, ...] = ()

    def lines(self) -> list[str]:
        grades = "1 grade" if self.filled == 1 else f"{self.filled} grades"
        lines = [f"Wrote {grades} in {self.column!r} to {self.output}, to upload to {self.lms}."]
        if not self.scaled:
            lines.append("The file gives no points for that column, so the scores are not scaled.")
        groups = {
            "Not written, as no single row is theirs": self.unmatched,
            "Left as they were until you run `fitline grade`": self.pending,
            "Left as they were until reviewed": self.needs_review,
            "Left as they were, as the work is ungradable": self.ungradable,
            f"Left as they were in {self.lms}": self.protected,
            "Left as they were, with no work matched": self.no_work,
            "Written over a different grade": self.changed,
            "Matched by name, not by id": self.by_name,
        }
        for title, students in groups.items():
            routine = students is self.no_work or students is self.by_name
            shown = students[:MOST_NAMED] if routine else students
            if students:
                lines += [f"{title} ({len(students)}):", *(f"  {student}" for student in shown)]
            if len(shown) < len(students):
                lines.append(f"  and {len(students) - len(shown)} more")
        return list(map(printable, lines))
