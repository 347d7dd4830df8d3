"""Sheets to print or to type in, their key, and a table for answers that come on paper."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from importlib.resources import files
from itertools import zip_longest

from markupsafe import Markup

from perceptron.language import current_language, labelled, tr
from perceptron.lesson.blocks.assessment.assessment import picture
from perceptron.lesson.explain.markup import Content, as_cell, html, tag
from perceptron.lesson.page.standalone import stylesheet
from perceptron.lesson.page.training_csv import as_csv
from perceptron.lesson.questions.layout import control, hand_in_button, laid_out, worth
from perceptron.lesson.questions.question import ChoicePart, NumberPart, Single
from perceptron.publish.homework.question_bank import accepted, decimal
from perceptron.publish.homework.sheets import Problem, Sheet

_META = '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
_BOM = "\N{BYTE ORDER MARK}"  # by which Excel knows UTF-8
_PICTURE = re.compile(r'<img src="(data:[^"]+)"')
_Below = Callable[[Problem, int], Content]  # what follows a statement, given the question's number


def handed_out(title: str, sheets: Sequence[Sheet], checksum: str) -> dict[str, bytes]:
    """Each student also gets a page to type in, which needs no other file."""
    keys = [printed(title, sheet, partial(_done, set()), is_key=True) for sheet in sheets]
    blank = [printed(title, sheet, partial(_to_do, sheet)) for sheet in sheets]
    texts = {
        "worksheets.html": document(title, blank),
        "answer-key.html": document(tr("{title}: answers", title=title), keys),
        "answers.csv": _empty_table(sheets, checksum),
    }
    names = file_names([str(sheet.student or sheet.number) for sheet in sheets])
    for name, sheet in zip(names, sheets, strict=True):
        page = _to_type_in(title, sheet), tag("script", _file("assets/answers.js"))
        texts[f"students/{name}"] = document(title, page, whole_font=False)
    return {name: text.encode() for name, text in texts.items()}


def _to_type_in(title: str, sheet: Sheet) -> Content:
    student = sheet.student

    def boxes(problem: Problem, number: int) -> Markup:
        # Browsers keep one store for all files, so what is typed is kept by whose sheet it is.
        whose, code = student.identity if student else sheet.number, problem.checksum
        key = f"sheet {title} {whose} {number} {code[-8:]}"
        return tag("pc-answer", _to_do(sheet, problem, number), data_key=key, data_checksum=code)

    button = hand_in_button(*("own", student.name, student.id) if student else [sheet.number])
    clear = tag("pc-clear", tag("button", tr("Clear my answers"), type="button"), hidden=True)
    return tag("main", printed(title, sheet, boxes), button, clear, class_="pc-typed")


def file_names(names: Sequence[str]) -> list[str]:
    """Of a page for each, which every system allows and tells apart."""
    taken: dict[str, str] = {}
    for name in names:
        stem = "-".join(re.findall(r"\w+", name))[:60] or "student"
        while stem.casefold() in taken or re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", stem):
            stem += f"-{len(taken) + 1}"
        taken[stem.casefold()] = f"{stem}.html"
    return list(taken.values())


def printed(title: str, sheet: Sheet, below: _Below, *, is_key: bool = False) -> Markup:
    if sheet.student:
        name = tag("p", str(sheet.student), dir="auto")
    else:
        title = tr("{title}: sheet {number}", title=title, number=sheet.number)
        name = tag("p", tr("Name:"), " ", tag("span", class_="pc-blank pc-long")) * (not is_key)
    heading = tag("h1", tr("{title}: answers", title=title) if is_key else title)

    each = [problem.question.marks for problem in sheet.problems]
    shows_marks = set(each) != {1}
    total = tag("span", labelled(tr("Total"), worth(sum(each, Fraction()))), class_="pc-marks")
    opening = total if shows_marks else None, None if is_key else sheet.instructions
    runs: list[tuple[Markup, int, list[Markup]]] = []  # givens, and the questions that follow them
    for number, problem in enumerate(sheet.problems, start=1):
        if not runs or problem.givens not in ("", runs[-1][0]):
            runs.append((problem.givens, number, []))
        question, item = problem.question, below(problem, number)
        marks = tag("span", worth(question.marks), class_="pc-marks") if shows_marks else None
        runs[-1][2].append(tag("li", marks, question.statement, item))
    body = [[givens, tag("ol", items, class_="pc-exercise", start=n)] for givens, n, items in runs]
    # A browser repeats a table's head on every page that the table runs over.
    head, rest = tag("tr", tag("td", heading, name)), tag("tr", tag("td", opening, body))
    pages = tag("table", tag("thead", head), tag("tbody", rest), class_="pc-pages", role="none")
    return tag("section", pages, class_="pc-sheet")


def _to_do(sheet: Sheet, problem: Problem, number: int) -> Content:
    question, name = problem.question, f"s{sheet.number}q{number}"
    boxes = laid_out(question, lambda at, part: control(question, part, f"{name}-{at}"))
    return picture(question, name), tag("div", boxes, class_="pc-room")


def _done(above: set[Markup], problem: Problem, number: int) -> Content:
    """Working that several questions share is under the first. `above` gathers it."""
    question = problem.question
    working = [each for each in question.find_shared() if each not in above], question.working
    above.update(question.find_shared())
    first, answers = question.parts[0], None
    if question.columns:
        answers = laid_out(question, lambda _, part: tag("b", part.key))
    elif isinstance(first, ChoicePart) and first.written and not question.parts[1:]:
        letter = f"{first.letters[first.right]}: " if first.letters else None
        answers = tag("p", tag("mark", letter, first.written[first.right]))
    elif not question.is_open:
        answers = tag("p", tag("mark", question.key))
    return answers, question.rubric and tag("p", question.rubric), working


def document(title: str, sheets: Content, *, whole_font: bool = True) -> str:
    style = stylesheet(whole_font=whole_font), tag("style", _file("publish/homework/paper.css"))
    body, pictures = _with_each_picture_once(html(sheets))
    head = Markup(_META), tag("title", title), style, pictures
    whole = tag("html", tag("head", head), tag("body", body), lang=current_language().code)
    return f"<!doctype html>{whole}"


@cache
def _file(path: str) -> Markup:
    return Markup((files("perceptron") / path).read_text(encoding="utf-8"))


def _with_each_picture_once(body: Markup) -> tuple[Markup, Markup | None]:
    """A photograph on 300 sheets would make too large a file, so a stylesheet repeats it."""
    numbers: dict[str, int] = {}

    def first_or_copy(found: re.Match[str]) -> str:
        is_copy, number = found[1] in numbers, numbers.setdefault(found[1], len(numbers))
        return f'<img data-picture="{number}"' if is_copy else found[0]

    short = _PICTURE.sub(first_or_copy, str(body))
    rules = (f'[data-picture="{n}"] {{ content: url("{url}"); }}' for url, n in numbers.items())
    return Markup(short), tag("style", map(Markup, rules)) if len(short) < len(body) else None


def key_csv(sheets: Sequence[Sheet]) -> str:
    """With a row for each blank."""
    whose = [tr("Name"), tr("ID")] if sheets[0].student else [tr("Sheet")]
    header = [*whose, tr("Question"), tr("Part"), tr("Answer"), tr("Tolerance"), tr("Note")]
    rows = (
        [*_whose(sheet), n, as_cell(part.label), *_answer(part), as_cell(it.question.rubric)]
        for sheet in sheets
        for n, it in enumerate(sheet.problems, start=1)
        for part in it.question.blanks
    )
    return _BOM + as_csv(header, rows)


def _answer(part: Single) -> list[str]:
    """With its tolerance."""
    if not isinstance(part, NumberPart):
        return [as_cell(part.key), ""]
    (key, _), *_ = accepted(part)
    numbers = key, max(part.unit / 2, decimal(part.tolerance))
    return [f"{each:f}".replace(".", current_language().decimal_mark) for each in numbers]


def _empty_table(sheets: Sequence[Sheet], checksum: str) -> str:
    """Its first blank's heading says which paper it is for, and each other's has its number."""
    blanks: list[str] = []
    for names in zip_longest(*map(_blank_names, sheets)):
        name = names[0] if len(set(names)) == 1 else tr("Answer")
        blanks.append(f"{name} [{len(blanks) + 1 if blanks else checksum}]")
    whose = ["Name", "ID"] if sheets[0].student else ["Sheet", "Name", "ID"]
    rows = (_whose(each) + [""] * (len(blanks) + 2 * (not each.student)) for each in sheets)
    return _BOM + as_csv([*whose, *blanks], rows)


def _blank_names(sheet: Sheet) -> list[str]:
    questions = enumerate((each.question for each in sheet.problems), start=1)
    return [f"{number}. {part.label}" for number, each in questions for part in each.blanks]


def _whose(sheet: Sheet) -> list[str]:
    student = sheet.student
    return [as_cell(student.name), as_cell(student.id)] if student else [str(sheet.number)]
