"""The teacher's report: what the class found hard, and what is left to read."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from statistics import mean, median
from urllib.parse import quote

from markupsafe import Markup

from perceptron.faults import Fault
from perceptron.language import tr
from perceptron.lesson.explain.markup import Content, tag
from perceptron.lesson.explain.tables import Column, Row, table
from perceptron.lesson.questions.question import ChoicePart, Question, WordPart
from perceptron.publish.homework import paper
from perceptron.publish.homework.roster import Student
from perceptron.publish.marking.feedback import quotation
from perceptron.publish.marking.gradebook import Gradebook, total, written
from perceptron.publish.marking.scoring import Marked, State, choice_in

_MOST_SLIPS = 15
Answers = Mapping[Student, Sequence[Marked]]
Cells = Sequence[Content]


def report(title: str, book: Gradebook, answers: Answers, faults: Sequence[Fault]) -> str:
    def link(student: Student) -> Markup:
        address = quote(book.feedback_files[student]) if student in answers else None
        return tag("a", str(student), href=address, dir="auto")

    def to_read(state: State) -> Iterator[Cells]:
        for at in range(len(book.worth)):
            for student, own in answers.items():
                pairs = zip(own[at].states, own[at].typed, strict=True) if own[at:] else ()
                for text in dict.fromkeys(text for it, text in pairs if it == state):
                    quoted = quotation(own[at].question, text)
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
        key = answer.keys[at]
        if hint:
            yield hint
        elif isinstance(key, ChoicePart) and key.written:
            yield "✗ " + key.written[choice_in(key, answer.typed[at]) or 0]
        elif isinstance(key, WordPart):
            yield f"✗ {answer.typed[at]}"
        elif len(answer.keys) > 1:
            yield f"✗ {key.label}"
