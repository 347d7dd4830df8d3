"""marks.csv, which the teacher may write in. A mark there that is not ours is theirs, and stays."""

import json
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from operator import itemgetter
from pathlib import Path

from perceptron.faults import Note, quoted
from perceptron.language import current_language
from perceptron.lesson.explain.markup import as_cell
from perceptron.lesson.page.training_csv import as_csv
from perceptron.lesson.questions.checksums import agree
from perceptron.lesson.questions.spellings import readings
from perceptron.publish.homework.paper import file_names
from perceptron.publish.homework.roster import Student, id_in, rows_of, text_in
from perceptron.publish.marking.papers import Papers, Submission
from perceptron.read.data.table import refusal
from perceptron.read.data.words import cleaned

MARKS = "marks.csv"
RECORD = ".marks.json"  # of what we wrote in it, and of the answers, which each run marks again

Marks = list[Fraction | None]


def written(marks: Fraction | None) -> str:
    text = "" if marks is None else f"{float(marks):.3f}".rstrip("0").rstrip(".")
    return text.replace(".", current_language().decimal_mark)


def total(marks: Sequence[Fraction | None]) -> Fraction | None:
    given = [each for each in marks if each is not None]
    return sum(given, Fraction()) if given else None


class Gradebook:
    def __init__(self, folder: Path, papers: Papers) -> None:
        self.file, self.papers = folder / MARKS, papers
        self.worth = [each.question.marks for each in papers.specimen.problems]
        self.headings = [f"Question {number + 1}" for number in range(len(self.worth))]
        self.students = {each.identity: each for each in papers.roster}
        self.notes: list[Note] = []
        self.submissions: dict[str, Submission] = {}  # these four are by a student's identity
        self._ours: dict[str, list[str]] = {}
        self._teachers: dict[str, dict[int, Fraction]] = {}
        self._remarks: dict[str, dict[str, str]] = {}  # in columns that the teacher added
        if self.file.exists():
            self._read(folder / RECORD)

    @cached_property
    def feedback_files(self) -> dict[Student, str]:
        """Ask once every student is known."""
        names = file_names(list(map(str, self.students.values())))
        return dict(zip(self.students.values(), map("feedback/{}".format, names), strict=True))

    def take(self, new: Submission) -> None:
        """In place of any that the student handed in before."""
        old = self.submissions.get(identity := new.student.identity, new)
        if old.typed != new.typed:
            cause = f"These answers of {quoted(new.student)} replace those that were marked before."
            self.notes.append(Note(new.file, new.line, cause))
        for at in self._teachers.get(identity, ()):
            if old.typed[at:][:1] != new.typed[at:][:1]:
                cause = f"{quoted(new.student)} has changed answer {at + 1} since you marked it."
                self.notes.append(Note(new.file, new.line, f"{cause} Read it again."))
        self.submissions[identity] = new

    def enter(self, student: Student, marks: Marks) -> None:
        self._ours[student.identity] = list(map(written, marks))

    def marks(self, student: Student) -> Marks:
        ours = dict(enumerate(map(_number, self._ours.get(student.identity, ()))))
        given = ours | self._teachers.get(student.identity, {})
        return list(map(given.get, range(len(self.worth))))

    def total(self, student: Student) -> str:
        return written(total(self.marks(student)))

    def files(self, title: str) -> dict[str, bytes]:
        students = self.students.values()
        added = list(dict.fromkeys(name for each in self._remarks.values() for name in each))
        rows = [
            [*_whose(each), *map(written, self.marks(each)), self.total(each)]
            + [self._remarks.get(each.identity, {}).get(name, "") for name in added]
            for each in students
        ]
        marks = as_csv(["Name", "ID", *self.headings, "Total", *added], rows)
        # Canvas takes no other headings. It tries each kind of id in turn, and then the name.
        header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title]
        rows = [["Points Possible", "", "", "", "", written(total(self.worth))]]
        for each in filter(self.total, students):  # an empty cell would wipe a grade out
            name, id_ = _whose(each)
            rows.append([name, id_, id_, id_, "", self.total(each)])
        record = {
            "format": 1,
            "paper": self.papers.checksum,
            "marks": self._ours,
            "totals": {each.identity: self.total(each) for each in students},
            "answers": {k: [it.paper, it.checksum, it.typed] for k, it in self.submissions.items()},
        }
        return {
            MARKS: marks.encode("utf-8-sig"),
            RECORD: json.dumps(record).encode(),
            "canvas.csv": as_csv(header, rows).encode(),
        }

    def _read(self, record_file: Path) -> None:
        try:
            record = json.loads(record_file.read_bytes())
            paper, ours, totals, answers = itemgetter("paper", "marks", "totals", "answers")(record)
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            cause = f"Without {RECORD} beside it, your marks in this cannot be told from ours."
            raise refusal(self.file, 1, f"{cause} Choose another folder.") from None
        self._check_paper(paper, self.papers.checksum)
        (top, header), *rows = rows_of(self.file, cleaned)
        known = ["Name", "ID", *self.headings, "Total"]
        if lost := next((each for each in known if header.count(each) != 1), None):
            raise refusal(self.file, top, f"There must be one column headed {quoted(lost)}.")
        header = [each or f"Column {at + 1}" for at, each in enumerate(header)]
        for line, row in rows:
            cells = dict(zip(header, row, strict=True))
            student = Student(text_in(cells["Name"]), id_in(text_in(cells["ID"])))
            if (identity := student.identity) in self._teachers or "E+" in student.id:
                cause = "This row's student is in doubt. Give each one row, with their id in full."
                raise refusal(self.file, line, cause)
            student = self.students.setdefault(identity, student)
            if identity in ours:
                self._ours[identity], (paper, checksum, typed) = ours[identity], answers[identity]
                problems = self.papers.problems(student, paper)
                kept = Submission(self.file, line, student, paper, problems, typed)
                self._check_paper(checksum, kept.checksum)
                self.submissions[identity] = kept
            marks = [cells[heading] for heading in self.headings]
            self._teachers[identity] = self._own_marks(line, marks, self.marks(student))
            self._remarks[identity] = {k: v for k, v in cells.items() if v and k not in known}
            expected = [None, _number(totals.get(identity, "")), total(self.marks(student))]
            if _number(cells["Total"]) not in expected:
                cause = "Total is the sum of its row, so this one would be lost."
                raise refusal(self.file, line, f"{cause} Empty it, and change a question's mark.")

    def _check_paper(self, then: str, now: str) -> None:
        if not agree(then, now):
            cause = "These marks are for another paper: the spec or --seed has changed."
            raise refusal(self.file, 1, f"{cause} Put that back, or choose another folder.")

    def _own_marks(self, line: int, cells: Sequence[str], ours: Marks) -> dict[int, Fraction]:
        found = {}
        for at, cell in enumerate(cells):
            if not cell or ((mark := _number(cell)) is not None and mark == ours[at]):
                continue
            if mark is None or not 0 <= mark <= round(self.worth[at], 3):
                cause = f"{quoted(cell)} is not a mark from 0 to {written(self.worth[at])}"
                raise refusal(self.file, line, f"{cause}, for question {at + 1}.")
            found[at] = mark
            if ours[at] is not None:
                cause = f"Your {written(mark)} for question {at + 1} stays. Empty it to have ours."
                self.notes.append(Note(self.file, line, cause))
        return found


def _number(cell: str) -> Fraction | None:
    numbers = (number for [number] in readings(cell) if abs(number) < 10**9)
    return None if "%" in cell else next((round(Fraction(each), 3) for each in numbers), None)


def _whose(student: Student) -> list[str]:
    """A gradebook would not know an id with an apostrophe before it."""
    return [as_cell(student.name), student.id if student.id.isdecimal() else as_cell(student.id)]
