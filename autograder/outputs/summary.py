"""Sums up a lesson's grades for the class report, keeping only what the page shows."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from statistics import median

from autograder.gradebook import Grade
from autograder.results import Answer

BANDS = 10


@dataclass
class Misconception:
    example: Answer  # the shortest answer that shows it
    students: list[str] = field(default_factory=list)


@dataclass
class LessonSummary:
    lesson: str
    grades: list[Grade] = field(default_factory=list)  # without their items
    verdicts: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    mistakes: dict[tuple[str, str], Misconception] = field(default_factory=dict)

    def add(self, grade: Grade) -> None:
        self.grades.append(replace(grade, items=()))
        for answer in (item.answer for item in grade.items if item.answer):
            self.verdicts[answer.exercise][answer.verdict] += 1
            if answer.verdict == "wrong":
                seen = self.mistakes.setdefault(
                    (answer.exercise, answer.mistake), Misconception(answer)
                )
                seen.students.append(grade.student_id)
                seen.example = min(seen.example, answer, key=lambda a: len(a.code))

    @property
    def scores(self) -> list[float]:
        return [grade.score for grade in self.grades if grade.score is not None]

    @property
    def median(self) -> float:
        return median(self.scores)

    @property
    def max_score(self) -> float:
        return self.grades[0].max_score

    @property
    def bands(self) -> list[int]:
        """How many scores fall in each tenth of the points. Full marks are in the last."""
        shares = (score / (self.max_score or 1) for score in self.scores)
        counts = Counter(max(0, min(BANDS - 1, int(share * BANDS + 1e-9))) for share in shares)
        return [counts[band] for band in range(BANDS)]

    @property
    def misconceptions(self) -> list[Misconception]:
        named = [seen for (_, slug), seen in self.mistakes.items() if slug]
        return sorted(named, key=lambda seen: -len(seen.students))

    @property
    def unnamed(self) -> int:
        return sum(len(seen.students) for (_, slug), seen in self.mistakes.items() if not slug)

    def with_status(self, status: str) -> list[Grade]:
        return [grade for grade in self.grades if grade.status == status]
