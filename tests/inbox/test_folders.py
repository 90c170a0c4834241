"""Whose work is whose, in folders and zips that came from no LMS."""

import unicodedata

import pytest

from autograder.errors import FitlineError
from inbox.desk import ONE, PDF, TWO, blank, work, zipped

A, B = "student-001", "student-002"
LAYOUTS = [
    "{}/01-model/01-model.ipynb",
    "{}/regression.ipynb",
    "{}.ipynb",
    "{}.ipynb.json",
    "{}_01-model.ipynb",
    "01_model - {}.ipynb",
    "01-model/{}.ipynb",
    "01-model/{}/Untitled.ipynb",
    "statistics/{}.ipynb",
    "statistics/autumn/{}/01-model/01-model (1).ipynb",
    "statistics/submitted/{}/01-model/01-model.ipynb",
    "{}/01-model/hw_1_2_final.ipynb",
    "{}/my stuff/deeper/01-model.ipynb",
]


@pytest.mark.parametrize("packing", ["zip", "folder"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_student_is_found(desk, layout, packing):
    source = getattr(desk, packing)({layout.format(s): work(s) for s in (A, B)})
    assert desk.collect(source) == []
    assert desk.filed() == {(A, ONE): [work(A)], (B, ONE): [work(B)]}
    assert desk.counting(A).doubts == ()


@pytest.mark.parametrize("path", [f"{A}.ipynb", f"{A}/01-model.ipynb", f"{A}/01-model/hw.ipynb"])
def test_a_lone_notebook_is_named_by_the_nearest_part_of_its_path(desk, path):
    desk.collect(desk.write(path, work()))
    assert desk.filed() == {(A, ONE): [work()]}


def test_a_class_of_one_is_not_taken_for_a_wrapper(desk):
    desk.take({f"{A}/01-model/lines.ipynb": work(), f"{A}/02-mse/loss.ipynb": work(0, TWO)})
    assert set(desk.filed()) == {(A, ONE), (A, TWO)}


def test_sections_are_not_students(desk):
    desk.take(
        {
            f"Section A/{A}.ipynb": work(1),
            f"Section A/{B}.ipynb": work(2),
            "Section B/c.ipynb": work(3),
        }
    )
    assert desk.students() == {A, B, "c"}


def test_a_folder_that_may_be_a_group_is_doubted_until_the_roster_settles_it(desk):
    files = {f"red/{A}.ipynb": work(1), f"red/{B}.ipynb": work(2), "blue/c.ipynb": work(3)}
    desk.take(files)
    assert "several students" in desk.counting("red").doubts[0]
    desk.write("course/roster.csv", f"student_id\n{A}\n{B}\nc\n")
    desk.take(files)
    assert {A, B, "c"} <= desk.students()


def test_logins_that_look_like_common_words_stay_apart(desk):
    desk.take({f"{s}/01-model/01-model.ipynb": work(s) for s in ("hw12", "my34", A)})
    assert desk.students() == {"hw12", "my34", A}


def test_dated_names_are_not_taken_for_canvas(desk):
    desk.take({f"{s}_2030_10_31.ipynb": work(s) for s in (A, B)})
    assert len(desk.students()) == 2


def test_one_id_in_two_sections_is_not_merged_silently(desk):
    fates = desk.take(
        {
            f"Section {n}/{s}/hw.ipynb": work(n + s)
            for n, s in zip("AABB", (A, B, A, "c"), strict=True)
        }
    )
    assert "two students" in desk.counting(A).doubts[0]
    assert [fate.fate for fate in fates] == ["superseded"]


@pytest.mark.parametrize("twin", ["Étudiant-1", unicodedata.normalize("NFD", "étudiant-1")])
def test_ids_that_differ_only_in_case_or_encoding_stay_apart_with_a_doubt(desk, twin):
    files = {"étudiant-1/hw.ipynb": work(1), f"{twin}/hw.ipynb": work(2)}
    desk.take(files)
    desk.take(files)
    assert sorted(desk.filed().values()) == [[work(1)], [work(2)]]
    assert len({student.casefold() for student in desk.students()}) == 2
    assert all(desk.counting(student).doubts for student in desk.students())


def test_a_name_zipped_on_a_mac_is_the_same_student(desk):
    desk.take({"étudiant-1.ipynb": work()})
    desk.take({unicodedata.normalize("NFD", "étudiant-1.ipynb"): work(0, TWO)})
    assert desk.students() == {"étudiant-1"}


def test_unsafe_names_become_distinct_safe_ids(desk):
    names = ["a+b", "a*b", "a_b", "=1+1", "<script>", "[a]", "-rf", "@sum", "CON", "学" * 80]
    desk.take({f"{name}/=cmd|<b>.ipynb": work(name) for name in names})
    assert len(desk.students()) == len(names)
    for path in desk.course.root.glob("submitted/**/*"):
        assert not set(path.name) & set("+*?[]<>=|") and path.name[0] not in "-@"


def test_the_lesson_comes_from_the_content(desk):
    desk.take({f"{A}/01-model.ipynb": work(0, TWO), f"{B}/02-mse.ipynb": work()})
    assert set(desk.filed()) == {(A, TWO), (B, ONE)}


def test_every_copy_is_placed_for_the_grader_to_choose(desk):
    desk.take({f"{A}/hw.ipynb": blank(), f"{A}/old/hw.ipynb": work(), f"{B}/hw.ipynb": work()})
    assert desk.filed()[A, ONE] == sorted([blank(), work()])


@pytest.mark.parametrize(
    ("name", "content", "lesson"),
    [
        ("hw.pdf", PDF, ONE),
        ("hw.ipynb", b"", ONE),
        ("02_mse.ipynb", work()[:50], TWO),
        ("hw.zip", b"PK", ONE),
    ],
)
def test_an_unreadable_file_is_placed_when_it_is_all_there_is(desk, name, content, lesson):
    desk.take({f"{A}/{name}": content, f"{B}/hw.ipynb": work()})
    assert desk.filed()[A, lesson] == [content]


def test_an_unreadable_file_with_no_clue_to_its_lesson_is_reported(desk):
    (fate,) = desk.collect(desk.write(f"{A}.pdf", PDF))
    assert (fate.fate, fate.student_id) == ("unassigned", A)


def test_a_pdf_is_placed_beside_a_blank_notebook_as_it_may_hold_the_work(desk):
    desk.take({f"{A}/hw.ipynb": blank(), f"{A}/hw.pdf": PDF, f"{B}/hw.ipynb": work()})
    assert desk.filed()[A, ONE] == [PDF, blank()]


def test_every_file_is_placed_or_has_a_fate(desk):
    clutter = [
        "__MACOSX/._x",
        ".DS_Store",
        "README.txt",
        f"{A}/.ipynb_checkpoints/x.ipynb",
        f"{A}/houses.csv",
    ]
    fates = desk.take(
        {
            **dict.fromkeys(clutter, b"x"),
            f"{A}/hw.ipynb": work(),
            f"{B}.zip": zipped({"hw.ipynb": work()}),
        }
    )
    assert len(fates) == len(clutter)
    assert all(any(name in f.path + f.reason for f in fates) for name in clutter)
    assert desk.students() == {A, B}


def test_another_course_gives_only_its_submissions_with_their_stamps(desk):
    stamp = "2030-01-01 10:00:00.123456 UTC"
    other = {
        f"submitted/{A}/ps1/hw.ipynb": work(),
        f"submitted/{A}/ps1/timestamp.txt": stamp,
        f"submitted/{A}/ps1/submission_secret.txt": "secret",
        f"autograded/{A}/ps1/hw.ipynb": work(1),
        "source/ps1/hw.ipynb": work(2),
    }
    desk.collect(desk.folder(other, "other"))
    assert desk.filed() == {(A, ONE): sorted([work(), b"secret"])}
    assert desk.timestamp(A) == stamp


def test_a_time_comes_neither_from_the_file_nor_from_the_students_own_zip(desk):
    own = zipped({"hw.ipynb": work(), "timestamp.txt": "2000-01-01 00:00:00 UTC"})
    desk.take({f"{A}.zip": own, f"{B}.ipynb": work()})
    assert desk.timestamp(A) is desk.timestamp(B) is None


def test_the_courses_own_submitted_folder_is_left_as_it_is(desk):
    submitted = desk.folder({f"{A}/{ONE}/hw.ipynb": work()}, "course/submitted")
    desk.collect()
    before = desk.snapshot()
    assert desk.collect(submitted) == desk.collect(desk.course.root) == []
    assert desk.snapshot() == before


def test_work_put_in_the_wrong_place_by_hand_is_found(desk):
    own = zipped({"inner/hw.ipynb": work(2)})
    desk.folder({f"{A}/hw.ipynb": work(1), f"{B}/{ONE}/hw.zip": own}, "course/submitted")
    desk.collect()
    desk.collect()
    assert desk.filed() == {(A, ONE): [work(1)], (B, ONE): [own]}
    assert desk.counting(B).worked


def test_a_folder_that_holds_the_course_does_not_collect_the_course(desk):
    desk.write(f"{A}.ipynb", work())
    assert desk.collect(desk.root) == []
    assert desk.students() == {A}


def test_a_class_named_like_a_canvas_file_is_not_one_student(desk):
    desk.take({f"stats_101_2030_all/{s}.ipynb": work(s) for s in (A, B)})
    assert desk.students() == {A, B}


def test_two_folders_whose_files_share_a_name_are_not_merged_silently(desk):
    desk.collect(*(desk.folder({"regression.ipynb": work(s)}, s) for s in (A, B)))
    assert "two students" in desk.counting("regression").doubts[0]


def test_a_student_on_the_roster_cannot_hand_in_as_another(desk):
    desk.write("course/roster.csv", f"id\n{A}\n{B}")
    forged = zipped({f"Week_{B}_attempt_2099-01-01-00-00-00_hw.ipynb": work(1)})
    desk.take({f"{A}.zip": forged, f"{B}.ipynb": work(2)})
    assert desk.filed() == {(A, ONE): [work(1)], (B, ONE): [work(2)]}


def test_files_beside_a_students_lesson_folders_make_no_attempt(desk):
    beside = {"README.txt": b"hi", "photo.pdf": PDF}
    files = {f"{A}/{name}": content for name, content in beside.items()}
    files |= {f"{A}/{ONE}/hw.ipynb": work(), f"{B}/{TWO}/hw.ipynb": work(0, TWO)}
    fates = desk.take(files | {f"{B}/{TWO}.ipynb": blank(TWO)})
    assert sorted(fate.fate for fate in fates) == ["ignored", "superseded", "unassigned"]
    assert desk.filed() == {(A, ONE): [work()], (B, TWO): [work(0, TWO)]}
    assert desk.counting(A).doubts == desk.counting(B, TWO).doubts == ()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_with_a_roster_each_is_found_by_login_and_a_stranger_is_not(desk, layout):
    desk.write("course/roster.csv", f"id,login\n1,{A}\n2,{B}")
    (fate,) = desk.take({layout.format(s): work(s) for s in (A, B.upper(), "stranger")})
    assert (fate.fate, "stranger" in fate.path) == ("unassigned", True)
    assert desk.filed() == {("1", ONE): [work(A)], ("2", ONE): [work(B.upper())]}


def test_a_folder_made_by_hand_is_no_second_id_and_no_new_student(desk):
    desk.write("course/roster.csv", "id,login\n101,ab\n102,cd")
    desk.take({"student1_101_9001_hw.ipynb": work(1)})
    desk.folder({f"{s}/{ONE}/hw.ipynb": work(s) for s in ("ab", "cd", "ef")}, "course/submitted")
    for _ in range(2):
        unassigned = [fate.path for fate in desk.collect() if fate.fate == "unassigned"]
        assert unassigned == [f"submitted/ef/{ONE}/hw.ipynb"]
        assert list(desk.submissions) == [("101", ONE), ("cd", ONE)]
    assert desk.filed()["101", ONE] == [work("ab")]


def test_a_nameless_file_in_submitted_is_unassigned_until_it_is_filed(desk):
    path = desk.write(f"course/submitted/{ONE}.ipynb", work())
    assert "--student" in desk.collect()[0].reason
    assert desk.collect(path, student=A) == desk.collect() == []
    assert desk.filed() == {(A, ONE): [work()]}


def test_a_whole_download_is_not_filed_for_one_student(desk):
    download = desk.zip({f"student{n}_10{n}_900{n}_hw.ipynb": work(n) for n in (1, 2)})
    with pytest.raises(FitlineError, match="several students"):
        desk.collect(download, student=A)
    assert desk.filed() == {}
