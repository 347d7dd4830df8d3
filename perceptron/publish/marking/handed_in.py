"""The files that Hand in saves: alone, in a folder or in a zip. Nothing in them is trusted."""

import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import IO, Annotated, Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from pydantic import BaseModel, Field, ValidationError

from perceptron import limits
from perceptron.faults import Fault, Note, quoted
from perceptron.lesson.questions.checksums import PATTERN, agree
from perceptron.lesson.questions.question import ChoicePart, ListPart, Part, Question, singles
from perceptron.lesson.questions.spellings import items_of
from perceptron.publish.homework.roster import Student
from perceptron.publish.marking.papers import Papers, Submission, Unmarkable, checksums
from perceptron.read.data.words import cleaned, words_of

_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_Short = Annotated[str, Field(max_length=200)]
Opener = Callable[[], IO[bytes]]


class _Answer(BaseModel, strict=True):
    checksum: Annotated[str, Field(pattern=f"^{PATTERN}$")]
    values: list[str]


class _File(BaseModel, strict=True):
    """Format 1, as answers.js writes it."""

    format: Literal[1]
    name: _Short
    id: _Short
    sheet: Literal["own", "page"] | Annotated[int, Field(ge=1, le=limits.SHEETS.most)]
    givens: list[str]
    questions: list[_Answer]


def from_zip(file: Path, papers: Papers) -> Iterator[Submission | Fault]:
    """Moodle's has a folder for each student and Canvas's has none. Nothing is unpacked to disk."""

    def opened(member: ZipInfo) -> IO[bytes]:
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # others unpack without limit
            raise BadZipFile
        return archive.open(member)

    try:
        archive = ZipFile(file)
    except _DAMAGE:
        yield Fault(file, 1, "This zip is damaged. Download it again.")
        return
    with archive:
        members = [it for it in archive.filelist if re.search(r"(^|/)[^/.][^/]*$", it.filename)]
        named = [(file / each.filename.lstrip("/"), partial(opened, each)) for each in members]
        yield from from_files(file, named, papers)


def from_files(
    whole: Path, files: Sequence[tuple[Path, Opener]], papers: Papers
) -> Iterator[Submission | Fault]:
    if excess := limits.SUBMISSIONS.excess(len(files)):
        yield Fault(whole, 1, excess)
        return
    for file, opener in files:
        try:
            handed = _read(opener)
            name, id_ = (" ".join(cleaned(it).split()) for it in (handed.name, handed.id))
            _check_sender(file, student := papers.student(name, id_), papers.roster)
            problems = papers.problems(student, handed.sheet)
            reworded = _reworded(handed, *checksums(handed.sheet, problems))
            pairs = zip(problems, handed.questions, strict=True)
            typed = [_blanks(it.question, own.values, handed.sheet == "page") for it, own in pairs]
        except Unmarkable as why:
            yield Fault(file, 1, str(why))
            continue
        for number in reworded:
            cause = f"Question {number} has been reworded, but its numbers and answer are the same."
            yield Note(papers.homework.experiment.file, 1, cause)
        yield Submission(file, 1, student, handed.sheet, problems, typed, is_file=True)


def _read(opener: Opener) -> _File:
    limit = limits.HANDED_IN
    try:
        with opener() as stream:
            content = stream.read(limit.most + 1)
    except _DAMAGE:
        raise Unmarkable("It is damaged, or needs a password.") from None
    content = content.removeprefix("\N{BYTE ORDER MARK}".encode())
    if not content.lstrip().startswith(b"{"):
        raise Unmarkable("It is not a file that Hand in saved.")
    if len(content) > limit.most:
        raise Unmarkable(f"It is past the limit of {limit.most:,} {limit.of}.")
    try:
        return _File.model_validate_json(content)
    except ValidationError as error:
        if any(it["loc"] == ("format",) and type(it["input"]) is int for it in error.errors()):
            raise Unmarkable("Its format is unknown. Upgrade mkdocs-perceptron.") from None
        raise Unmarkable("It is damaged. Ask for it again.") from None


def _check_sender(file: Path, student: Student, roster: Sequence[Student]) -> None:
    """Moodle begins a name with "Ada Okafor_17_", and Canvas with "okaforada_LATE_17_"."""

    def letters(name: str) -> list[str]:
        return sorted("".join(words_of(name)))

    for part in file.parts[-2:]:
        if found := re.match(r"([^_]+)_(?:LATE_)?\d+_(?:assignsubmission|\d+_)", part):
            sender = letters(found[1])
            others = roster if sender != letters(student.name) else ()
            if other := next((each for each in others if letters(each.name) == sender), None):
                raise Unmarkable(f"{quoted(other.name)} sent it in as {quoted(student)}.")


def _reworded(handed: _File, checksums: list[str], givens: list[str]) -> list[int]:
    """The questions whose prose alone has changed. Any other change makes it another paper."""
    pairs = list(enumerate(zip(handed.questions, checksums, strict=False), start=1))
    changed = [number for number, (old, new) in pairs if not agree(old.checksum, new)]
    if changed or len(handed.questions) != len(checksums) or handed.givens != givens:
        what = "The number of questions" if handed.givens == givens else "The model or the data"
        what = f"Question {changed[0]}" if changed else what
        cause = f"{what} is not what {quoted(handed.name or handed.id)} was set."
        raise Unmarkable(f"{cause} Use the spec and --seed that the paper was made with.")
    return [number for number, (old, new) in pairs if old.checksum[:8] != new[:8]]


def _blanks(question: Question, values: list[str], whole_lists: bool) -> list[str]:
    """A choice is saved as its place, and a page has one box for a list."""
    boxes: list[Part] = []
    for part in question.parts:
        is_whole = whole_lists and isinstance(part, ListPart) and not part.width
        boxes += [part] if is_whole else singles([part])
    if len(boxes) != len(values):
        raise Unmarkable("It is damaged. Ask for it again.")
    typed = []
    for box, value in zip(boxes, values, strict=True):
        if isinstance(box, ChoicePart):
            value = {str(at): text for at, text in enumerate(box.choices)}.get(value, "")
        text = value if question.starter and value.strip() else value.strip()  # indents count
        typed += items_of(box, value) if isinstance(box, ListPart) else [text]
    return typed
