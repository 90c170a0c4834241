"""Manual marks, comments and the policy, as they reach grades.csv and the pages."""

import json
from contextlib import contextmanager

from nbgrader.api import Gradebook

import browser
import classroom
from autograder.notebooks.master import load_masters
from classroom import hand_in, solved

LESSON = "02-mse"
STUDENT = "student-001"
HALVED = "def mse(y_hat, y):\n    return np.mean((y_hat - y) ** 2) / 2"


@contextmanager
def gradebook(course):
    with Gradebook(f"sqlite:///{course.gradebook}", "fitline") as book:
        yield book
        book.db.commit()


def mark(course, cell, points):
    """What formgrader does when a score is typed in."""
    with gradebook(course) as book:
        grade = book.find_grade(cell, LESSON, LESSON, STUDENT)
        grade.manual_score, grade.needs_manual_grade = points, False


def standing(course):
    row = classroom.grade(course)[STUDENT]
    return row["status"], float(row["max_score"]) - float(row["score"])


def with_written_points(course, more=""):
    [question] = load_masters(course)[LESSON].written
    classroom.set_policy(course, f"{more}\n[lessons.{LESSON}]\npoints.{question} = 4\n")
    return question


def test_by_default_a_written_answer_needs_no_marking(course):
    [question] = load_masters(course)[LESSON].written
    hand_in(course, STUDENT, LESSON, solved(LESSON, **{question: "Because."}))
    assert standing(course) == ("graded", 0)
    with gradebook(course) as book:
        submission = book.find_submission(LESSON, STUDENT)
        assert (submission.score, submission.needs_manual_grade) == (submission.max_score, False)


def test_marks_and_comments_survive_a_regrade_and_a_changed_answer_is_flagged(course):
    question = with_written_points(course)
    hand_in(course, STUDENT, LESSON, solved(LESSON, **{question: "Because."}))
    assert standing(course) == ("needs_review", 4)
    mark(course, question, 3)
    with gradebook(course) as book:
        book.find_comment(question, LESSON, LESSON, STUDENT).manual_comment = "Say <why>."
    hand_in(course, STUDENT, LESSON, solved(LESSON, mse=HALVED, **{question: "Because."}))
    assert standing(course) == ("graded", 1 + 2)
    assert "Say &lt;why&gt;." in course.feedback(STUDENT, LESSON).read_text("utf-8")
    hand_in(course, STUDENT, LESSON, solved(LESSON, **{question: "Because of outliers."}))
    assert standing(course) == standing(course) == ("needs_review", 1)
    mark(course, question, 4)
    assert standing(course) == ("graded", 0)


def test_a_written_answer_is_found_without_its_label(course):
    question = with_written_points(course)
    notebook = solved(LESSON, **{question: "Big misses count more."})
    for cell in notebook["cells"]:
        cell.update(metadata={}, id="a")
    hand_in(course, STUDENT, LESSON, notebook)
    assert standing(course) == ("needs_review", 4)
    assert "Big misses count more." in course.feedback(STUDENT, LESSON).read_text("utf-8")


def test_a_doubt_stays_until_it_is_resolved(course):
    hand_in(course, STUDENT, LESSON, solved(LESSON))
    hand_in(course, STUDENT, LESSON, solved(LESSON, mse=HALVED), "older.ipynb")
    assert standing(course) == standing(course) == ("needs_review", 0)
    first, points = next(iter(load_masters(course)[LESSON].points.items()))
    assert f"enter a score for `{first}`" in classroom.grades(course)[STUDENT]["notes"]
    mark(course, f"check_{first}", points)
    assert standing(course) == ("graded", 0)


def test_a_new_policy_applies_without_running_anything_again(course):
    hand_in(course, STUDENT, LESSON, solved(LESSON, mse=HALVED))
    assert standing(course) == ("graded", 2)
    classroom.set_policy(course, f"[credit]\nextra-half = 0.75\n[lessons.{LESSON}]\npoints.mse = 4")
    assert "Ran 0 " in classroom.fitline("grade", course.root)
    assert standing(course) == ("graded", 1)
    with gradebook(course) as book:
        grade = book.find_grade("check_mse", LESSON, LESSON, STUDENT)
        assert (grade.score, grade.max_score) == (3, 4)


def test_the_late_penalty_also_applies_to_manual_marks(course):
    question = with_written_points(
        course, "timezone = 'Europe/Paris'\n[late]\npercent_per_day = 25"
    )
    classroom.set_policy(course, course.policy.read_text() + "due = '2030-01-31 12:00'\n")
    hand_in(course, STUDENT, LESSON, solved(LESSON, **{question: "Because."}))
    hand_in(course, STUDENT, LESSON, b"2030-01-31 11:30:00.000000 UTC", "timestamp.txt")
    classroom.grade(course)
    mark(course, question, 4)
    row = classroom.grade(course)[STUDENT]
    assert float(row["score"]) == 0.75 * float(row["max_score"])
    with gradebook(course) as book:
        assert book.find_submission(LESSON, STUDENT).late_submission_penalty == float(
            row["late_penalty"]
        )


def test_those_on_the_roster_who_handed_in_nothing_are_missing(course, tmp_path):
    roster = tmp_path / "class.csv"
    roster.write_text("student_id,name\nstudent-001,Student 1\nstudent-002,Student 2\n")
    hand_in(course, STUDENT, LESSON, solved(LESSON))
    row = classroom.grade(course, "--roster", roster)["student-002"]
    assert (row["assignment"], row["status"], row["score"]) == (LESSON, "missing", "")


def test_a_mark_given_in_formgrader_reaches_grades_csv(course):
    question = with_written_points(course)
    answer = "Outliers. <img src=x onerror='window.hacked = 1'> <script>window.hacked = 1</script>"
    hand_in(course, STUDENT, LESSON, solved(LESSON, mse=HALVED, **{question: answer}))
    classroom.grade(course)
    with gradebook(course) as book:
        submission = book.find_submission_notebook(LESSON, LESSON, STUDENT).id
    with browser.jupyterlab(course.root) as lab, browser.chromium() as page:
        # Formgrader doesn't start without MathJax, which it would fetch from the internet.
        mathjax = (
            "window.MathJax = {Hub: {Startup: {signal: {Interest() {}}}, Config() {}, Queue() {}}}"
        )
        page.route(
            lambda url: not url.startswith(lab.url), lambda route: route.fulfill(body=mathjax)
        )
        page.goto(f"{lab.url}/lab?token={lab.token}")
        page.goto(f"{lab.url}/formgrader/submissions/{submission}/")
        page.wait_for_function("document.getElementById('check_mse').placeholder === '0'")
        assert answer in page.inner_text("body")
        assert page.evaluate("window.hacked") is None
        with page.expect_response(
            lambda r: r.request.method == "PUT" and "/grade/" in r.url
        ) as saved:
            page.fill(f"input#{question}", "3")
            page.keyboard.press("Tab")
        assert json.loads(saved.value.text())["manual_score"] == 3
    assert "Ran 1 " in classroom.fitline("grade", course.root, "--force")
    assert standing(course) == ("graded", 1 + 2)
