"""Answers in a table, as a teacher types them or a form saves them: who, and then each blank."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, count, islice, pairwise
from pathlib import Path

from perceptron import limits
from perceptron.faults import Fault, Note, counted, quoted
from perceptron.language import tr
from perceptron.lesson.questions.checksums import PATTERN, agree
from perceptron.lesson.questions.question import OpenPart, Single
from perceptron.publish.homework.roster import Student, id_in, rows_of, text_in
from perceptron.publish.homework.sheets import Problem
from perceptron.publish.marking.papers import Paper, Papers, Submission, Unmarkable
from perceptron.publish.marking.scoring import state_of
from perceptron.read.data.table import refusal
from perceptron.read.data.words import cleaned, folded, heading_kind

_TIME = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[ T,]+\d\d?:\d\d")
_SAME_PAPER = "Use the spec, roster and --seed that the paper was made with."
_ENOUGH_ROWS, _ENOUGH_BLANKS = 3, 8  # to tell that answers are to other sheets


def from_table(file: Path, papers: Papers) -> Iterator[Submission | Fault]:
    """A row with no answers is a submission with nothing typed."""
    table = _Table(file, papers)
    found: list[tuple[Submission, list[str]]] = []
    for line, cells in table.body:
        try:
            if any(cell for at, cell in enumerate(cells) if at != table.sheet):
                found.append((table.whose(line, cells), cells))
        except Unmarkable as why:
            yield Fault(file, line, str(why))
    if not found:
        return
    own = table.divided(found)
    # Without the heading that names its paper, only the answers can tell which they are to.
    if not table.checksum and table.sheet is None:
        on_page = partial(replace, paper="page", problems=papers.page)
        page = table.divided([(on_page(each), cells) for each, cells in found])
        filled = sum(bool(cells[at]) for _, cells in found for at in table.blanks.values())
        if _right(page) > max(_right(own), filled / 2):
            yield Note(file, table.line, "These answer the site's page, and are marked by it.")
            yield from page
            return
    if not own:
        wanted = len(_keys(found[0][0].problems))
        cause = f"This has {counted(len(table.blanks), 'column')} of answers, and the key has"
        fix = "Give a student's id or name, and then a column for each blank."
        raise refusal(file, table.line, f"{cause} {counted(wanted, 'blank')}. {fix}")
    if not table.checksum:
        yield from _by_the_answers(table, own)
    yield from own


class _Table:
    """Which column holds what."""

    def __init__(self, file: Path, papers: Papers) -> None:
        self.file, self.papers, rows = file, papers, rows_of(file, text_in)
        top = next((at for at, (_, cells) in enumerate(rows[:5]) if any(map(_kind, cells))), 0)
        (self.line, header), self.body = rows[top], rows[top + 1 :]
        if any(papers.with_id(cell) or papers.named(cell) for cell in header[:1]):
            header, self.body = [], rows
        if excess := limits.SUBMISSIONS.excess(len(self.body)):
            raise refusal(file, 1, excess)
        places = range(len(rows[0][1]))
        columns = [[cells[at] for _, cells in self.body if cells[at]] for at in places]
        codes = re.findall(rf"\[({PATTERN})\]", " ".join(header))
        self.checksum: str = next(iter(codes), "")
        if self.checksum and not agree(self.checksum, papers.checksum):
            raise refusal(file, self.line, f"This table is for another paper. {_SAME_PAPER}")

        numbered = self._numbered(header) if self.checksum else {}
        start = min(numbered.values(), default=None)
        kinds = {at: kind for at, cell in enumerate(header[:start]) if (kind := _kind(cell))}
        last = {kind: at for at, kind in kinds.items()}  # a form's own `Name` comes first
        self.names = [last[kind] for kind in ("first", "last") if kind in last]
        if len(self.names) < 2 and (whole := last.get("name", last.get("person"))) is not None:
            self.names = sorted([*self.names, whole], key=lambda at: kinds[at] != "first")
        self.sheet, self.id = last.get("sheet"), last.get("id", last.get("login"))
        if papers.roster and not self.checksum:
            # Under any heading, and rather than a form's own `ID`, which counts its replies.
            leading = places[: max(1, len(places) - len(_keys(papers.specimen.problems)))]
            known = {at: sum(map(self._is_known, columns[at])) for at in [*kinds, *leading]}
            others = [at for at in known if at not in (*self.names, self.sheet) and known[at]]
            self.id = max(others, key=known.__getitem__, default=None if self.names else self.id)
        who = {at for at in (*kinds, self.id) if at is not None}
        if not who:
            cause = "No column says whose answers these are. Head one `ID` or `Name`."
            raise refusal(file, self.line, cause)

        self.width = 1 + max(at for at in places if not any(header) or header[at])
        times = {at for at in places if columns[at] and all(map(_TIME.match, columns[at]))}
        times |= {at for at, cell in enumerate(header) if re.search("(?i)modified time$", cell)}
        rest = [at for at in range(self.width) if at not in who | times]
        self.blanks = numbered or dict(enumerate([at for at in rest if at > max(who)] or rest, 1))

    def _numbered(self, header: list[str]) -> dict[int, int]:
        """The column of each blank of answers.csv, so that others may be added and any moved."""
        found: dict[int, int] = {}
        for at, cell in enumerate(header):
            ending = re.search(rf"\[(?:{PATTERN}|([0-9]{{1,6}}))\]", cell)
            if ending and found.setdefault(int(ending[1] or 1), at) != at:
                cause = f"Two headings have {ending[0]}. Take it out of the one that you added."
                raise refusal(self.file, self.line, cause)
        return found

    def _is_known(self, cell: str) -> bool:
        return bool(self.papers.with_id(id_in(cell)) or self.papers.named(cell))

    def whose(self, line: int, cells: list[str]) -> Submission:
        if any(cells[self.width :]):
            raise Unmarkable("It has more cells than headings. Is a decimal comma without quotes?")
        name = " ".join(" ".join(cleaned(cells[at]) for at in self.names).split())
        id_ = "" if self.id is None else id_in(cleaned(cells[self.id]))
        paper: Paper = "own" if self.papers.has_sheets else "page"
        if self.sheet is not None:
            if not re.fullmatch("[0-9]{1,3}|1000", cells[self.sheet]):
                raise Unmarkable(f"{quoted(cells[self.sheet])} is not a sheet's number.")
            paper = int(cells[self.sheet])
            name = name or ("" if id_ else f"{tr('Sheet')} {paper}")
        student = self.papers.student(name, id_)
        is_as_set = self.id is None or Student(name, id_).identity == student.identity
        if self.checksum and paper == "own" and not is_as_set:
            raise Unmarkable(f"The roster has {quoted(student)}. {_SAME_PAPER}")
        problems = self.papers.problems(student, paper)
        for number, key in enumerate(_keys(problems) if self.checksum else (), start=1):
            if not (number in self.blanks or isinstance(key, OpenPart)):
                cause = f"No heading has [{number}], which is for {quoted(key.label)}."
                raise refusal(self.file, self.line, f"{cause} Keep those of answers.csv.")
        return Submission(self.file, line, student, paper, problems, [])

    def divided(self, rows: Sequence[tuple[Submission, list[str]]]) -> list[Submission]:
        """Into questions, with or without columns for the open ones. None if neither fits."""
        questions = [[problem.question for problem in each.problems] for each, _ in rows]
        for has_open in (True, False):
            sizes = [[len(q.blanks) * (has_open or not q.is_open) for q in it] for it in questions]
            widths = set(map(sum, sizes))
            is_wider = len(self.blanks) > max(widths) > min(widths)  # for a sheet longer than these
            if self.checksum or is_wider or len(self.blanks) == max(widths):
                pairs = zip(rows, sizes, strict=True)
                return [self._filled(it, cells, own) for (it, cells), own in pairs]
        return []

    def _filled(self, blank: Submission, cells: list[str], sizes: list[int]) -> Submission:
        """Only an open answer, such as a program, keeps its lines."""
        rest = (cells[self.blanks[n]] if n in self.blanks else "" for n in count(1))
        typed = [
            [it if problem.question.is_open else cleaned(it) for it in islice(rest, size)] or [""]
            for problem, size in zip(blank.problems, sizes, strict=True)
        ]
        return replace(blank, typed=typed)


def _kind(heading: str) -> str:
    if folded(heading) in ("sheet", folded(tr("Sheet"))):
        return "sheet"
    return "" if (kind := heading_kind(heading)) == "numbering" else kind


def _keys(problems: Sequence[Problem]) -> list[Single]:
    return [key for each in problems for key in each.question.blanks]


def _right(submissions: Sequence[Submission]) -> int:
    states = (map(state_of, _keys(each.problems), chain(*each.typed)) for each in submissions)
    return list(chain(*states)).count("right")


def _by_the_answers(table: _Table, submissions: Sequence[Submission]) -> Iterator[Note]:
    """Where two students' keys differ, their own must be more often what they wrote."""
    answered, leads = [each for each in submissions if not each.is_empty], []
    for one, other in pairwise([*answered, *answered[:1]]):
        texts = chain(*one.typed), chain(*other.typed)
        keys = _keys(one.problems), _keys(other.problems)
        for text, others_text, key, others_key in zip(*texts, *keys, strict=False):
            state = state_of(key, text)
            if key.key != others_key.key and state in ("right", "wrong") and text != others_text:
                leads.append((state == "right") - (state_of(others_key, text) == "right"))
    if len(answered) < _ENOUGH_ROWS or len(leads) < _ENOUGH_BLANKS:
        cause = "Without the headings of answers.csv, nothing tells which paper these are for."
        yield Note(table.file, table.line, f"{cause} {_SAME_PAPER}")
    elif sum(leads) < len(leads) / 5:
        cause = "These answers fit the students' own sheets no better than each other's."
        fix = "If you did, give the table the headings of answers.csv."
        raise refusal(table.file, table.line, f"{cause} {_SAME_PAPER} {fix}")
