"""The students of a class, from a list as a registry, Moodle or Canvas saves it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from unicodedata import normalize

from perceptron import limits
from perceptron.data.columns.cells import refusal
from perceptron.data.files.data_file import DataFile, Record
from perceptron.data.files.delimited import DelimitedText
from perceptron.data.files.file_source import is_workbook
from perceptron.data.files.layout import is_comment
from perceptron.data.files.summary_evidence import SUMMARY_LABEL
from perceptron.data.text_matching import cleaned, folded
from perceptron.faults import Note, SpecError, quoted
from perceptron.spec.data import Data

_PERSON = "(?:student(?:in|en)?|pupil|learner|candidate|schuler(?:in)?|eleve|etudiante?|alumn[oa])"
# These match a heading's letters alone, in lower case and without accents. The first wins.
_HEADINGS = {
    "first": rf"{_PERSON}?(?:(?:first|given|fore|vor)(?:names?|namen)|first|prenom)|名",
    "last": rf"{_PERSON}?(?:(?:last|family|sur|nach|familien)name|last|nomdefamille)|apellidos?|姓",
    "name": rf"{_PERSON}?s?(?:full)?(?:names?|nom|nombre)(?:of{_PERSON})?|{_PERSON}s?|姓名",
    "id": rf"{_PERSON}(?:id|number|no|nr|nummer)|(?:sis)?(?:user|s)?id(?:number|nummer)?"
    rf"|matri[kc]\w*|n(?:umero|o)?d?e?{_PERSON}|学号",
    "login": r"(?:sis)?login(?:id)?|username|e?mail\w*|courriel|correo\w*",
}
_AN_ID = re.compile(r"\S+@\S+|[\w/-]*\d{4}[\w/-]*")  # shorter numbers are marks, or count the rows
_NO_STUDENT = re.compile(r"points possible|total|average|mean|student, test", re.IGNORECASE)

Columns = dict[str, list[int]]


@dataclass(frozen=True)
class Student:
    name: str
    id: str

    @property
    def identity(self) -> str:
        """What the student's sheet follows from. It owes nothing to the rest of the class."""
        return folded(self.id or self.name)

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.id else self.name


def read_roster(file: Path) -> tuple[list[Student], list[Note]]:
    students: dict[str, Student] = {}
    namesakes, notes = Counter[str](), []
    for line, student in _listed(file):
        earlier = students.get(student.identity)
        if earlier and student.id:
            if folded(earlier.name) != folded(student.name):
                cause = f"{quoted(student.name)} has the same id as {quoted(earlier.name)}."
                raise refusal(file, line, f"{cause} Give each student an id of their own.")
            notes.append(Note(file, line, f"{quoted(student)} is listed twice, and has one sheet."))
            continue
        if earlier:
            namesakes[student.identity] += 1
            student = replace(student, name=f"{student.name} ({namesakes[student.identity] + 1})")
            cause = f"This name is taken, so its sheet says {quoted(student)}."
            notes.append(Note(file, line, f"{cause} A column of ids would tell them apart."))
        students[student.identity] = student
        if excess := limits.SHEETS.excess(len(students)):
            raise refusal(file, line, f"{excess} Split the roster.")
    if not students:
        raise refusal(file, 1, "No student is listed. Write a name on each line, below `Name`.")
    if 3 * namesakes.total() > max(len(students), 6):
        cause = "Too many of these names repeat for this to be a list of students."
        raise refusal(file, 1, f"{cause} Write `Name` above the names, and `ID` above any ids.")
    return list(students.values()), notes


def _listed(file: Path) -> Iterator[tuple[int, Student]]:
    rows = [(line, list(map(cleaned, cells))) for line, cells in _records(file)]
    rows = [(line, cells) for line, cells in rows if re.search(r"[^\W_]", "".join(cells))]
    header = max(rows[:20], key=lambda row: len(_headed(row[1])), default=(0, []))
    if columns := _headed(header[1]):
        rows = [row for row in rows if row[0] > header[0] and row[1] != header[1]]
    rows = [row for row in rows if not (is_comment(row[1]) and row[1][0][1:2] in "# ")]
    if not columns:
        rows = _below_titles(rows)
    elif len(header[1]) == 1:  # The comma of "Okafor, Ada" divides nothing.
        rows = [(line, [", ".join(filter(None, cells))]) for line, cells in rows]
    if not columns.keys() & {"first", "name", "last"}:
        columns = _guessed(rows) | columns
    names = [at for kind in ("first", "name", "last") for at in columns.get(kind, [])[:1]]
    if len(names) == 3:  # the whole name beside its parts
        del names[1]
    for line, cells in rows:
        name = " ".join(_cells(cells, names))
        ids = _cells(cells, [*columns.get("id", []), *columns.get("login", [])])
        # Suma is a name too, so such a label counts only alone, where students have ids.
        is_summary = columns.get("id") and SUMMARY_LABEL.fullmatch(name + "".join(ids))
        if is_summary or _NO_STUDENT.fullmatch(name):
            continue
        if not (name or ids):
            raise refusal(file, line, "This row has neither a name nor an id. Add one.")
        # Exports write 1042 as 1042.0, or as '1042.
        own = re.sub(r"^'|(?<=\d)[.,]0$", "", "".join(ids[:1]))
        yield line, Student(name, own) if name else Student(own, "")


def _records(file: Path) -> Sequence[Record]:
    source = DataFile(file)
    if is_workbook(source):
        from perceptron.data.files.workbook import read_sheet

        return read_sheet(source, Data.model_construct(), columns=1)[0]
    try:
        text = DelimitedText(source, Data.model_construct())
        if text.separator == " ":  # In a list of names, a space divides no columns.
            text = DelimitedText(source, Data.model_construct(separator="tab"))
    except SpecError:
        raise refusal(file, 1, "This is not a table. Save the roster as CSV or xlsx.") from None
    if text.is_large or any("\0" in line for line in text.lines):
        raise refusal(file, 1, "This is not a list of students. Save the roster as CSV or xlsx.")
    return list(text.split(text.lines))


def _headed(cells: Sequence[str]) -> Columns:
    columns: Columns = {}
    for place, cell in enumerate(cells):
        letters = "".join(filter(str.isalnum, normalize("NFKD", cell[:80].casefold())))
        if kind := next((k for k, words in _HEADINGS.items() if re.fullmatch(words, letters)), ""):
            columns.setdefault(kind, []).append(place)
    return columns


def _below_titles(rows: list[Record]) -> list[Record]:
    """Without a header that we know: titles are narrower than the table, and headings lack ids."""
    widths = [len(_cells(cells, range(len(cells)))) for _, cells in rows]
    if widths[1:] and widths[0] == 1 and min(widths[1:]) > 1 and re.search(r"\d", rows[0][1][0]):
        rows = rows[1:]
    has_id = [any(map(_AN_ID.fullmatch, cells)) for _, cells in rows]
    return rows[1:] if has_id[2:] and not has_id[0] and all(has_id[1:]) else rows


def _guessed(rows: Sequence[Record]) -> Columns:
    """The first two columns of words are the name, and the first of long numbers is the id."""
    words, ids = [], []
    for place in range(max((len(cells) for _, cells in rows), default=0)):
        texts = [text for _, cells in rows for text in _cells(cells, [place])]
        if texts and all(map(_AN_ID.fullmatch, texts)):
            ids.append(place)
        elif 2 * sum(not re.search(r"\d", text) for text in texts) >= len(texts) > 0:
            words.append(place)
    return {"first": words[:1] or [0] * (not ids), "last": words[1:], "id": ids}


def _cells(cells: Sequence[str], places: Sequence[int]) -> list[str]:
    return [" ".join(cells[at].split()) for at in places if at < len(cells) and cells[at]]
