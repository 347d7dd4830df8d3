"""A student's own sheet again, with their answers, their marks and what went wrong."""

from collections.abc import Sequence
from fractions import Fraction

from markupsafe import Markup

from perceptron.language import cited, labelled, sentences, tr
from perceptron.lesson.explain.markup import Content, tag
from perceptron.lesson.questions.layout import laid_out
from perceptron.lesson.questions.question import ChoicePart, Part, Question
from perceptron.publish.homework import paper
from perceptron.publish.homework.sheets import Sheet
from perceptron.publish.marking.gradebook import Marks, total, written
from perceptron.publish.marking.scoring import Marked, choice_in

_SIGNS = {"right": "✓", "followed": "(✓)"}


def feedback(title: str, sheet: Sheet, answers: Sequence[Marked], marks: Marks) -> str:
    marks, worth = marks[: len(answers)], total([each.question.marks for each in answers])
    comments = map(_comments, answers, marks)
    waiting = tag("small", tr("Some questions are not marked yet.")) if None in marks else None
    said = tag("p", labelled(tr("Total"), _out_of(total(marks), worth)), " ", waiting)
    body = tag("header", said), paper.printed(title, sheet, lambda *_: next(comments))
    return paper.document(title, tag("main", body, class_="pc-marked"), whole_font=False)


def _comments(answer: Marked, marks: Fraction | None) -> Content:
    question = answer.question

    def box(at: int, part: Part) -> Content:
        state, typed, key = answer.states[at], answer.typed[at], answer.keys[at].key
        if state == "open":
            return quotation(question, typed)
        if isinstance(part, ChoicePart) and part.written:
            chosen = choice_in(part, typed)
            typed, key = typed if chosen is None else part.written[chosen], part.written[part.right]
        has_key = state not in _SIGNS and not question.conditions
        own = tag("bdi", typed or "–"), " ", _SIGNS.get(state, "✗")
        return tag("span", own, data_state=state), [" ", tag("b", key)] if has_key else None

    said = []
    for at, hint in answer.slips:
        where = tr("There is a slip at {blank}.", blank=cited(answer.keys[at].label))
        said += [where, hint] if question.follow else [hint]
    if "followed" in answer.states:
        said.append(tr("(✓) follows from your own numbers, and earns its marks."))
    if "unread" in answer.states:
        said.append(tr("Some of what you wrote could not be read as an answer."))
    earned = tr("Not marked yet") if marks is None else _out_of(marks, question.marks)
    solution = set(answer.states) != {"right"} and question.solution
    return (
        laid_out(question, box),
        tag("p", tag("strong", earned), " ", sentences(*said), class_="pc-comment"),
        tag("details", tag("summary", tr("Worked solution")), solution) if solution else None,
    )


def quotation(question: Question, typed: str) -> Markup:
    """A program is only ever text here. Nothing runs it, or even parses it."""
    if question.starter and typed:
        return tag("blockquote", tag("pre", tag("code", typed)), dir="ltr")
    return tag("blockquote", typed or "–", dir="auto")


def _out_of(marks: Fraction | None, worth: Fraction | None) -> str:
    return tr("{marks} out of {worth}", marks=written(marks) or "0", worth=written(worth))
