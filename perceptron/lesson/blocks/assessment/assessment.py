"""What the blocks that ask share: boxes to type in, and all that answers.js marks them by."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Annotated, Any, Self

from markupsafe import Markup
from pydantic import AfterValidator, Field

from perceptron.experiment.results import Results
from perceptron.language import current_language, tr
from perceptron.lesson.blocks.block import Block
from perceptron.lesson.blocks.output import Outputs, figure
from perceptron.lesson.explain.markup import Content, tag
from perceptron.lesson.questions import layout
from perceptron.lesson.questions.checksums import checksum
from perceptron.lesson.questions.format_1 import saved_as
from perceptron.lesson.questions.question import Part, Question
from perceptron.read.spec.scalars import Flag, Number

_MOST_MARKS = 1000


def _some_marks(marks: Fraction) -> Fraction:
    if not 0 < marks <= _MOST_MARKS:
        raise ValueError(f"Give a number above 0, and at most {_MOST_MARKS:,}.")
    return marks


class Assessment(Block):
    answers: Flag = Field(
        True, description="With `no`, no answer, solution, hint or marking data reaches the site."
    )
    marks: Annotated[Number, AfterValidator(_some_marks)] = Field(
        Fraction(1), description="What each question is worth, shared equally among its blanks."
    )

    _shows_marks: bool = False  # some question of its page is worth other than 1
    _has_note: bool = True  # that answers are not marked, which a page says once
    _asked: Sequence[str] = ()  # the `formulas` of its whole page
    _hidden: Sequence[str] = ()  # those of them whose answers the page hides

    @property
    def hides_answers(self) -> bool:
        return not self.answers

    @property
    def formulas(self) -> list[str]:
        """The paths and formulas whose values are the answers, where a teacher chose them."""
        return []

    def among(self, others: Sequence["Assessment"], above: object) -> Self:
        """As it stands on a page that asks all these, with that block `above` it."""
        placed = self.model_copy()
        placed._shows_marks = any(each.marks != 1 for each in others)
        placed._has_note = self is next((it for it in others[::-1] if it.hides_answers), None)
        placed._asked = [it for each in others for it in each.formulas]
        placed._hidden = [it for each in others if each.hides_answers for it in each.formulas]
        return placed

    def __repr_args__(self) -> Iterator[tuple[str | None, Any]]:
        """The cache knows a block by these, so they include what it knows of its page."""
        yield from (*super().__repr_args__(), *(self.__pydantic_private__ or {}).items())

    def questions(self, results: Results, sheet: str | None = None) -> list[Question]:
        """Those of the page or, given a seed, of one sheet. `results` come from `subject`."""
        raise NotImplementedError

    def warning(self) -> str | None:
        """What is asked before its answers are cleared, where much would be lost."""
        return None

    def boxes(self, question: Question, results: Results) -> Content:
        """All that follows its statement."""
        name, code = saved_as(question, results, marked=self.answers), checksum(question)
        is_judged = self.answers and not question.is_open

        def box(at: int, part: Part) -> Markup:
            answer = layout.answer_data(part) if is_judged and not question.conditions else None
            return layout.control(question, part, f"q{name}-{at}", menus=True, data_answer=answer)

        form = layout.laid_out(question, box, whole_lists=True)
        marking = layout.marking_data(question) if is_judged else {}
        marking["data_question" if is_judged else "data_unmarked"] = name
        answer = tag("pc-answer", form, tag("output") * is_judged, **marking, data_checksum=code)
        solution = folded(question.solution) if self.answers else None
        return picture(question, f"q{name}"), answer, solution

    def render(self, results: Results) -> Outputs:
        items: list[list[Content]] = []
        for each in self.questions(results):
            worth = tag("span", layout.worth(each.marks), class_="pc-marks") * self._shows_marks
            items.append([worth, each.statement, self.boxes(each, results)])
        if not self.answers:  # The script shows only the last button of a page.
            note = tr("This page does not mark your answers. They stay in this browser.")
            items[-1].append(tag("p", note, class_="pc-aside") if self._has_note else None)
            items[-1].append(layout.hand_in_button("page"))
        clear = tag("button", tr("Clear my answers"), type="button")
        items[-1].append(tag("pc-clear", clear, hidden=True, data_confirm=self.warning()))
        marking = {
            "data_right": tr("✓ Right!"),
            "data_wrong": tr("✗ Not yet. Try again."),
            "data_unread": tr("Type a number, such as 0.6 or 3/5."),
            "data_decimal_comma": current_language().decimal_mark == ",",
        }
        listed = [tag("li", item) for item in items]
        yield tag("ol", listed, class_="pc-exercise", **(marking if self.answers else {}))


def folded(solution: Markup) -> Markup:
    return solution and tag("details", tag("summary", tr("Worked solution")), solution)


def picture(question: Question, name: str) -> Markup | None:
    """`name` keeps its ids apart from those of other figures."""
    if not question.find_figure:
        return None
    chart, alt = question.find_figure()
    return figure(chart, "", alt).html(name)
