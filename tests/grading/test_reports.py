"""What the pages and CSV files say, and that a student's text stays text in them."""

import re
from html.parser import HTMLParser

import classroom
from autograder.judge.job import seed_for
from autograder.notebooks.release import load_masters
from classroom import hand_in, solved
from solutions.catalogue import exercise

LESSON = "02-mse"
SUMMED = "def mse(y_hat, y):\n    return np.sum((y_hat - y) ** 2)"
SCRIPT = "<script>alert(1)</script>"


def tags_in(path):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.extend([tag, *dict(attributes)])
    parser.feed(path.read_text("utf-8"))
    return set(found)


def test_feedback_names_the_mistake_and_gives_nothing_away(course):
    hand_in(course, "student-001", LESSON, solved(LESSON, mse=SUMMED, r_squared="pass"))
    classroom.grade(course)
    page = course.feedback("student-001", LESSON).read_text("utf-8")
    assert all(
        part in page
        for part in ("Sum not mean", "np.sum((y_hat - y) ** 2)", "expected", "Not answered")
    )
    for shown in (page, course.autograded("student-001", LESSON).read_text("utf-8")):
        assert "hidden" not in shown.lower()
        assert str(seed_for(course.secret, LESSON)) not in shown
        assert not [
            name
            for name in ("mse", "r_squared")
            if exercise(name).body.splitlines()[-1].strip() in shown
        ]
    assert not re.search(r"https?:|src=|<link", page)


def test_the_report_puts_trouble_first_and_counts_misconceptions(course):
    for number in range(1, 6):
        hand_in(
            course,
            f"student-{number:03}",
            LESSON,
            solved(LESSON, **{"mse": SUMMED} if number < 4 else {}),
        )
    hand_in(course, "student-006", LESSON, b"")
    classroom.grade(course)
    text = re.sub(r"<.*?>", "", (course.root / "report.html").read_text("utf-8"))
    order = [
        text.index(part)
        for part in ("1 could not be graded", "5 graded", "40% (2)", "3 × Sum not mean")
    ]
    assert order == sorted(order)
    fates = [row["fate"] for row in classroom.rows(course.root / "files.csv")]
    assert fates == ["graded"] * 5 + ["ungradable"]


def test_a_students_name_code_and_output_stay_text(course, tmp_path):
    [question] = load_masters(course)[LESSON].written
    code = (
        f"def mse(y_hat, y):  # {SCRIPT}\n    print('{SCRIPT}')\n"
        f"    raise type('=cmd', (Exception,), {{}})('`{SCRIPT}`;=1+1')"
    )
    student = "=1+1<img src=x onerror=alert(1)>"
    hand_in(
        course,
        student,
        LESSON,
        solved(LESSON, mse=code, **{question: SCRIPT}),
        "@SUM(1)<iframe>.ipynb",
    )
    hand_in(course, "+2", LESSON, b"", "-2+3<iframe>.ipynb")
    classroom.grade(course)  # before there is a roster, which would leave these two out
    roster = tmp_path / "roster.csv"
    roster.write_text(f"student_id,name\nstudent-002,=HYPERLINK(1){SCRIPT}\n")
    classroom.grade(course, "--roster", roster)
    for page in (
        course.root / "report.html",
        course.feedback(student, LESSON),
        course.feedback("+2", LESSON),
    ):
        assert not tags_in(page) & {"script", "img", "iframe", "onerror"}
    assert "&lt;script&gt;" in course.feedback(student, LESSON).read_text("utf-8")
    for name in ("grades.csv", "results.csv", "files.csv"):
        cells = [cell for row in classroom.rows(course.root / name) for cell in row.values()]
        assert f"'{student}" in cells
        assert not [cell for cell in cells if re.search(r"(^|;)\s*[=+\-@]", cell)]
