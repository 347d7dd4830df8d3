"""A question's blanks: where they stand on a page, a sheet or a quiz, and what answers.js reads."""

import json
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import count

from markupsafe import Markup

from perceptron.language import current_language, tr, tr_plural
from perceptron.lesson.explain.markup import Column, Content, Row, html, table, tag
from perceptron.lesson.explain.numbers import joined, show
from perceptron.lesson.questions.question import ChoicePart, ListPart, NumberPart, Part, Question

_FEWEST_LINES, _MOST_LINES = 4, 24  # of room to write
_LINES_TO_ADD = 8  # to a program's starter
_SPACE = Markup(" ")
_AS_TYPED = {"spellcheck": "false", "autocapitalize": "off", "autocorrect": "off", "wrap": "off"}


def laid_out(
    question: Question, box: Callable[[int, Part], Content], *, whole_lists: bool = False
) -> Content:
    """Each label with its boxes, or a grid of them. `box` is given each blank and its number."""
    parts, numbers = question.parts, count()

    def boxes(part: Part) -> Content:
        if not isinstance(part, ListPart) or (whole_lists and not part.width):
            return box(next(numbers), part)
        cells = [html(box(next(numbers), each)) for each in part.blanks]
        if not part.width:
            return "( ", html(f" {current_language().list_mark} ").join(cells), " )"
        rows = [_SPACE.join(cells[at:][: part.width]) for at in range(0, len(cells), part.width)]
        return tag("span", Markup("<br>").join(rows), class_="pc-matrix")

    def field(part: Part) -> Markup:
        is_block = question.is_open or (isinstance(part, ChoicePart) and part.written)
        is_equation = isinstance(part, NumberPart | ListPart)
        prompt = f"{part.label} =" if is_equation else tr("{label}:", label=part.label)
        label = None if is_block and len(parts) == 1 else [prompt, " "]
        return tag("span", label, boxes(part), class_="pc-field")

    if width := len(question.columns):
        cells, heads = list(map(boxes, parts)), map(Column, [tr("Step"), *question.columns])
        rows = (Row([str(n + 1), *cells[n * width :][:width]]) for n in range(len(cells) // width))
        return table(tr("Your answers"), list(heads), rows)
    return tag("p", _SPACE.join(map(field, parts)), class_="pc-fields")


def control(
    question: Question, part: Part, name: str, *, menus: bool = False, **attributes: object
) -> Markup:
    """What a student types in or chooses from. No other in its document may have the `name`."""
    attributes["aria_label"] = part.label
    if isinstance(part, ChoicePart) and (part.written or not menus):
        return tag("pc-choices", _radio_buttons(part, name), role="radiogroup", **attributes)
    attributes["autocomplete"] = "off"
    if isinstance(part, ChoicePart):
        options = [tag("option", text, value=index) for index, text in enumerate(part.choices)]
        return tag("select", tag("option", tr("Choose…"), value=""), options, **attributes)
    if question.starter:
        lines = len(question.starter.splitlines()) + _LINES_TO_ADD
        attributes |= _AS_TYPED
        return tag("textarea", question.starter, rows=lines, class_="pc-code", **attributes)
    if question.is_open:
        lines = min(_FEWEST_LINES + 2 * int(question.marks), _MOST_LINES)
        return tag("textarea", rows=lines, **attributes)
    if isinstance(part, ListPart):
        attributes |= {"placeholder": f"({joined(['…', '…'])})", "data_list": True}
    elif not isinstance(part, NumberPart):
        attributes["data_word"] = True
    return tag("input", type="text", **attributes)


def _radio_buttons(part: ChoicePart, name: str) -> Iterator[Content]:
    for index, words in enumerate(part.written or part.choices):
        button = tag("input", type="radio", name=name, value=index, autocomplete="off")
        lettered = [tag("b", part.letters[index]), " "] if part.letters else None
        yield tag("label", button, " ", lettered, tag("span", words)), " "


def worth(marks: Fraction) -> str:
    """Such as "4 marks"."""
    shown = show(marks)
    amount = int(shown.value) if shown.value.denominator == 1 else 2  # a fraction is plural
    return tr_plural("{marks} mark", "{marks} marks", amount, marks=shown.text)


def hand_in_button(sheet: str | int, name: str = "", id_: str = "") -> Markup:
    """answers.js saves the page's answers as a file. Without a `name`, the student types theirs."""
    whose = [tag("input", type="hidden", value=each) for each in (name, id_)]
    if not name:
        box = partial(tag, "input", type="text", maxlength=200, autocomplete="off")
        labels = {tr("Name"): box(required=True, pattern=r".*\S.*"), tr("ID"): box(size=10)}
        whose = [tag("label", label, " ", field) for label, field in labels.items()]
    said = {
        "data_done": tr("Your answers are saved as a file. Send it to your teacher."),
        "data_empty": tr("Blanks still empty: {count}.", count="#"),
    }
    button = tag("button", tr("Hand in"), type="button")
    return tag("pc-hand-in", whose, button, tag("output"), data_sheet=sheet, hidden=True, **said)


def marking_data(question: Question) -> dict[str, str | None]:
    slips = [(hint, {at: answer_data(wrong[at]) for at in wrong}) for hint, wrong in question.slips]
    conditions = [
        {"hint": each.hint, "coefficients": list(map(float, each.coefficients))}
        | {"above" if each.strict else "least": float(each.bound)}
        for each in question.conditions
    ]
    return {"data_slips": _json(slips), "data_conditions": _json(conditions)}


def answer_data(part: Part) -> str:
    """A number, with any tolerance and roundings after it. Semicolons divide those of a list."""
    if isinstance(part, ChoicePart):
        return str(part.right)
    if isinstance(part, ListPart):
        return ";".join(map(answer_data, part.items))
    if not isinstance(part, NumberPart):
        return part.key
    leeway = [part.tolerance, *map(float, part.roundings)] if part.roundings else []
    return " ".join(repr(each).removesuffix(".0") for each in (float(part.value), *leeway))


def _json(value: object) -> str | None:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")) if value else None
