"""Who is in the class, and which questions each was set."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

from markupsafe import Markup

from perceptron.faults import Refusal, quoted
from perceptron.lesson.blocks.assessment.assessment import Assessment
from perceptron.lesson.blocks.assessment.question import Question
from perceptron.lesson.explain.markup import as_cell
from perceptron.lesson.page.page_items import Placed
from perceptron.lesson.questions.checksums import checksum, combined, of_givens
from perceptron.publish.homework.roster import Student, id_in, text_in
from perceptron.publish.homework.sheets import Homework, Problem, Sheet
from perceptron.read.data.words import words_of

Paper = Literal["own", "page"] | int
"""A student's own sheet, the lesson's page, or the sheet with that number."""


class Unmarkable(ValueError):
    """Why one file or row cannot be marked. The others still can."""


@dataclass(frozen=True)
class Submission:
    file: Path
    line: int
    student: Student
    paper: Paper
    problems: Sequence[Problem]
    typed: Sequence[Sequence[str]]  # for each question, the text of each blank
    is_file: bool = False  # which is handed in even when it is empty, as a row is not

    @property
    def is_empty(self) -> bool:
        return not any(map(any, self.typed))

    @property
    def checksum(self) -> str:
        questions, givens = checksums(self.paper, self.problems)
        return combined(questions, " ".join(givens))


def checksums(paper: Paper, problems: Sequence[Problem]) -> tuple[list[str], list[str]]:
    """Of each question, and of the givens that a page states apart from them."""
    if paper != "page":
        return [each.checksum for each in problems], []
    givens = [of_givens(each.givens) for each in problems if each.givens]
    return [checksum(each.question) for each in problems], givens


class Papers:
    """Without a roster, students are whoever they say that they are."""

    def __init__(self, homework: Homework, roster: Sequence[Student]) -> None:
        self.homework, self.roster = homework, roster
        try:
            self.specimen, self.has_sheets = homework.specimen(), True
        except Refusal:  # No sheet could state all that a question needs, but its page can.
            self.specimen, self.has_sheets = Sheet(1, None, self.page), False
        self.checksum = homework.checksum(self.specimen)
        others = [(Student("", it).identity, each) for each in roster for it in each.other_ids]
        owners = Counter(id_ for id_, _ in set(others))
        self._ids = {id_: each for id_, each in others if owners[id_] == 1}
        self._ids |= {Student("", each.id or each.name).identity: each for each in roster}
        self._names = defaultdict[str, set[Student]](set)
        for student in roster:
            for spelling in _spellings(student.name):
                self._names[spelling].add(student)
        self._own = cache(lambda student: homework.for_students([student])[0].problems)
        self._numbered: list[Sequence[Problem]] = []

    def with_id(self, text: str) -> Student | None:
        return self._ids.get(Student("", text).identity) if text else None

    def named(self, name: str) -> set[Student]:
        return {each for spelling in _spellings(name) for each in self._names.get(spelling, ())}

    def student(self, name: str, id_: str) -> Student:
        if not (name or id_):
            raise Unmarkable("It has neither a name nor an id.")
        claimed = Student(name or id_, id_)
        if not self.roster:
            # They must be the same student when marks.csv is read again.
            again = Student(text_in(as_cell(claimed.name)), id_in(text_in(as_cell(id_))))
            if again != claimed or "E+" in id_:
                raise Unmarkable(f"{quoted(claimed)} cannot be a name and an id in marks.csv.")
            return claimed
        if not (name or self.with_id(id_)):  # a column of ids may hold a name
            name, id_ = id_, ""
        named = self.named(name)
        if found := self.with_id(id_ or name):
            if named and found not in named and id_:
                raise Unmarkable(f"{quoted(name)} has given the id of {quoted(found.name)}.")
            return found
        named = {each for each in named if not (id_ and each.id)}
        if len(named) > 1:
            raise Unmarkable(f"Several students are called {quoted(name)}. Add the id.")
        if not named:
            raise Unmarkable(f"{quoted(Student(name, id_))} is not in the roster.")
        return named.pop()

    def problems(self, student: Student, paper: Paper) -> Sequence[Problem]:
        if paper == "page":
            return self.page
        if not self.has_sheets:
            raise Unmarkable("It answers a sheet, and this spec gives none. Has it changed?")
        if paper == "own":
            return self._own(student)
        if paper > len(self._numbered):  # each follows from those before it, so draw ahead
            try:
                sheets = self.homework.numbered(2 * paper, exactly=True)
            except Refusal:  # the lesson has fewer
                sheets = self.homework.numbered(2 * paper, exactly=False)
            self._numbered = [each.problems for each in sheets]
        if not 0 < paper <= len(self._numbered):
            raise Unmarkable(f"There is no sheet {paper}.")
        return self._numbered[paper - 1]

    @cached_property
    def page(self) -> list[Problem]:
        experiment, found = self.homework.experiment, []
        for item in experiment.page()[0]:
            if isinstance(item, Placed) and isinstance(block := item.block, Assessment):
                subject = block.subject(experiment.results)
                givens = block.page_givens(subject) if isinstance(block, Question) else Markup()
                found += [Problem(each, givens) for each in block.questions(subject)]
        return found


def _spellings(name: str) -> set[str]:
    """What "Okafor, Ada" shares with "Ada Okafor", and "李 伟" with "李伟"."""
    words = words_of(name)
    return {" ".join(sorted(words)), "".join(words)} - {""}
