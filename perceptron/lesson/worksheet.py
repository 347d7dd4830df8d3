"""Printable worksheets, each with numbers of its own, and their answer key."""

from pathlib import Path

from markupsafe import Markup

from perceptron.blocks.exercise import Exercise
from perceptron.lesson.page import Placed
from perceptron.lesson.report import checked
from perceptron.lesson.standalone import stylesheet
from perceptron.render.problems import Problem, problem
from perceptron.render.text import Content, tag
from perceptron.results.questions import questions

_USUAL_QUESTIONS = 4


def worksheets(file: Path, count: int, seed: int = 0) -> dict[str, str]:
    """Two files: every sheet, one to a page, and every answer. They follow the page's exercise."""
    experiment = checked(file)
    blocks = [item.block for item in experiment.page()[0] if isinstance(item, Placed)]
    exercise = next((block for block in blocks if isinstance(block, Exercise)), Exercise())
    results = exercise.subject(experiment.results)
    length = exercise.count or max(_USUAL_QUESTIONS, len(exercise.ask))
    sheets, keys = [], []
    for number in range(1, count + 1):
        asked = questions(results, exercise.ask, length, f"{seed} {number}", fresh=True)
        problems, title = [problem(q) for q in asked], f"{experiment.title}: sheet {number}"
        name = tag("p", "Name: ", tag("span", class_="pc-blank pc-long"))
        sheets.append(_sheet(title, name, [_to_do(each) for each in problems]))
        keys.append(_sheet(f"{title}, answers", None, [_done(each) for each in problems]))
    return {
        "worksheets.html": _document(experiment.title, sheets),
        "answer-key.html": _document(f"{experiment.title}: answers", keys),
    }


def _to_do(posed: Problem) -> Content:
    blanks = [[answer.name, tag("span", class_="pc-blank")] for answer in posed.answers]
    return posed.statement, tag("p", blanks, class_="pc-room")


def _done(posed: Problem) -> Content:
    return (
        posed.statement,
        tag("p", tag("mark", ", ".join(map(str, posed.answers)))),
        posed.solution,
    )


def _sheet(title: str, opening: Content, items: list[Content]) -> Markup:
    numbered = tag("ol", [tag("li", item) for item in items], class_="pc-exercise")
    return tag("section", tag("h1", title), opening, numbered, class_="pc-sheet")


def _document(title: str, sheets: list[Markup]) -> str:
    head = Markup('<meta charset="utf-8">'), tag("title", title), stylesheet(with_font=True)
    return f"<!doctype html>{tag('html', tag('head', head), tag('body', sheets), lang='en')}"
