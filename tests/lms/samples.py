"""A class as each LMS gives it: an untidy download, and a gradebook with {} for each grade.

Student 1 is right, 2 has an earlier attempt or a blank copy and then half marks, 3 hands in a PDF,
4 is right but excused, 5 hands in nothing, and 6 is right, in a zip of their own.
"""

from dataclasses import dataclass

from inbox.desk import PDF, zipped

NAMES = ["Student 1", "Студент 2", "Student 3", "Student 4", "Student 5", "学生 6"]


@dataclass(frozen=True)
class Sample:
    prefix: str  # of a student's files
    ids: tuple[str, ...]  # that the six are filed under
    header: str
    row: str
    excused: tuple[str, str]  # the grade, and Moodle's "can be changed"
    encoding: str = "utf-8"
    earlier: str = ""  # the prefix of an earlier attempt

    def download(self, right, half, blank):
        def named(n, file, prefix=self.prefix):
            squashed = "".join(reversed(NAMES[n - 1].lower().split()))
            return prefix.format(n=n, name=NAMES[n - 1], squashed=squashed) + file

        own = {"work/01-model.ipynb": right, "work/.ipynb_checkpoints/01-model.ipynb": blank}
        return {
            named(1, "01-model (1).ipynb"): right,
            named(2, "Untitled.ipynb"): half,
            named(2, "01-model.ipynb", self.earlier or self.prefix): blank,
            named(3, "01-model.pdf"): PDF,
            named(4, "01-model.ipynb.json"): right,
            named(6, "work.zip"): zipped(own),
            "__MACOSX/._" + named(1, "01-model (1).ipynb"): b"\0\5",
            "index.html": b"<html>",
        }

    def gradebook(self, *grades):
        """With no grades, the file as the LMS exports it."""
        cells = [*(grades or ("", "", "3", "", "", ""))]
        cells[3] = self.excused[0]
        rows = (
            self.row.format(
                n=n, first=name.split()[0], grade=cell, open=self.excused[1] if n == 4 else "Yes"
            )
            for n, (name, cell) in enumerate(zip(NAMES, cells, strict=True), 1)
        )
        return "".join((self.header, *rows)).encode(self.encoding)


SAMPLES = {
    "Canvas": Sample(
        "{squashed}_410{n}_88000{n}_",
        tuple(f"410{n}" for n in range(1, 7)),
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),01 Model (8),Current Score\n"
        ",,,,,,Manual Posting,\n    Points Possible,,,,,5.00,20.00,(read only)\n",
        '"{n}, {first}",410{n},00{n},student-00{n},A,4.50,{grade},90.00\n',
        ("EX", ""),
    ),
    "Moodle": Sample(
        "{name}_1{n}_assignsubmission_file/",
        tuple(NAMES),
        'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade",'
        '"Grade can be changed","Last modified (grade)","Feedback comments"\n',
        '"Participant 1{n}","{first} {n}",student-00{n}@example.org,Submitted,{grade},20.00,'
        '{open},-,"Two\n""lines"""\n',
        ("", "No"),
        "utf-8-sig",
    ),
    "Blackboard": Sample(
        "Week_1_s{n}_attempt_2030-01-31-12-00-00_",
        tuple(f"s{n}" for n in range(1, 7)),
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t'
        '"Total [Total Pts: up to 20 Score] |70"\t"Week_1 [Total Pts: 20 Score] |71"\r\n',
        '"{n}"\t"{first}"\t"s{n}"\t"00{n}"\t"0.00"\t"{grade}"\r\n',
        ("Exempt", ""),
        "utf-16",
        earlier="Week_1_s{n}_attempt_2030-01-30-12-00-00_",
    ),
    "Brightspace": Sample(
        "50{n}-77 - {name} - Jan 31, 2030 926 PM/",
        tuple(f"50{n}" for n in range(1, 7)),
        "OrgDefinedId,Username,Last Name,First Name,"
        "Week 1 Points Grade <Numeric MaxPoints:20 Weight:10>,End-of-Line Indicator\r\n",
        "#00{n},#student-00{n},{n},{first},{grade},#\r\n",
        ("Exempt", ""),
        earlier="50{n}-77 - {name} - Jan 31, 2030 1026 AM/",
    ),
}
