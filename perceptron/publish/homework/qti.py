"""QTI 1.2 as Canvas reads it: a quiz with a group for each question, which picks one variant."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from hashlib import sha256

from markupsafe import Markup

from perceptron.language import current_language, labelled, tr
from perceptron.lesson.explain.markup import Content, tag
from perceptron.lesson.page.downloads import zipped
from perceptron.lesson.questions.layout import laid_out
from perceptron.lesson.questions.question import ChoicePart, NumberPart, Question, WordPart, stated
from perceptron.lesson.questions.spellings import ways_to_write
from perceptron.publish.homework import question_bank as bank
from perceptron.publish.homework.sheets import Problem, Sheet

_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_PACKAGE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_RESPONSE = "response1"
_FULL_MARKS = tag("setvar", "100", action="Set", varname="SCORE")

Marking = tuple[str, Content, Content, Content]
"""Canvas's name for the type, what follows the statement, the responses and their conditions."""


def qti_zip(title: str, sheets: Sequence[Sheet]) -> bytes:
    groups = bank.variants(sheets)
    # Canvas replaces what has the same identifier, so another quiz needs another.
    texts = (problem.text for each in groups for problem in each)
    quiz = "q" + sha256(" ".join([title, *texts]).encode()).hexdigest()[:12]
    sections = [_group(quiz, number, each) for number, each in enumerate(groups, start=1)]
    if said := bank.instructions(sheets):
        content = _metadata("text_only_question", Fraction()), tag("presentation", _html(said))
        sections.insert(0, tag("item", content, ident=f"{quiz}_0", title=tr("Instructions")))
    whole = tag("section", sections, ident="root_section")
    root = tag("questestinterop", tag("assessment", whole, ident=quiz, title=title), xmlns=_QTI)
    text, pictures = bank.with_files(root, f"$IMS-CC-FILEBASE$/{quiz}")
    files = {f"{quiz}/{quiz}.xml": bank.xml_file(text)}
    files |= {f"{quiz}/{name}": content for name, content in pictures.items()}
    resources = []
    for at, path in enumerate(files):
        name, kind = (f"{quiz}_file_{at}", "webcontent") if at else (quiz, "imsqti_xmlv1p2")
        file = tag("file", href=path)
        resources.append(tag("resource", file, identifier=name, type=kind, href=path))
    about = tag("metadata", tag("schema", "IMS Content"), tag("schemaversion", "1.1.3"))
    parts = about, tag("organizations"), tag("resources", resources)
    manifest = tag("manifest", parts, identifier=f"{quiz}_manifest", xmlns=_PACKAGE)
    return zipped({"imsmanifest.xml": bank.xml_file(manifest)} | files)


def _group(quiz: str, number: int, variants: Sequence[Problem]) -> Markup:
    # Canvas takes the marks of a group's questions from the group.
    points = tag("points_per_item", f"{bank.decimal(variants[0].question.marks):f}")
    one = tag("selection", tag("selection_number", "1"), tag("selection_extension", points))
    items, ident = [tag("selection_ordering", one)], f"{quiz}_{number}"
    for index, problem in enumerate(variants, start=1):
        content, name = _item(problem, quiz[:5]), bank.variant_name(number, index)
        items.append("\n" + tag("item", content, ident=f"{ident}_{index}", title=name))
    return tag("section", items, ident=ident, title=tr("Question {number}", number=number))


def _item(problem: Problem, prefix: str) -> Iterator[Markup]:
    question, gaps = problem.question, bank.blanks(problem.question)
    numbers = [gap.part for gap in gaps if isinstance(gap.part, NumberPart)]
    # In a numerical question, older Canvas rounds what is typed to four places.
    is_text = gaps[1:] or any(Fraction(bank.accepted(it)[0][0]) * 10**4 % 1 for it in numbers)
    kind, below, responses, marks = _several(question, prefix) if is_text else _single(question)
    how = tag("p", tr("Type each number as a plain decimal, with no spaces.")) if numbers else None
    yield _metadata(kind, question.marks)
    yield tag("presentation", _html(tag("div", bank.statement(problem), how, below)), responses)
    # Canvas counts every number that a question lists as right, so slips are told in a list.
    slips = [tag("li", labelled(stated(wrong), hint)) for gap in gaps for wrong, hint in gap.slips]
    feedback = {"general_fb": bank.feedback(question)}
    if slips:
        lead = tag("p", tr("If you gave one of these answers:"))
        feedback["general_incorrect_fb"] = [lead, tag("ul", slips)]
    shown = (tag("displayfeedback", feedbacktype="Response", linkrefid=name) for name in feedback)
    first, *last = (_condition(tag("other"), each, "Yes") for each in shown)
    score = tag("decvar", maxvalue=100, minvalue=0, varname="SCORE", vartype="Decimal")
    yield tag("resprocessing", tag("outcomes", score), first, marks, last)
    for name, said in feedback.items():
        yield tag("itemfeedback", tag("flow_mat", _html(said)), ident=name)


def _metadata(kind: str, marks: Fraction) -> Markup:
    entries = {"question_type": kind, "points_possible": f"{bank.decimal(marks):f}"}
    fields = ([tag("fieldlabel", it), tag("fieldentry", entries[it])] for it in entries)
    return tag("itemmetadata", tag("qtimetadata", (tag("qtimetadatafield", it) for it in fields)))


def _single(question: Question) -> Marking:
    def within(number: Decimal, tolerance: Decimal) -> Markup:
        low, high = _test("vargte", f"{number - tolerance:f}"), f"{number + tolerance:f}"
        return tag("or", _test("varequal", f"{number:f}"), tag("and", low, _test("varlte", high)))

    match part := None if question.conditions else question.parts[0]:
        case NumberPart():
            marks = [_condition(within(*each)) for each in bank.accepted(part)]
            return "numerical_question", None, _typed(fibtype="Decimal"), marks
        case WordPart():
            marks = [_condition(_test("varequal", each)) for each in ways_to_write(part.key)]
            return "short_answer_question", None, _typed(), marks
        case ChoicePart():
            marks = [_condition(_test("varequal", f"{_RESPONSE}_{part.right}"))]
            # Canvas strips what looks like a tag from plain text.
            options = _options(_RESPONSE, map(_html, part.written or part.choices))
            return "multiple_choice_question", None, options, marks
    how = tag("p", tr("Set your program as preformatted text, to keep its indentation."))
    below = [tag("pre", question.starter), how] if question.starter else None
    return "essay_question", below, _typed(), None


def _several(question: Question, prefix: str) -> Marking:
    """Blanks are matched as text, so each lists the ways to write its answer."""
    parts = question.blanks
    are_menus = all(isinstance(part, ChoicePart) for part in parts)
    boxes, responses, marks = [], [], []
    for at, part in enumerate(parts):
        name, response = f"{prefix}{at}", f"response_{prefix}{at}"  # which no user's text holds
        options = _spellings(part) if isinstance(part, NumberPart) else ways_to_write(part.key)
        box, right = f"[{name}]", list(range(len(options)))
        if isinstance(part, ChoicePart) and are_menus:
            options, right = list(part.choices), [part.right]
        elif isinstance(part, ChoicePart):
            box += f" ({' / '.join(part.choices)})"
        boxes.append(box)
        responses.append(_options(response, map(_plain, options), name))
        tests = [_test("varequal", f"{response}_{index}", response) for index in right]
        # Each share is rounded, and yet they add up to the whole.
        before, after = (round(Decimal(100 * n) / len(parts), 4) for n in (at, at + 1))
        share = tag("setvar", f"{after - before:f}", action="Add", varname="SCORE")
        marks.append(_condition(tag("or", tests) if tests[1:] else tests, share, "Yes"))
    kind = "multiple_dropdowns_question" if are_menus else "fill_in_multiple_blanks_question"
    return kind, laid_out(question, lambda at, _: boxes[at]), responses, marks


def _spellings(part: NumberPart) -> list[str]:
    numbers, texts = list(part.roundings) or [bank.decimal(part.value)], []
    near = numbers[0] - part.unit, numbers[0] + part.unit
    numbers += [each for each in near if abs(each - bank.decimal(part.value)) <= part.tolerance]
    for number in dict.fromkeys(numbers):
        places = -int(number.normalize().as_tuple().exponent)
        for each in range(max(0, places), max(places + 1, 3) + 1):
            text = f"{number + 0:.{each}f}"
            local = text.replace(".", current_language().decimal_mark)
            texts += [local, text, re.sub(r"\b0\.", ".", text)]
    return list(dict.fromkeys(texts))


def _typed(**attributes: str) -> Markup:
    blank = tag("render_fib", tag("response_label", ident="answer1"), **attributes)
    return tag("response_str", blank, ident=_RESPONSE, rcardinality="Single")


def _options(response: str, options: Iterator[Markup], label: str = "") -> Markup:
    labels = [tag("response_label", it, ident=f"{response}_{at}") for at, it in enumerate(options)]
    choices = label and _plain(label), tag("render_choice", labels)
    return tag("response_lid", choices, ident=response, rcardinality="Single")


def _plain(text: str) -> Markup:
    return tag("material", tag("mattext", text, texttype="text/plain"))


def _html(content: Content) -> Markup:
    return tag("material", tag("mattext", bank.cdata(bank.unstyled(content)), texttype="text/html"))


def _test(relation: str, value: str, response: str = _RESPONSE) -> Markup:
    return tag(relation, value, respident=response)


def _condition(test: Content, then: Markup = _FULL_MARKS, goes_on: str = "No") -> Markup:
    return tag("respcondition", tag("conditionvar", test), then, continue_=goes_on)
