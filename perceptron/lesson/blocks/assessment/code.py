from collections.abc import Sequence
from typing import Self
from zlib import crc32

from pydantic import Field

from perceptron.experiment.results import Results
from perceptron.lab.picture.live import as_json, button, live, status
from perceptron.language import tr
from perceptron.lesson.blocks.assessment.assessment import Assessment, folded
from perceptron.lesson.blocks.block import OneOf
from perceptron.lesson.explain.markup import Content, tag
from perceptron.lesson.programs.statement import starter, statement
from perceptron.lesson.programs.task import Task, check_function, shows_its_own, task_of, task_spec
from perceptron.lesson.programs.trial import Function
from perceptron.lesson.questions.checksums import checksum
from perceptron.lesson.questions.layout import control
from perceptron.lesson.questions.question import OpenPart, Question
from perceptron.read.spec.scalars import Text


class Code(Assessment):
    """The student writes a function in Python, and Run checks it against the engine."""

    shorthand = "write"

    write: OneOf[Function] = Field("predict", description="Which function, of this model and rule.")
    solution: Text = Field("", description="Your own program, shown and never run.")

    _is_secret: bool = False  # its page hides answers, which the lesson's numbers could give away
    _place: int = 0  # among its page's blocks that ask for the same

    def among(self, others: Sequence[Assessment], above: object) -> Self:
        placed = super().among(others, above)
        placed._is_secret = any(each.hides_answers for each in others)
        alike = [it for it in others if isinstance(it, Code) and it._name == self._name]
        placed._place = next(at for at, each in enumerate(alike) if each is self)
        return placed

    @property
    def _name(self) -> str:
        """No wording has a part in it, so that a student's code outlasts the teacher's edits."""
        return f"{crc32(f'code {self.write} {self.of} {self._place}'.encode()):08x}"

    def check(self, results: Results) -> None:
        check_function(self.write, results)

    def task(self, results: Results) -> Task:
        is_own = shows_its_own(results) and not self._is_secret
        return task_of(self.write, task_spec(self.write, results, is_own=is_own), is_own)

    def questions(self, results: Results, sheet: str | None = None) -> list[Question]:
        task, program = self.task(results), self.solution.strip("\n")
        box = OpenPart(tr("Code"), starter(task))
        solution = tag("pre", tag("code", program)) if program else None
        return [Question("code", statement(task), [box], lambda: solution, marks=self.marks)]

    def warning(self) -> str:
        return tr("Delete your code, and start again?")

    def boxes(self, question: Question, results: Results) -> Content:
        task, name = self.task(results), self._name
        box = tag("div", control(question, question.parts[0], name))
        saved = {"data_question" if self.answers else "data_unmarked": name}
        keys = tr("Tab indents, Esc and then Tab leaves the box, and Ctrl+Enter runs it.")
        run = button("run", tr("Run"), data_wakes="click")
        asked = {"function": self.write, "spec": task.spec, "is_own": task.is_own}
        running = live(
            "code",
            f"code-{name}",
            tag("pc-answer", box, **saved, data_checksum=checksum(question), data_wakes="focusin"),
            tag("div", run, tag("span", keys, class_="pc-aside"), class_="pc-run pc-needs-engine"),
            status(),
            tag("div", data_part="verdict"),
            class_="pc-program",
            data_task=as_json(asked | {"is_marked": self.answers}),
            data_overran="✗ " + tr("It ran for too long, so it was stopped. Does every loop end?"),
            data_crashed="✗ " + tr("Your code stopped Python. Run will start it again."),
        )
        return running, folded(question.solution) if self.answers else None
