"""From a spec and what a class handed in, to the files that `perceptron mark` writes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from io import FileIO
from pathlib import Path
from typing import NamedTuple

from perceptron.faults import Fault, Note, Refusal, counted, quoted
from perceptron.publish.export.terminal_report import checked
from perceptron.publish.homework.roster import Student
from perceptron.publish.homework.sheets import Homework, Sheet
from perceptron.publish.marking.answer_table import from_table
from perceptron.publish.marking.feedback import feedback, report
from perceptron.publish.marking.gradebook import Gradebook
from perceptron.publish.marking.handed_in import Opener, from_files, from_zip
from perceptron.publish.marking.papers import Papers, Submission
from perceptron.publish.marking.scoring import marked
from perceptron.publish.site.folder import files_under, inside


class Marking(NamedTuple):
    files: dict[str, bytes]
    remarks: list[Fault]  # what could not be marked, and notes
    summary: str


def mark(
    spec: Path, paths: Sequence[Path], out: Path, roster: Sequence[Student], seed: int
) -> Marking:
    experiment = checked(spec)
    with experiment.wording.applied():
        papers, title = Papers(Homework(experiment, seed), roster), experiment.title
        book = Gradebook(out, papers)
        found = [each for path in dict.fromkeys(paths) for each in _read(path, out, papers)]
        chosen, remarks = _one_each(found, book)
        remarks = list(dict.fromkeys(map(_printable, [*remarks, *book.notes])))
        if not chosen:
            raise Refusal(*remarks, Fault(paths[0], 1, "There is nothing to mark."))
        files, answers = {}, {}
        for each in book.submissions.values():
            student = book.students[each.student.identity]
            questions = (problem.question for problem in each.problems)
            answers[student] = own = list(map(marked, questions, each.typed))
            book.enter(student, [answer.marks for answer in own])
            page = feedback(title, Sheet(1, student, each.problems), own, book.marks(student))
            files[book.feedback_files[student]] = page.encode()
        faults = [each for each in remarks if not isinstance(each, Note)]
        files["report.html"] = report(title, book, answers, faults).encode()
        said = [f"Marked {len(answers):,} of {counted(len(book.students), 'student')} in {out}."]
        if faults:
            said += [f"{counted(len(faults), 'file or row', 'files or rows')} could not be marked."]
        if left := sum(book.marks(it)[: len(own)].count(None) for it, own in answers.items()):
            unread = counted(left, "open answer")
            said += [f"Read {unread} in report.html, fill in marks.csv, and run this again."]
        return Marking(book.files(title) | files, remarks, "\n".join(said))


def _read(path: Path, out: Path, papers: Papers) -> Iterator[Submission | Fault]:
    """Only the teacher gives a table. One in a folder or a zip could answer for anybody."""
    holds_out = inside(out, path) and not inside(path, out)
    files = [it for it in files_under(path) if it.is_file() and not (holds_out and inside(it, out))]
    loose: list[tuple[Path, Opener]] = []
    for file in files if path.is_dir() else [path]:
        if file.suffix.lower() == ".zip":
            yield from from_zip(file, papers)
        elif file == path and not _is_handed_in(file):
            try:
                yield from from_table(file, papers)
            except Refusal as refusal:
                yield from refusal.faults
        else:
            loose.append((file, partial(FileIO, file)))
    yield from from_files(path, loose, papers)


def _is_handed_in(file: Path) -> bool:
    with file.open("rb") as stream:
        return file.suffix.lower() == ".json" or stream.read(1) == b"{"


def _one_each(
    found: Sequence[Submission | Fault], book: Gradebook
) -> tuple[list[Submission], list[Fault]]:
    """Which of two is meant is the teacher's to say, since anyone can write a name or a date."""
    chosen, remarks = [], [each for each in found if isinstance(each, Fault)]
    by_student = defaultdict[str, list[Submission]](list)
    for each in (each for each in found if isinstance(each, Submission)):
        book.students.setdefault(each.student.identity, each.student)
        if each.is_file or not each.is_empty:
            by_student[each.student.identity].append(each)
    for first, *others in by_student.values():
        name = quoted(first.student)
        if all((each.paper, each.typed) == (first.paper, first.typed) for each in others):
            cause = f"{name} handed the same answers in twice, and they are marked once."
            remarks += [Note(each.file, each.line, cause) for each in others]
            chosen.append(first)
            book.take(first)
        else:
            cause = f"{name} handed in {len(others) + 1} sets of answers that differ. Keep one."
            remarks += [Fault(each.file, each.line, cause) for each in (first, *others)]
    on_page = [each for each in chosen if each.paper == "page"]
    for each in on_page if len(on_page) < len(chosen) else ():
        cause = f"{quoted(each.student)} answered the site's page, and not a sheet."
        remarks.append(Note(each.file, each.line, cause))
    return chosen, remarks


def _printable(fault: Fault) -> Fault:
    """A stranger's text must not steer a terminal."""

    def safe(text: object) -> str:
        return "".join(each if each.isprintable() else "?" for each in str(text))

    return replace(fault, file=Path(safe(fault.file)), cause=safe(fault.cause))
