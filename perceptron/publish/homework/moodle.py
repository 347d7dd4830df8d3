"""Moodle XML: a category for each question, which holds its variants."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence

from markupsafe import Markup

from perceptron.language import sentences, tr
from perceptron.lesson.explain.markup import Content, tag
from perceptron.lesson.questions.layout import laid_out, worth
from perceptron.lesson.questions.question import ChoicePart, NumberPart, Question, WordPart
from perceptron.lesson.questions.spellings import ways_to_write
from perceptron.publish.homework import question_bank as bank
from perceptron.publish.homework.question_bank import Blank, unstyled
from perceptron.publish.homework.sheets import Problem, Sheet

_PLACE = Markup("<gap>")


def moodle_xml(title: str, sheets: Sequence[Sheet]) -> bytes:
    def category(name: str) -> Markup:
        # A slash would start another category.
        names = (text.replace("/", "\N{DIVISION SLASH}") for text in (title, name))
        path = "/".join(["$course$", "top", *names])
        return tag("question", tag("category", _text(path)), type="category")

    items = []
    if said := bank.instructions(sheets):
        content = tag("name", _text(tr("Instructions"))), _html("questiontext", unstyled(said))
        items += [category(tr("Instructions")), tag("question", content, type="description")]
    for number, variants in enumerate(bank.variants(sheets), start=1):
        name, marks = tr("Question {number}", number=f"{number:02}"), variants[0].question.marks
        # A quiz gives 1 to any random question, until its teacher types what the category says.
        items.append(category(name if marks == 1 else f"{name} ({worth(marks)})"))
        items += [_question(bank.variant_name(number, n), it) for n, it in enumerate(variants, 1)]
    return bank.xml_file(tag("quiz", [["\n", item] for item in items], "\n"))


def _question(name: str, problem: Problem) -> Markup:
    question, text = problem.question, unstyled(bank.statement(problem))
    gaps = bank.blanks(question)
    if any(isinstance(gap.part, NumberPart) for gap in gaps):
        # Moodle reads 0,93 as 93 unless its own language has a decimal comma. A point is safe.
        how = tr(
            "Type numbers as in {example}: with a point, and no comma or fraction.", example="-0.25"
        )
        text += unstyled(tag("p", how))
    rest: Content = None
    if not gaps:
        kind, rest = "essay", _essay(question)
    elif len(gaps) == 1:
        kind, rest = _single(gaps[0])
    else:
        # A gap's weight is a whole number. Equal ones share out whatever mark the quiz gives.
        share = question.marks / len(gaps)
        weight = int(share) if share.denominator == 1 else 1
        # Only a gap may open with a brace, so the gaps go in last.
        text += unstyled(laid_out(question, lambda *_: _PLACE))
        first, *after = text.replace("{", "&#123;").split(_PLACE)
        filled = (f"{{{weight}:{_gap(gap)}}}{more}" for gap, more in zip(gaps, after, strict=True))
        kind, text = "cloze", first + "".join(filled)
    head = tag("name", _text(name)), _html("questiontext", text)
    solution = _html("generalfeedback", unstyled(bank.feedback(question)))
    grade = tag("defaultgrade", f"{bank.decimal(question.marks):f}")
    return tag("question", head, solution, grade, rest, type=kind)


def _essay(question: Question) -> Iterator[Markup]:
    marking = tag("p", sentences(f"{question.key}.", question.rubric))
    form = "monospaced" if question.starter else "editor" if question.is_open else "plain"
    yield tag("responsefieldlines", "15" if question.is_open else "5")
    yield _html("graderinfo", unstyled(question.solution if question.is_open else marking))
    yield tag("responseformat", form) + tag("responserequired", "1")
    if question.starter:
        yield tag("responsetemplate", _text(question.starter), format="plain_text")


def _answers(blank: Blank) -> Iterator[tuple[str, bool, str | None]]:
    """Each with whether it is right, and any hint. Moodle takes the first that fits."""
    if isinstance(part := blank.part, ChoicePart):
        hints = {wrong.key: hint for wrong, hint in blank.slips}
        yield from ((it, at == part.right, hints.get(it)) for at, it in enumerate(part.choices))
    elif isinstance(part, WordPart):  # where a bare * would be a wildcard
        yield from ((it.replace("*", r"\*"), True, None) for it in ways_to_write(part.key))
    else:
        for each, hint in [(part, None), *blank.slips]:
            assert isinstance(each, NumberPart)
            yield from ((f"{n:f}:{within:f}", not hint, hint) for n, within in bank.accepted(each))


def _single(blank: Blank) -> tuple[str, Content]:
    """Moodle's type for a question with one blank, and its answers."""
    part, answers = blank.part, []
    for at, (text, is_right, hint) in enumerate(_answers(blank)):
        content: Content = _text(text)
        if isinstance(part, NumberPart):
            content = list(map(tag, ("text", "tolerance"), text.split(":")))
        elif isinstance(part, ChoicePart):
            content = _with_files(unstyled((part.written or part.choices)[at]))
        feedback = _html("feedback", unstyled(hint))
        answers.append(tag("answer", content, feedback, fraction=100 * is_right, format="html"))
    if isinstance(part, WordPart):
        return "shortanswer", [tag("usecase", "0"), answers]
    if not isinstance(part, ChoicePart):
        return "numerical", answers
    numbering = tag("answernumbering", "ABCD" if part.letters else "none")
    order = tag("shuffleanswers", str(int(part.shuffles))), numbering
    return "multichoice", [tag("single", "true"), order, answers]


def _html(element: str, text: str) -> Markup:
    return tag(element, _with_files(text), format="html")


def _with_files(text: str) -> Content:
    # Moodle's editor would stack a formula's symbols, unless its style says that it is maths.
    text = re.sub(r'<math\b(?![^>]*display="block")', '<math style="display: inline math"', text)
    text, files = bank.with_files(text, "@@PLUGINFILE@@")
    return _text(text), [
        tag("file", b64encode(content).decode(), name=name, path="/", encoding="base64")
        for name, content in files.items()
    ]


def _text(text: str) -> Markup:
    return tag("text", bank.cdata(text))


def _gap(blank: Blank) -> str:
    is_word = isinstance(part := blank.part, WordPart)
    kind = "SHORTANSWER" if is_word else "NUMERICAL"
    kind = "MULTICHOICE" + "_S" * part.shuffles if isinstance(part, ChoicePart) else kind
    options = []
    for text, is_right, hint in _answers(blank):
        feedback = f"#{_in_gap(hint)}" if hint else ""
        options.append(("=" if is_right else "%0%") + _in_gap(text, is_html=not is_word) + feedback)
    return f"{kind}:{'~'.join(options)}"


def _in_gap(text: str, *, is_html: bool = True) -> str:
    """Moodle decodes a gap's entities once, and then shows what is left as HTML."""

    def entity(mark: re.Match[str]) -> str:
        start = "&amp;" if is_html and mark[0] in "&<>\\" else "&"
        return f"{start}#{ord(mark[0])};"

    return re.sub(r"[&<>\\{}~#]", entity, text)
