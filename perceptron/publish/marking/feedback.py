"""What marking writes to be read: each student's sheet with its marks, and the class's report."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from statistics import mean, median
from urllib.parse import quote

from markupsafe import Markup

from perceptron.faults import Fault
from perceptron.language import cited, labelled, sentences, tr
from perceptron.lesson.blocks.assessment.assessment import folded
from perceptron.lesson.explain.markup import Column, Content, Row, table, tag
from perceptron.lesson.questions.layout import laid_out
from perceptron.lesson.questions.question import ChoicePart, Part, Question, WordPart
from perceptron.publish.homework import paper
from perceptron.publish.homework.roster import Student
from perceptron.publish.homework.sheets import Sheet
from perceptron.publish.marking.gradebook import Gradebook, Marks, total, written
from perceptron.publish.marking.scoring import Marked, State, choice_in

_SIGNS = {"right": "✓", "followed": "(✓)"}
_MOST_SLIPS = 15
Answers = Mapping[Student, Sequence[Marked]]
Cells = Sequence[Content]


def feedback(title: str, sheet: Sheet, answers: Sequence[Marked], marks: Marks) -> str:
    marks, worth = marks[: len(answers)], total([each.question.marks for each in answers])
    comments = list(map(_comments, answers, marks))
    waiting = tag("small", tr("Some questions are not marked yet.")) if None in marks else None
    said = tag("p", labelled(tr("Total"), _out_of(total(marks), worth)), " ", waiting)
    body = tag("header", said), paper.printed(title, sheet, lambda _, n: comments[n - 1])
    return paper.document(title, tag("main", body, class_="pc-marked"), whole_font=False)


def _comments(answer: Marked, marks: Fraction | None) -> Content:
    question = answer.question

    def box(at: int, part: Part) -> Content:
        state, typed, key = answer.states[at], answer.typed[at], part.key
        if state == "open":
            return _quotation(question, typed)
        if isinstance(part, ChoicePart) and part.written:
            chosen = choice_in(part, typed)
            typed, key = typed if chosen is None else part.written[chosen], part.written[part.right]
        has_key = state not in _SIGNS and not question.conditions
        own = tag("bdi", typed or "–"), " ", _SIGNS.get(state, "✗")
        return tag("span", own, data_state=state), [" ", tag("b", key)] if has_key else None

    said = []
    for at, hint in answer.slips:
        where = tr("There is a slip at {blank}.", blank=cited(question.blanks[at].label))
        said += [where, hint] if question.follow else [hint]
    if "followed" in answer.states:
        said.append(tr("(✓) follows from your own numbers, and earns its marks."))
    if "unread" in answer.states:
        said.append(tr("Some of what you wrote could not be read as an answer."))
    earned = tr("Not marked yet") if marks is None else _out_of(marks, question.marks)
    comment = tag("p", tag("strong", earned), " ", sentences(*said), class_="pc-comment")
    solution = None if set(answer.states) == {"right"} else folded(question.solution)
    return laid_out(question, box), comment, solution


def _quotation(question: Question, typed: str) -> Markup:
    """A program is only ever text here. Nothing runs it, or even parses it."""
    if question.starter and typed:
        return tag("blockquote", tag("pre", tag("code", typed)), dir="ltr")
    return tag("blockquote", typed or "–", dir="auto")


def _out_of(marks: Fraction | None, worth: Fraction | None) -> str:
    return tr("{marks} out of {worth}", marks=written(marks) or "0", worth=written(worth))


def report(title: str, book: Gradebook, answers: Answers, faults: Sequence[Fault]) -> str:
    def link(student: Student) -> Markup:
        address = quote(book.feedback_files[student]) if student in answers else None
        return tag("a", str(student), href=address, dir="auto")

    def to_read(state: State) -> Iterator[Cells]:
        for at in range(len(book.worth)):
            for student, own in answers.items():
                pairs = zip(own[at].states, own[at].typed, strict=True) if own[at:] else ()
                for text in dict.fromkeys(text for it, text in pairs if it == state):
                    quoted = _quotation(own[at].question, text)
                    yield str(at + 1), link(student), quoted, written(book.marks(student)[at])

    totals = [total(book.marks(each)) or Fraction() for each in answers]
    summary = tr(
        "Marked: {count} of {size}. Out of {worth}, the mean is {mean} and the median {median}.",
        count=len(answers),
        size=len(book.students),
        worth=written(total(book.worth)),
        mean=written(round(mean(totals), 1)),
        median=written(round(median(totals), 1)),
    )
    title, question = tr("{title}: report", title=title), tr("Question")
    to_mark = question, tr("Name"), tr("Answer"), tr("Marks")
    unmarked = tag("h2", tr("Not marked")), tag("ul", [tag("li", str(each)) for each in faults])
    everyone = ([link(each), book.total(each) or "–"] for each in book.students.values())
    body = (
        [tag("h1", title), tag("p", summary), unmarked if faults else None],
        _section(tr("Hardest questions"), [question, "", tr("Mean")], _hardest(book, answers)),
        _section(tr("Commonest slips"), [question, "", tr("Students")], _commonest(answers)),
        _section(tr("Answers that could not be read"), to_mark, to_read("unread")),
        _section(tr("Open questions, to mark in marks.csv"), to_mark, to_read("open")),
        _section(tr("Students"), [tr("Name"), tr("Total")], everyone),
    )
    return paper.document(title, tag("main", body, class_="pc-marked pc-report"), whole_font=False)


def _section(heading: str, heads: Sequence[str], cells: Iterable[Cells]) -> Content:
    columns = [Column(head, words=at < len(heads) - 1) for at, head in enumerate(heads)]
    rows = list(map(Row, cells))
    return [tag("h2", heading), table(heading, columns, rows)] if rows else None


def _hardest(book: Gradebook, answers: Answers) -> Iterator[Cells]:
    shares = {
        at: mean(given) / book.worth[at]
        for at, marks in enumerate(zip(*map(book.marks, answers), strict=True))
        if (given := [each for each in marks if each is not None])
    }
    for at in sorted(shares, key=shares.__getitem__):
        percent = tr("{number}%", number=round(100 * shares[at]))
        asks = _asks(book.papers.specimen.problems[at].question)
        yield str(at + 1), asks, [percent, " ", tag("meter", value=float(shares[at]))]


def _asks(question: Question) -> Markup:
    """The first paragraph of a teacher's question, or the bold request that ends one of ours."""
    pattern = "<p>(.*?)</p>" if question.kind == "question" else ".*<b>(.*)</b>"
    found = re.search(pattern, question.statement, re.DOTALL)
    return Markup(found[1] if found else "")


def _commonest(answers: Answers) -> Iterator[Cells]:
    slips = Counter(
        (str(number), slip)
        for own in answers.values()
        for number, answer in enumerate(own, start=1)
        for slip in dict.fromkeys(_slips(answer))
    )
    return ([*slip, str(count)] for slip, count in slips.most_common(_MOST_SLIPS))


def _slips(answer: Marked) -> Iterator[str]:
    """Each by its hint, or else by the wrong choice, word or blank where it begins."""
    for at, hint in answer.slips:
        key = answer.question.blanks[at]
        if hint:
            yield hint
        elif isinstance(key, ChoicePart) and key.written:
            yield "✗ " + key.written[choice_in(key, answer.typed[at]) or 0]
        elif isinstance(key, WordPart):
            yield f"✗ {answer.typed[at]}"
        elif len(answer.question.blanks) > 1:
            yield f"✗ {key.label}"
